#pragma once

#include "compiler/checked/library.hpp"
#include "compiler/diagnostics/diagnostic.hpp"

// The rules of the language that apply once names and types are resolved. They are silent about error types and about
// nodes that the checker made up.
namespace incan::rules {

/// Marks the body's views and reassigned locals and, unless it is from the standard library, reports what can be seen
/// in it alone.
void check_body(sem::Program& program, sem::FunctionId function, Diagnostics& diagnostics);

/// Reports what takes more than one body to see, and faults of declarations. Runs once, after all the user's bodies.
void check_program(sem::Library& library, Diagnostics& diagnostics);

/// Whether a type has the capability, by a builtin rule, a derive, an adoption, a hook or a bound. A type parameter has
/// all that can be inferred from a body: everything but Display, Default, Serialize and Deserialize. Display is meant
/// as a bound, which containers do not meet.
bool supports(sem::Program& program, sem::TypeId type, sem::Derive capability);

/// Whether `print`, `str` and f-strings accept the type.
bool is_printable(sem::Program& program, sem::TypeId type);

}  // namespace incan::rules
