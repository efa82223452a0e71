#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// In the current scope.
void check_statements(BodyContext& cx, std::span<const ast::StmtId> statements, Exprs& out);
ExprId check_block(BodyContext& cx, const ast::Block& block, Span span);
ExprId check_function_body(BodyContext& cx, const ast::Function& syntax);

}  // namespace incan::check
