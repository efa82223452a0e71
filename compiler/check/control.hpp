#pragma once

#include "compiler/check/body_context.hpp"

// Branches, loops and the expressions that jump.
namespace incan::check {

ExprId check_condition(BodyContext& cx, ast::ExprId condition);
ExprId check_if(BodyContext& cx, const ast::Expr& branches);
ExprId check_match(BodyContext& cx, const ast::Expr& match, TypeId expected);
ExprId check_loop(BodyContext& cx, const ast::Expr& loop, TypeId expected);
ExprId check_while(BodyContext& cx, const ast::Stmt& loop);
/// The body of a loop that has no value.
ExprId check_loop_body(BodyContext& cx, const ast::Block& body, Span span);
/// `break` or `continue`.
ExprId check_loop_exit(BodyContext& cx, const ast::Stmt& exit);
ExprId check_return(BodyContext& cx, const ast::Stmt& statement);
ExprId check_yield(BodyContext& cx, const ast::Expr& yield);
/// `operand?`
ExprId propagate(BodyContext& cx, ExprId operand, Span span);

}  // namespace incan::check
