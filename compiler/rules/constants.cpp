#include "compiler/rules/constants.hpp"

#include <fmt/core.h>

#include "compiler/ir/scalars.hpp"

namespace incan::rules {

using namespace sem;

void Constants::evaluate(GlobalId id) {
  const FunctionId function = program_.globals[id].initializer;
  if (!function || !program_.functions[function].body) return;
  initializer_ = &program_.functions[function];
  values_[id] = value_of(initializer_->body->root);
}

Constants::Value Constants::value_of(ExprId id) {
  const Expr& expr = initializer_->body->exprs[id];
  switch (expr.kind) {
    case ExprKind::Constant:
      return is_number(expr.type) || expr.type == kBool ? Value{initializer_->body->constants[expr.index]} : Value();
    case ExprKind::Global: return values_[GlobalId(expr.index)];
    case ExprKind::Primitive: return primitive(expr);
    case ExprKind::Element: return element(expr);
    case ExprKind::Field: {
      const Value record = value_of(expr.operands[0]);
      return record.parts ? (*record.parts)[expr.index] : Value();
    }
    case ExprKind::And:
    case ExprKind::Or: {
      const Value left = value_of(expr.operands[0]);
      const bool goes_on = left.scalar == ir::Literal(Int128{expr.kind == ExprKind::And});
      return goes_on ? value_of(expr.operands[1]) : left;
    }
    case ExprKind::Block:
    case ExprKind::Let:
    case ExprKind::Call: {
      Value last;
      for (const ExprId operand : expr.operands) last = value_of(operand);
      return expr.kind == ExprKind::Block ? last : Value();
    }
    default: return {};
  }
}

Constants::Value Constants::primitive(const Expr& expr) {
  std::vector<Value> operands;
  operands.reserve(expr.operands.size());
  for (const ExprId operand : expr.operands) operands.push_back(value_of(operand));
  if (expr.op == ir::Op::MakeList || expr.op == ir::Op::MakeRecord) {
    return {.parts = std::make_shared<const std::vector<Value>>(std::move(operands))};
  }
  const auto is_known = [](const Value& value) { return !std::holds_alternative<std::monostate>(value.scalar); };
  if (expr.op > ir::Op::Cast || !is_known(operands.front()) || !is_known(operands.back())) return {};
  const auto kind_of = [&](TypeId type) { return static_cast<Scalar>(program_.types[type].index); };
  const Scalar kind = kind_of(initializer_->body->exprs[expr.operands[0]].type);
  const ir::Folded folded =
      ir::fold(expr.op, kind, kind_of(expr.type), operands.front().scalar, operands.back().scalar);
  if (folded.fault == incnsem::NumberFault::None) return {folded.value.value_or(ir::Literal())};
  return fail(expr, incnsem::fault_message(folded.fault, kind_of(expr.type)));
}

Constants::Value Constants::element(const Expr& expr) {
  const Value list = value_of(expr.operands[0]);
  const Value position = value_of(expr.operands[1]);
  const auto* index = std::get_if<Int128>(&position.scalar);
  if (!list.parts || index == nullptr) return {};
  const Int128 length = std::ssize(*list.parts);
  if (*index >= -length && *index < length) return (*list.parts)[*index < 0 ? *index + length : *index];
  return fail(expr, incnsem::list_index_message(static_cast<int64_t>(*index), list.parts->size()));
}

Constants::Value Constants::fail(const Expr& expr, const std::string& failure) {
  diagnostics_.report(Code::Type, expr.span,
                      fmt::format("computing const `{}` fails: {}", initializer_->name, failure));
  return {};
}

}  // namespace incan::rules
