#pragma once

#include "compiler/check/body_context.hpp"

// What `isinstance` and `is None` show about a local.
namespace incan::check {

/// Narrows, in the current scope, the names that a checked condition tests, given how it came out.
void assume(BodyContext& cx, ast::ExprId condition, bool outcome);
ExprId read_local(BodyContext& cx, Locals::Entry entry, Span span);
/// The type that `isinstance` tests for, with missing type arguments taken from the subject. No id if it is no type.
TypeId tested_type(BodyContext& cx, ast::ExprId written, TypeId subject);

}  // namespace incan::check
