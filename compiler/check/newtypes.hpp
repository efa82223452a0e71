#pragma once

#include "compiler/check/body_context.hpp"

// Validated construction.
namespace incan::check {

/// Wraps an underlying value, failing at run time if it does not pass the type's validation.
ExprId construct_newtype(BodyContext& cx, TypeId type, ExprId underlying, Span span);
/// A model or class value. It reports every field that fails validation, not only the first.
ExprId construct_record(BodyContext& cx, const Target& target, Exprs fields, std::vector<uint32_t> order, Span span);

}  // namespace incan::check
