#pragma once

#include "compiler/ir/program.hpp"

namespace incan::emit {

/// What a statement needs of an operand: a value of its own, a look at it, or its place to change.
ir::Passing passing_of(const ir::Program& program, const ir::Statement& statement, size_t operand);

}  // namespace incan::emit
