#pragma once

#include "compiler/checked/library.hpp"
#include "compiler/ir/generic.hpp"

namespace incan::lower {

/// Turns the checked body of `function`, which must have one, into Body IR.
///
/// Every call of a declared function is a Call, also of a `@builtin` one. An Intrinsic is used directly only on strings
/// and integers. A Drop ends the scope of each local whose type mentions a generator, a type parameter or an opaque
/// type; the monomorphiser removes those that turn out to hold no generator.
ir::GenericFunction lower_function(sem::Library& library, sem::FunctionId function);

}  // namespace incan::lower
