#pragma once

namespace incan::vm {

class Machine;
struct Routine;

/// Turns a function's portable bytecode into threaded code, specialised to its types and to this machine.
void thread(Machine& machine, Routine& routine);

}  // namespace incan::vm
