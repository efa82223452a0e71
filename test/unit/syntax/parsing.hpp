#pragma once

#include <doctest/doctest.h>

#include <ostream>

#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/printer.hpp"

namespace incan::test {

/// One parsed text.
struct Parsed {
  explicit Parsed(std::string text, bool standard = false)
      : file(sources.add({"main.incn", std::move(text), standard})),
        result(syntax::parse(sources, file, diagnostics)) {}

  /// A line `LINE:COLUMN message | hint` for each diagnostic.
  std::string errors() const {
    std::string out;
    for (const Diagnostic& diagnostic : diagnostics.sorted()) {
      const Position at = sources.position(file, diagnostic.span.start);
      out += std::to_string(at.line) + ':' + std::to_string(at.column) + ' ' + diagnostic.message;
      for (const std::string& hint : diagnostic.hints) out += " | " + hint;
      out += '\n';
    }
    return out;
  }

  SourceMap sources;
  Diagnostics diagnostics;
  FileId file;
  syntax::ParsedFile result;
};

/// The printed tree, or else the errors.
inline std::string tree(std::string text, bool standard = false) {
  const Parsed parsed(std::move(text), standard);
  return parsed.diagnostics.size() > 0 ? parsed.errors() : syntax::print(parsed.result.module);
}

inline std::string in_function(std::string_view lines) {
  std::string text = "def f() -> None:\n    ";
  for (const char c : lines) text += c == '\n' ? "\n    " : std::string(1, c);
  return text + '\n';
}

/// The printed statements of a function with this body, or else the errors.
inline std::string body(std::string_view lines, const std::string& imports = "") {
  const std::string printed = tree(imports + in_function(lines));
  const size_t start = printed.find('{');
  return printed.ends_with("})") ? printed.substr(start + 1, printed.size() - start - 3) : printed;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

}  // namespace incan::test
