#include "compiler/check/tree.hpp"

#include <algorithm>

namespace incan::check {

using sem::ExprId;
using sem::ExprKind;
using sem::LocalId;
using sem::PatternId;

ExprId Tree::add(ExprKind kind, TypeId type, Span span, Operands operands, uint32_t index) {
  return body.exprs.add({kind, type, span, std::move(operands), index});
}

ExprId Tree::constant(ir::Literal value, TypeId type, Span span) {
  body.constants.push_back(std::move(value));
  return add(ExprKind::Constant, type, span, {}, body.constants.size() - 1);
}

ExprId Tree::primitive(ir::Op op, TypeId type, Span span, Operands operands, uint32_t variant) {
  return body.exprs.add({ExprKind::Primitive, type, span, std::move(operands), variant, op});
}

ExprId Tree::variant(TypeId type, uint32_t index, Span span, Operands payload) {
  return primitive(ir::Op::MakeVariant, type, span, std::move(payload), index);
}

ExprId Tree::negation(ExprId condition) {
  return primitive(ir::Op::Not, sem::kBool, (*this)[condition].span, {condition});
}

ExprId Tree::with_callee(ExprKind kind, sem::Callee callee, TypeId type, Span span, Operands operands) {
  body.callees.push_back(std::move(callee));
  return add(kind, type, span, std::move(operands), body.callees.size() - 1);
}

ExprId Tree::implicit(ExprId id) {
  (*this)[id].implicit = true;
  return id;
}

LocalId Tree::temporary(TypeId type, Span span) {
  return body.locals.add({{}, type, span, sem::LocalKind::Temporary, true});
}

ExprId Tree::read(LocalId local, Span span) { return add(ExprKind::Local, (*this)[local].type, span, {}, local.index); }

ExprId Tree::let(PatternId pattern, ExprId value, Span span) {
  const ExprId id = add(ExprKind::Let, sem::kUnit, span, {value});
  (*this)[id].patterns = {pattern};
  return id;
}

ExprId Tree::hold(ExprId value, Operands& statements) {
  const Span span = (*this)[value].span;
  const LocalId local = temporary((*this)[value].type, span);
  statements.push_back(implicit(let(binding(local), value, span)));
  return read(local, span);
}

ExprId Tree::block(Operands statements, Span span) {
  const bool leaves = std::ranges::any_of(statements, [&](ExprId id) { return (*this)[id].type == sem::kNever; });
  return add(ExprKind::Block, leaves ? sem::kNever : sem::kUnit, span, std::move(statements));
}

ExprId Tree::valued_block(Operands statements, ExprId value) {
  if (statements.empty()) {
    return value;
  }
  statements.push_back(value);
  return add(ExprKind::Block, (*this)[value].type, (*this)[value].span, std::move(statements));
}

ExprId Tree::when(ExprId condition, ExprId then) {
  return add(ExprKind::If, sem::kUnit, (*this)[condition].span, {condition, then});
}

ExprId Tree::match(ExprId subject, const std::vector<MatchArm>& arms, TypeId type, Span span) {
  sem::Expr expr{ExprKind::Match, type, span, {subject}};
  for (const MatchArm& arm : arms) {
    expr.patterns.push_back(arm.pattern);
    expr.operands.insert(expr.operands.end(), {arm.guard, arm.body});
  }
  return body.exprs.add(std::move(expr));
}

ExprId Tree::for_each(PatternId pattern, ExprId source, ExprId action, Span span) {
  const ExprId id = add(ExprKind::For, sem::kUnit, span, {source, action});
  (*this)[id].patterns = {pattern};
  return id;
}

PatternId Tree::pattern(sem::PatternKind kind, TypeId type, Span span, uint32_t index, std::vector<PatternId> parts) {
  return body.patterns.add({kind, type, span, index, std::move(parts)});
}

PatternId Tree::binding(LocalId local) {
  return pattern(sem::PatternKind::Bind, (*this)[local].type, (*this)[local].span, local.index);
}

PatternId Tree::unwrapping(TypeId type, uint32_t variant, LocalId local) {
  return pattern(sem::PatternKind::Variant, type, (*this)[local].span, variant, {binding(local)});
}

}  // namespace incan::check
