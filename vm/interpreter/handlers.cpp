#include "vm/interpreter/dispatch.hpp"
#include "vm/interpreter/text_steps.hpp"  // None of these pairs, so only this file needs them.

namespace incan::vm {

Handler handler_of(Step step) {
  static constexpr Handler kHandlers[] = {
#define INCAN_HANDLER(name, domain, forwards, result, pairing) handler<Step::name>,
      INCAN_STEPS(INCAN_HANDLER)
#undef INCAN_HANDLER
  };
  return kHandlers[static_cast<size_t>(step)];
}

void execute(Machine& machine) {
  while (machine.op != nullptr) machine.op->handler(machine.op, machine.frame, &machine);
}

void halt(const Op*, Address, Machine* machine) { machine->op = nullptr; }

}  // namespace incan::vm
