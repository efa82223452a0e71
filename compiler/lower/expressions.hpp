#pragma once

#include "compiler/lower/frame.hpp"

namespace incan::lower {

/// Emits the statements of any expression.
void lower_into(Frame& frame, sem::ExprId id, Destination destination);

/// A constant, or a place that has yet to be read: see operands.hpp.
ir::Operand evaluate(Frame& frame, sem::ExprId id);
ir::LocalId evaluate_into_temporary(Frame& frame, sem::ExprId id);

/// Leaves by `exit` if the condition has that value, and otherwise goes on.
void jump_if(Frame& frame, sem::ExprId condition, bool value, Exit exit);

}  // namespace incan::lower
