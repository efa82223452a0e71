#include "cli/driver/snippet.hpp"

#include <algorithm>

#include "compiler/syntax/lexer.hpp"

namespace incan::driver {
namespace {

using syntax::Tok;
using syntax::Token;

constexpr std::string_view kDeclarationStarts[] = {"@",      "async", "class",  "const", "def",     "enum",
                                                   "fn",     "from",  "import", "model", "newtype", "pub",
                                                   "static", "trait", "type",   "when"};

/// A line that starts with a token, so not within a string. It reaches to the next such line.
struct Line {
  size_t start = 0;
  bool in_declaration = false;
};

}  // namespace

std::string complete_snippet(const std::string& code) {
  // Whatever is wrong here is reported when the result is parsed.
  Diagnostics ignored;
  syntax::FileErrors errors(ignored);
  std::vector<Token> tokens;
  try {
    tokens = syntax::tokenize(FileId(), code, errors);
  } catch (const syntax::FileAbandoned&) {
    return code;
  }
  std::erase_if(tokens, [](Token token) { return token.kind == Tok::Indent || token.kind == Tok::Dedent; });

  std::vector<Line> lines{{.in_declaration = true}};
  Tok previous = Tok::Newline;
  bool is_indented = false;
  for (const Token& token : tokens) {
    const std::string_view word = std::string_view(code).substr(token.start, token.end - token.start);
    if (previous == Tok::Def && word == "main" && !is_indented) return code;
    const size_t start = token.start == 0 ? 0 : code.find_last_not_of(" \t", token.start - 1) + 1;
    if (!word.empty() && token.kind != Tok::Newline && (start == 0 || code[start - 1] == '\n')) {
      is_indented = start != token.start;
      const bool top_level = previous == Tok::Newline && !is_indented;
      const bool declares = std::ranges::count(kDeclarationStarts, word) > 0;
      lines.push_back({start, top_level ? declares : lines.back().in_declaration});
    }
    previous = token.kind;
  }

  const std::string text = code + '\n';
  std::string declarations;
  std::string statements;
  for (size_t index = 0; index < lines.size(); ++index) {
    const size_t end = index + 1 < lines.size() ? lines[index + 1].start : text.size();
    const std::string line = text.substr(lines[index].start, end - lines[index].start);
    if (lines[index].in_declaration) {
      declarations += line;
    } else {
      statements += "    " + line;
    }
  }
  return declarations + "def main() -> None:\n" + (statements.empty() ? "    pass\n" : statements);
}

}  // namespace incan::driver
