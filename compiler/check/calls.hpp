#pragma once

#include "compiler/check/body_context.hpp"

// Finds what a call expression calls.
namespace incan::check {

ExprId check_call(BodyContext& cx, const ast::Expr& call, TypeId expected);
/// The functions, constructor, variant or static methods that an expression names; none if it is some other value.
std::vector<Target> named_targets(BodyContext& cx, ast::ExprId callee, const std::vector<TypeId>& type_arguments = {});
/// Calls a function value, or an object with `__call__`.
ExprId call_value(BodyContext& cx, ExprId callee, const Arguments& arguments, TypeId expected, Span span);

}  // namespace incan::check
