#include <algorithm>

#include "compiler/rules/passes.hpp"

namespace incan::rules {

using namespace sem;

void check_reachability(const BodyMap& map, Diagnostics& diagnostics) {
  Span reported;
  for (ExprId block : map.nodes()) {
    if (map[block].kind != ExprKind::Block) continue;
    const std::vector<ExprId>& statements = map[block].operands;
    const auto exit = std::find_if(statements.begin(), statements.end(), [&](ExprId statement) {
      return map[statement].kind == ExprKind::Return && !map[statement].implicit;
    });
    if (exit == statements.end()) continue;
    const Span returned = map[*exit].span;
    if (returned.start >= reported.start && returned.end <= reported.end) continue;
    // What the checker adds to close a block has no text of its own after the `return`.
    const auto next = std::find_if(exit + 1, statements.end(),
                                   [&](ExprId statement) { return map[statement].span.start >= returned.end; });
    if (next == statements.end()) continue;
    reported = map[*next].span;
    for (auto rest = next; rest != statements.end(); ++rest) reported.end = std::max(reported.end, map[*rest].span.end);
    diagnostics.report(Code::Unreachable, reported, "unreachable code")
        .relate(returned, "nothing runs after this `return`")
        .hint("remove it, or move it before the `return`");
  }
}

}  // namespace incan::rules
