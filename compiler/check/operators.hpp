#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

ExprId check_unary(BodyContext& cx, const ast::Expr& unary, TypeId expected);
ExprId check_binary(BodyContext& cx, const ast::Expr& binary, TypeId expected);
/// An arithmetic, bitwise, pipe or comparison operator whose left operand is checked.
ExprId apply_operator(BodyContext& cx, ast::Operator op, ExprId left, ast::ExprId right, TypeId expected, Span span);
/// The middle of the operator's method name: "add" for `__add__`.
std::string_view hook_stem(ast::Operator op);
/// Whether an `Option` or a `Result` holds that variant.
ExprId holds_variant(BodyContext& cx, ExprId value, uint32_t variant, Span span);

}  // namespace incan::check
