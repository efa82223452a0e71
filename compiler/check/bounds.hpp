#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// The function type that a `CallableN` bound stands for; no id for any other bound.
TypeId callable_signature(BodyContext& cx, TypeId bound);
/// Infers the bound's arguments from the type. A type that is not known yet passes.
bool satisfies(BodyContext& cx, TypeId type, TypeId bound);
void require(BodyContext& cx, const Obligation& obligation);
std::vector<Obligation> obligations_of(BodyContext& cx, const sem::Callee& callee, Span span);
/// The standard trait of that name among those of the type; no id if it has none.
TypeId standard_trait_of(BodyContext& cx, TypeId type, std::string_view name);

}  // namespace incan::check
