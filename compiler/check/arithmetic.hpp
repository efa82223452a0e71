#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

constexpr bool is_comparison(ast::Operator op) {
  return op >= ast::Operator::Equal && op <= ast::Operator::GreaterEqual;
}
/// The primitive for an operator from `+` to `>>`, or a comparison.
ir::Op primitive_of(ast::Operator op);
/// A number as one of another type, in the manner of Rust's `as`.
ExprId cast_number(BodyContext& cx, ExprId value, TypeId type);
/// An operator on two numbers. No id if it does not apply to numbers.
ExprId number_operator(BodyContext& cx, ast::Operator op, ExprId left, ExprId right, Span span);

}  // namespace incan::check
