#pragma once

#include <span>
#include <vector>

#include "compiler/ir/program.hpp"
#include "incnsem/package/semantic_file.hpp"

// What the evidence says of the code that ran. It is read from Body IR afterwards, so it costs a run nothing.
namespace incan::driver {

/// The functions of `analysed` behind the bytecode that ran, in order of first call. One that the optimiser inlined
/// counts from when its host was called.
std::vector<ir::FunctionId> executed_bodies(const ir::Program& analysed, const ir::Program& optimised,
                                            std::span<const incnsem::FunctionId> executed);

/// The same for each function of `optimised`, as if only it had run.
std::vector<std::vector<ir::FunctionId>> bodies_behind(const ir::Program& analysed, const ir::Program& optimised);

/// Each read in the user's own code, once, and what the bodies need of a runtime, in the order first seen.
incnsem::BodyFacts facts_of(const ir::Program& program, std::span<const ir::FunctionId> bodies);

}  // namespace incan::driver
