#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"
#include "compiler/syntax/habits.hpp"

namespace incan::syntax {

void expect_line_end(Parser& p) {
  if (p.at_line_start() || p.accept(Tok::Newline)) return;
  p.expected("the end of the line", p.at(Tok::Comma) ? "a tuple needs parentheses here: `(a, b)`" : "");
}

void expect_block(Parser& p) {
  p.expect(Tok::Colon);
  if (!p.at(Tok::Newline)) {
    if (p.at(Tok::Assign)) p.expected("the end of the line");
    p.fail(p.here(), "a block cannot start on the line of its header", "move this to the next line, and indent it");
  }
  if (!p.at(Tok::Indent, 1)) {
    p.report(Code::Syntax, p.span(p.previous()), "expected an indented block after this `:`",
             "indent the lines that belong to it, or write `pass` for an empty block");
    p.forgive_next_line();
  }
  p.advance();
}

void skip_faulty_construct(Parser& p) {
  const auto continues_construct = [&] {
    return p.at(Tok::Elif) || p.at(Tok::Else) || p.at_word("except") || p.at_word("catch") || p.at_word("finally");
  };
  bool is_decorator = false;
  do {
    // Without its decorator, a declaration would draw errors of its own from the checker.
    is_decorator = p.token_at(p.line_start()).kind == Tok::At;
    p.skip_line();
    p.skip_block();
  } while (is_decorator || continues_construct());
}

bool skip_vocabulary_block(Parser& p) {
  if (!p.vocabulary_imported || !p.at(Tok::Name)) return false;
  const size_t end = p.line_end();
  if (p.token_at(end - 1).kind != Tok::Colon || is_foreign_keyword(p.text(p.peek()))) return false;
  for (size_t i = p.position(); i < end; ++i) {
    const Token& token = p.token_at(i);
    const bool opens_own_block = token.kind == Tok::Match || token.kind == Tok::Loop || token.kind == Tok::If ||
                                 token.kind == Tok::For || token.kind == Tok::Def;
    if (opens_own_block && !token.bracketed) return false;
  }
  p.unsupported(p.here(),
                p.at_word("binding") ? "a C binding" : fmt::format("the vocabulary block `{}`", p.text(p.peek())));
  p.skip_line();
  p.skip_block();
  return true;
}

}  // namespace incan::syntax
