#include "compiler/lower/effects.hpp"

namespace incan::lower {

using sem::ExprKind;

Effects EffectTable::operator[](sem::ExprId id) {
  if (!id) return {};
  std::optional<Effects>& known = known_[id.index];
  if (known) return *known;
  const sem::Expr& expr = body_.exprs[id];
  known = own_effects(expr);
  if (expr.kind == ExprKind::Closure || expr.kind == ExprKind::LazyBlock) return *known;
  for (sem::ExprId operand : expr.operands) *known |= (*this)[operand];
  return *known;
}

bool EffectTable::is_marked(const sem::Expr& call, size_t operand) const {
  if (call.kind == ExprKind::Call) {
    return program_.functions[body_.callees[call.index].function].parameters[operand].marked;
  }
  if (call.kind != ExprKind::CallValue || operand == 0) return false;
  const std::vector<bool>& marked = program_.types[body_.exprs[call.operands[0]].type].marked;
  return operand <= marked.size() && marked[operand - 1];
}

Effects EffectTable::own_effects(const sem::Expr& expr) const {
  switch (expr.kind) {
    // A place is read by the statement that uses it, so it keeps its turn among that statement's operands.
    case ExprKind::Constant:
    case ExprKind::Local:
    case ExprKind::Global:
    case ExprKind::Field:
    case ExprKind::RequiredField:
    case ExprKind::Narrow:
    case ExprKind::Current:
    case ExprKind::FunctionRef: return {};
    case ExprKind::Element: return {.acts = body_.exprs[expr.operands[1]].kind > ExprKind::Global};
    case ExprKind::Call:
    case ExprKind::CallValue: {
      Effects effects{.acts = true, .calls = true};
      for (size_t i = 0; i < expr.operands.size(); ++i) effects.writes |= is_marked(expr, i);
      return effects;
    }
    case ExprKind::Entry:
    case ExprKind::Yield:
    case ExprKind::Await:
    case ExprKind::Race:
    case ExprKind::OverGenerator: return {.acts = true, .calls = true};
    case ExprKind::Assign:
    case ExprKind::Update: return {.acts = true, .writes = true};
    default: return {.acts = true};
  }
}

}  // namespace incan::lower
