#pragma once

#include "compiler/checked/body.hpp"

namespace incan::check {

struct MatchArm {
  sem::PatternId pattern;
  sem::ExprId body;
  sem::ExprId guard;
};

/// Builds the nodes of a checked body. It checks nothing.
class Tree {
 public:
  using ExprId = sem::ExprId;
  using TypeId = sem::TypeId;
  using Operands = std::vector<ExprId>;

  sem::Body body;

  sem::Expr& operator[](ExprId id) { return body.exprs[id]; }
  sem::Local& operator[](sem::LocalId id) { return body.locals[id]; }

  ExprId add(sem::ExprKind kind, TypeId type, Span span, Operands operands = {}, uint32_t index = 0);
  ExprId error(Span span) { return add(sem::ExprKind::Error, sem::kError, span); }
  ExprId constant(ir::Literal value, TypeId type, Span span);
  ExprId unit(Span span) { return constant({}, sem::kUnit, span); }
  ExprId integer(int64_t value, Span span) { return constant(Int128{value}, sem::kInt, span); }
  ExprId boolean(bool value, Span span) { return constant(Int128{value ? 1 : 0}, sem::kBool, span); }
  ExprId text(std::string_view value, Span span) { return constant(std::string(value), sem::kStr, span); }
  ExprId primitive(ir::Op op, TypeId type, Span span, Operands operands, uint32_t variant = 0);
  ExprId variant(TypeId type, uint32_t index, Span span, Operands payload = {});
  ExprId negation(ExprId condition);
  /// A Call or a FunctionRef.
  ExprId with_callee(sem::ExprKind kind, sem::Callee callee, TypeId type, Span span, Operands operands = {});
  ExprId fail(ExprId message) { return add(sem::ExprKind::Fail, sem::kNever, (*this)[message].span, {message}); }
  /// Marks a node as made up by the checker.
  ExprId implicit(ExprId id);

  sem::LocalId temporary(TypeId type, Span span);
  ExprId read(sem::LocalId local, Span span);
  ExprId let(sem::PatternId pattern, ExprId value, Span span);
  /// Appends a statement that keeps `value` in a new temporary, and gives a read of that.
  ExprId hold(ExprId value, Operands& statements);

  /// Of type unit, or Never if one of the statements is.
  ExprId block(Operands statements, Span span);
  ExprId valued_block(Operands statements, ExprId value);
  ExprId when(ExprId condition, ExprId then);
  ExprId match(ExprId subject, const std::vector<MatchArm>& arms, TypeId type, Span span);
  ExprId for_each(sem::PatternId pattern, ExprId source, ExprId action, Span span);

  sem::PatternId pattern(sem::PatternKind kind, TypeId type, Span span, uint32_t index = 0,
                         std::vector<sem::PatternId> parts = {});
  sem::PatternId wildcard(TypeId type, Span span) { return pattern(sem::PatternKind::Wildcard, type, span); }
  sem::PatternId binding(sem::LocalId local);
  /// A variant whose one payload field is bound to `local`.
  sem::PatternId unwrapping(TypeId type, uint32_t variant, sem::LocalId local);
};

}  // namespace incan::check
