#pragma once

#include "compiler/check/body_context.hpp"

// Closures, partials, and named things used as function values.
namespace incan::check {

ExprId check_closure(BodyContext& cx, const ast::Expr& closure, TypeId expected);
ExprId target_as_value(BodyContext& cx, const Target& target, TypeId expected, Span span);
/// A function of that type that calls an object with a `CallableN` trait. No id if the object has none that fits.
ExprId callable_as_function(BodyContext& cx, ExprId object, TypeId type);
/// What a partial's target names: as `named_targets`, or else a decorated function.
std::vector<Target> partial_targets(BodyContext& cx, ast::ExprId callee,
                                    const std::vector<TypeId>& type_arguments = {});
/// The position of the formal that each preset names. Reports, and gives nothing, if the partial is malformed.
std::optional<std::vector<uint32_t>> preset_positions(BodyContext& cx, const std::vector<Target>& targets,
                                                      const ast::Expr& call);
/// Evaluates the presets into temporaries, which it appends to `setup`.
std::optional<Target> local_partial(BodyContext& cx, const ast::Expr& partial, Exprs& setup);

}  // namespace incan::check
