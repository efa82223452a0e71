#pragma once

#include "compiler/check/body_context.hpp"

// Each appends its statements to `out`, since the names that they declare outlive them.
namespace incan::check {

void check_assignment(BodyContext& cx, const ast::Stmt& statement, Exprs& out);
void check_unpacking(BodyContext& cx, const ast::Stmt& statement, Exprs& out);
void check_update(BodyContext& cx, const ast::Stmt& statement, Exprs& out);

}  // namespace incan::check
