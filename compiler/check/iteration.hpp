#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// The source of a For. Ranges, `enumerate`, `zip` and a dict's keys or values are walked without being built.
ExprId source_of(BodyContext& cx, ExprId iterable);
ExprId as_list(BodyContext& cx, ExprId iterable);
ExprId as_generator(BodyContext& cx, ExprId iterable);
/// A generator over an object that has `__next__`; no id for any other value.
ExprId protocol_generator(BodyContext& cx, ExprId iterator);
/// Declares the names of `for a, b in …`.
PatternId bind_loop_names(BodyContext& cx, const std::vector<ast::Name>& names, TypeId item);
ExprId check_for(BodyContext& cx, const ast::Stmt& loop);

}  // namespace incan::check
