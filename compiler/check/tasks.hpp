#pragma once

#include "compiler/check/body_context.hpp"

// `async def`, `await` and `race for`.
namespace incan::check {

/// Makes a call of the function give a Future. After the written result come the final values of its marked
/// parameters, if it has any.
void declare_async(Context& context, sem::Function& function);
/// A function that runs an async one, which takes nothing, under the scheduler. Any other function stands for itself.
FunctionId synchronous_entry(Context& context, FunctionId id);

ExprId build_await(BodyContext& cx, ExprId operand, Span span);
ExprId check_await(BodyContext& cx, const ast::Expr& await);
ExprId check_race(BodyContext& cx, const ast::Expr& race, TypeId expected);

}  // namespace incan::check
