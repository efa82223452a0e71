#pragma once

#include "compiler/check/body_context.hpp"

// `log`, and `get_logger()` without a name, are named after the module that uses them. Each gives no id for any other
// global or function.
namespace incan::check {

ExprId ambient_logger(BodyContext& cx, GlobalId global, Span span);
ExprId requested_logger(BodyContext& cx, FunctionId function, const Exprs& operands, Span span);

}  // namespace incan::check
