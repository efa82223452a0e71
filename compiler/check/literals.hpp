#pragma once

#include "compiler/check/body_context.hpp"

// Number literals, which take their type from where they go.
namespace incan::check {

/// Null unless the expression is a number, possibly negated or in parentheses.
NumberLiteral number_literal(const ast::Module& syntax, ast::ExprId expression);
ExprId check_number(BodyContext& cx, NumberLiteral literal, Span span, TypeId expected);
/// Whether the node is a literal without a suffix.
bool is_adaptable(BodyContext& cx, ExprId value);
/// The literal as one of another type. No id if it is no literal, or cannot have that type.
ExprId adapt_number(BodyContext& cx, ExprId value, TypeId type);
/// Reports a number that does not fit.
ir::Literal number_value(BodyContext& cx, NumberLiteral literal, TypeId type, Span span);

}  // namespace incan::check
