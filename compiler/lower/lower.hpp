#pragma once

#include "compiler/checked/library.hpp"
#include "compiler/ir/generic.hpp"

namespace incan::lower {

/// Turns the checked body of `function`, which must have one, into Body IR.
///
/// Every call of a declared function is a Call, also of a `@builtin` one. An Intrinsic is used directly only on strings
/// and integers. A Drop ends the scope of each local whose type could hold a generator or a cell; the monomorphiser
/// removes those that turn out to hold neither.
ir::GenericFunction lower_function(sem::Library& library, sem::FunctionId function);

}  // namespace incan::lower
