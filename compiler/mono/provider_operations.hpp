#pragma once

#include "compiler/mono/plan.hpp"

namespace incan::mono {

/// A body that hands the function's arguments to its host.
Plan plan_provider_operation(const sem::Function& function);

/// Makes a closure, never used, of each of the function's defaults. Their operations then need hosts wherever the
/// function is called, even with every argument given.
void mention_defaults(sem::Program& program, const sem::Function& function, ir::GenericFunction& lowered);

}  // namespace incan::mono
