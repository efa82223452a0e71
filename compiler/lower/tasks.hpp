#pragma once

#include "compiler/lower/frame.hpp"

// An async function is a generator of Options, which yields `None` to suspend and then `Some` result. Awaiting polls in
// a loop. The standard library's `core/tasks.incn` has the other half.
namespace incan::lower {

/// The function that a call runs: it makes the generator, and gives that as a Future.
ir::Body lower_async_function(Declaration& declaration, const sem::Function& function);
/// What an async body yields in order to return `value`.
ir::Operand final_step(Frame& frame, ir::Operand value);

/// Whether the Call or CallValue makes a task.
bool makes_task(const Frame& frame, const sem::Expr& call);
void lower_task_call(Frame& frame, const sem::Expr& call, Destination destination);
void lower_await(Frame& frame, const sem::Expr& await, Destination destination);
void lower_race(Frame& frame, const sem::Expr& race, Destination destination);

}  // namespace incan::lower
