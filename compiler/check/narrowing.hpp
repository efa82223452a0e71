#pragma once

#include "compiler/check/body_context.hpp"

// What `isinstance` and `is None` show about a local.
namespace incan::check {

/// Narrows, in the current scope, the names that a checked condition tests, given how it came out.
void assume(BodyContext& cx, ast::ExprId condition, bool outcome);
/// Ends the narrowing of every name that a loop's body assigns, since a later turn sees the new value.
void forget_assigned(BodyContext& cx, const ast::Block& body);
ExprId read_local(BodyContext& cx, Locals::Entry entry, Span span);
/// The type that `isinstance` tests for, with missing type arguments taken from the subject. No id if it is no type.
TypeId tested_type(BodyContext& cx, ast::ExprId written, TypeId subject);

}  // namespace incan::check
