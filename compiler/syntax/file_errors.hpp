#pragma once

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/syntax/limits.hpp"

namespace incan::syntax {

/// Thrown when the rest of a file is not worth reading. The reason has been reported.
struct FileAbandoned {};

/// Reports the errors of one file, for the lexer and the parser.
class FileErrors {
 public:
  explicit FileErrors(Diagnostics& diagnostics) : diagnostics_(diagnostics), before_(diagnostics.size()) {}

  void report(Code code, Span span, std::string message, std::string hint = {}) {
    Diagnostic& diagnostic = diagnostics_.report(code, span, std::move(message)).hint(std::move(hint));
    if (code != Code::Type) malformed_ = true;
    if (count() < kMaxErrorsPerFile) return;
    diagnostic.note("too many errors: the rest of this file was not read");
    malformed_ = true;
    throw FileAbandoned();
  }
  [[noreturn]] void abandon(Code code, Span span, std::string message, std::string hint) {
    report(code, span, std::move(message), std::move(hint));
    throw FileAbandoned();
  }

  size_t count() const { return diagnostics_.size() - before_; }
  /// Withdraws all but the first `count`, which another error is about to explain better.
  void truncate(size_t count) { diagnostics_.truncate(before_ + count); }
  /// Whether parts of the file are missing from its tree. A few refusals are type errors, and leave the tree whole.
  bool malformed() const { return malformed_; }

 private:
  Diagnostics& diagnostics_;
  size_t before_;
  bool malformed_ = false;
};

}  // namespace incan::syntax
