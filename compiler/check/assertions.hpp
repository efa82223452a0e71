#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

ExprId check_assert(BodyContext& cx, const ast::Stmt& statement);

}  // namespace incan::check
