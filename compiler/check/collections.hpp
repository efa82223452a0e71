#pragma once

#include "compiler/check/body_context.hpp"

// Collection literals and comprehensions.
namespace incan::check {

/// A member of a list or dict under construction: one value, a key with its value, or a whole collection to spread.
struct Piece {
  ExprId value;
  ExprId key;
  bool is_spread = false;
};

ExprId build_list(BodyContext& cx, TypeId type, const std::vector<Piece>& pieces, Span span);
ExprId build_dict(BodyContext& cx, TypeId type, const std::vector<Piece>& pieces, Span span);
ExprId check_tuple(BodyContext& cx, const ast::Expr& tuple, TypeId expected);
/// A list or set literal.
ExprId check_sequence(BodyContext& cx, const ast::Expr& literal, TypeId expected);
ExprId check_dict(BodyContext& cx, const ast::Expr& literal, TypeId expected);
ExprId check_comprehension(BodyContext& cx, const ast::Expr& comprehension, TypeId expected);
ExprId check_generator_expression(BodyContext& cx, const ast::Expr& generator, TypeId expected);

}  // namespace incan::check
