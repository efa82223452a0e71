#include <fmt/core.h>

#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// Whether the parent only hands the value on, perhaps as a wider type.
bool passes_on(const BodyMap& map, ExprId value) {
  const Expr& parent = map[map.parent(value)];
  if (parent.kind == ExprKind::Primitive) return parent.implicit && parent.op == ir::Op::MakeVariant;
  if (parent.kind != ExprKind::Call || !parent.implicit) return false;
  const Function& callee = map.program.functions[map.callee_of(map.parent(value)).function];
  return callee.name == "convert" && is_from_core(map.program, callee, "operations");
}

bool is_temporary(const BodyMap& map, PatternId id) {
  const Pattern& pattern = map.body.patterns[id];
  return pattern.kind == PatternKind::Bind && map.body.locals[LocalId(pattern.index)].kind == LocalKind::Temporary;
}

bool binds_whole(const BodyMap& map, const Expr& node) {
  return std::any_of(node.patterns.begin(), node.patterns.end(), [&](PatternId id) {
    return map.body.patterns[id].kind == PatternKind::Bind && !is_temporary(map, id);
  });
}

/// Whether the node is a step in collecting a call's `*args` or `**kwargs`.
bool gathers_arguments(const BodyMap& map, ExprId step) {
  if (map[step].kind == ExprKind::Primitive && map[step].implicit) return true;
  ExprId block = map.parent(step);
  if (map[block].kind == ExprKind::Let && map[block].implicit) block = map.parent(block);
  return map[block].kind == ExprKind::Block && map[block].implicit;
}

/// Comprehensions and literals with spreads fill a temporary, item by item.
bool fills_temporary(const BodyMap& map, ExprId call) {
  const Function& callee = map.program.functions[map.callee_of(call).function];
  const LocalId target = map.local_of(map[call].operands[0]);
  return target && map.body.locals[target].kind == LocalKind::Temporary && is_standard(map.program, callee) &&
         is_one_of(callee.name, {"append", "insert", "add"});
}

/// What the parent does that holds the value, to finish "cannot ..."; empty if it does not hold it.
std::string_view holding_of(const BodyMap& map, ExprId value) {
  const ExprId id = map.parent(value);
  const Expr& parent = map[id];
  const bool is_first = parent.operands[0] == value;
  switch (parent.kind) {
    case ExprKind::Let:
      if (binds_whole(map, parent)) return "be bound to another name";
      // A preset, or the value of a chained assignment.
      return is_temporary(map, parent.patterns[0]) && !parent.implicit ? "be kept for a preset or another name" : "";
    case ExprKind::Assign: return is_first ? "" : "be stored in another variable, field or element";
    case ExprKind::Primitive:
      if (parent.op == ir::Op::MakeList) return gathers_arguments(map, id) ? "" : "be placed in a collection";
      if (parent.op != ir::Op::MakeRecord && parent.op != ir::Op::MakeVariant) return "";
      return parent.implicit ? "" : "be placed in another value";
    case ExprKind::Call:
      return fills_temporary(map, id) && !gathers_arguments(map, id) ? "be placed in a collection" : "";
    case ExprKind::Match:
      if (is_first) return binds_whole(map, parent) ? "be bound whole by a pattern" : "";
      return parent.implicit ? "" : "be the value of a `match` arm";
    case ExprKind::Break: return "be the value of a `break`";
    case ExprKind::Yield: return "be yielded";
    case ExprKind::Closure: return "be returned by a closure";
    default: return "";
  }
}

std::string how_to_copy(const BodyMap& map, const Local& local) {
  switch (map.program.types.kind(local.type)) {
    case TypeKind::List: return fmt::format("list({})", local.name);
    case TypeKind::Set: return fmt::format("set({})", local.name);
    case TypeKind::Dict: return fmt::format("dict({})", local.name);
    default: return fmt::format("{}.{}()", local.name, local.type == kStr ? "to_string" : "clone");
  }
}

}  // namespace

void check_holding(const BodyMap& map, Diagnostics& diagnostics) {
  if (map.function.kind == FunctionKind::Generated) return;
  for (ExprId read : map.nodes()) {
    if (!map.local_of(read) || map[read].implicit) continue;
    const Local& local = map.body.locals[map.local_of(read)];
    if (!local.marked || local.name == "self" || has_error(map.program, local.type)) continue;
    ExprId value = read;
    while (map.parent(value) && passes_on(map, value)) value = map.parent(value);
    if (!map.parent(value)) continue;
    // A closure may hand back its own parameter.
    if (map.parent(value) == map.origin(map.local_of(read)).closure) continue;
    const std::string_view holding = holding_of(map, value);
    if (holding.empty()) continue;
    diagnostics.report(Code::Type, map[read].span, fmt::format("`mut` parameter `{}` cannot {}", local.name, holding))
        .relate(local.span, "this parameter stands for the caller's value")
        .hint(fmt::format("use `{}` directly, or take a copy with `{}`", local.name, how_to_copy(map, local)));
  }
}

}  // namespace incan::rules
