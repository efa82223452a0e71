#pragma once

#include <optional>

#include "compiler/checked/library.hpp"
#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/ir/program.hpp"

namespace incan::mono {

/// Instantiates what `main` and the initialisers of statics reach. The user's other functions are instantiated too and
/// then left out, so that every error is found. Gives nothing if an error was reported.
std::optional<ir::Program> monomorphize(sem::Library& library, Diagnostics& diagnostics);

}  // namespace incan::mono
