#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

ExprId check_block(BodyContext& cx, const ast::Block& block, Span span);
ExprId check_function_body(BodyContext& cx, const ast::Function& syntax);

}  // namespace incan::check
