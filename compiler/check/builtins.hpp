#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// No id if there is no builtin function of that name.
ExprId check_builtin_call(BodyContext& cx, std::string_view name, const ast::Expr& call, TypeId expected);
/// `Some`, `Ok` or `Err`.
std::optional<Target> builtin_variant(BodyContext& cx, std::string_view name);
std::vector<std::string_view> builtin_function_names();
ExprId display_text(BodyContext& cx, ExprId value);

}  // namespace incan::check
