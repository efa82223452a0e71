#pragma once

#include "compiler/check/body_context.hpp"

// Makes targets out of functions, constructors and function values.
namespace incan::check {

/// `callee` has the type arguments that an owner fixes; `written` are the explicit ones, if any.
Target function_target(BodyContext& cx, sem::Callee callee, const std::vector<TypeId>& written = {}, Span span = {});
Target value_target(BodyContext& cx, ExprId value);
/// Of a model, class or newtype.
Target constructor_target(BodyContext& cx, TypeId type);
Target variant_target(BodyContext& cx, TypeId type, uint32_t variant);
/// The type of the target as a value, which has no parameter for a partial's presets.
TypeId signature_of(BodyContext& cx, const Target& target);
/// The node that applies a target to one checked operand for each formal.
ExprId build_application(BodyContext& cx, const Target& target, Exprs operands, std::vector<uint32_t> order, Span span);
ExprId default_of(BodyContext& cx, const Formal& formal, Span span);

}  // namespace incan::check
