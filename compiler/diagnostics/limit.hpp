#pragma once

#include <stdexcept>
#include <utility>

#include "compiler/diagnostics/diagnostic.hpp"

namespace incan {

/// Ends the stage that meets one of the limits in docs/limits.md, since all that followed would meet it again.
struct LimitExceeded : std::runtime_error {
  explicit LimitExceeded(const std::string& message, std::string advice = {}, Span where = {})
      : runtime_error(message), hint(std::move(advice)), span(where) {}

  void report(Diagnostics& diagnostics) const { diagnostics.report(Code::Type, span, what()).hint(hint); }

  std::string hint;
  Span span;
};

/// Does the work, and gives the span to a limit that is met without one.
template <class Work>
auto blaming(Span span, Work&& work) {
  try {
    return work();
  } catch (LimitExceeded& limit) {
    if (!limit.span.file) limit.span = span;
    throw;
  }
}

}  // namespace incan
