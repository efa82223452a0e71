#pragma once

#include <vector>

#include "vm/vm.hpp"

// What happens to the program's frames after a failure. Each function starts at the machine's current op and frame.
namespace incan::vm {

class Machine;

std::vector<TraceFrame> traceback(const Machine& machine);
/// The traceback or, if only the scheduler is running, where the main task waits.
std::vector<TraceFrame> traceback_or_wait(const Machine& machine);
/// The last frame of the traceback, or an empty one.
TraceFrame innermost_frame(const Machine& machine);
/// If a catching call is waiting, releases the frames above it and leaves the machine just after that call.
bool unwind_to_catching_call(Machine& machine);
void unwind_to_host(Machine& machine);

}  // namespace incan::vm
