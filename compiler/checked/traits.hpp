#pragma once

#include "compiler/checked/program.hpp"

// Which traits a type adopts, and which function then serves for a method.
namespace incan::sem {

/// The traits that a nominal type adopts, or that bound a type parameter or an opaque type, with their supertraits.
/// Subtraits come before their supertraits. Derives and the traits of builtin types are not listed.
std::vector<TypeId> traits_of(Program& program, TypeId type);

/// Every method or property that `type.name` can mean: the type's own, or else those of its traits. Each callee has the
/// type arguments that `type` fixes, and lacks the method's own.
std::vector<Callee> methods_named(Program& program, TypeId type, std::string_view name);

/// What runs for a call of a trait's method on a nominal `Self`: the type's own method of that signature, or the
/// nearest default. Nothing if the type has neither. Any other callee is its own implementation.
std::optional<Callee> implementation_of(Program& program, const Callee& callee);

/// Throws if one type may not have that many traits, their supertraits included.
void limit_traits(size_t count, Span span);

}  // namespace incan::sem
