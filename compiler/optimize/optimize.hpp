#pragma once

#include "compiler/ir/program.hpp"

namespace incan::optimize {

/// Rewrites a program to run faster, keeping its output and its failures, with their order, spans and tracebacks.
/// Functions and statics are renumbered, and ownership must be inferred again afterwards.
void optimize(ir::Program& program);

}  // namespace incan::optimize
