#pragma once

#include "compiler/ir/program.hpp"

namespace incan::optimize {

/// The functions that a program can run, each after those that it calls and the initialisers of the statics that it
/// mentions, as far as recursion allows.
std::vector<ir::FunctionId> dependencies_first(const ir::Program& program);

}  // namespace incan::optimize
