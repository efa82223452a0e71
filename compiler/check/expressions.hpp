#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// `expected` guides literals and inference, and may have no id. The value is not converted to it.
ExprId check_expression(BodyContext& cx, ast::ExprId written, TypeId expected = {});
/// The expression inside any parentheses.
ast::ExprId ungrouped(const ast::Module& syntax, ast::ExprId written);

}  // namespace incan::check
