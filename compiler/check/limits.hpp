#pragma once

#include "compiler/check/context.hpp"
#include "compiler/diagnostics/limit.hpp"

namespace incan::check {

/// Counts a module-level name. Later stages recurse from one declaration to the next, and rely on their number.
void count_declaration(Context& context, Span span);

/// Bounds the lists of one declaration, which are searched from end to end. `what` is a plural.
void limit_members(size_t count, std::string_view what, Span span);

/// Lives while an expression, a type or a declaration is checked. A declaration is checked where it is first needed,
/// so the parser's limits do not bound how deep that goes.
class Level {
 public:
  Level(Context& context, Span span);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --context_.depth; }

 private:
  Context& context_;
};

template <class Check>
auto descend(Context& context, Span span, Check&& check) {
  const Level level(context, span);
  return blaming(span, check);
}

}  // namespace incan::check
