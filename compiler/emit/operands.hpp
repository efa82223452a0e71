#pragma once

#include "compiler/ir/program.hpp"

namespace incan::emit {

/// What a statement needs of an operand: a value of its own, a look at it, or its place to change.
ir::Passing passing_of(const ir::Program& program, const ir::Statement& statement, size_t operand);

/// Whether bytecode forbids one instruction to lend one of these places and to lend or borrow the other. It is
/// stricter than `ir::may_overlap`: only fields reached through fields count as apart.
bool conflicts(const ir::Place& a, const ir::Place& b);

}  // namespace incan::emit
