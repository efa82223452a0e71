#pragma once

#include "vm/interpreter/control_steps.hpp"
#include "vm/interpreter/data_steps.hpp"
#include "vm/interpreter/number_steps.hpp"

// Turns steps into handlers. In an optimised build each handler ends by jumping to the next. Where the compiler would
// make that a call, and so overflow the stack, handlers return to a loop instead.
#if defined(INCAN_VM_TAIL_CALLS) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define INCAN_VM_THREADED 1
#else
#define INCAN_VM_THREADED 0
#endif

#if INCAN_VM_THREADED && __has_cpp_attribute(clang::musttail)
#define INCAN_TAIL [[clang::musttail]] return
#else
#define INCAN_TAIL return
#endif

#if INCAN_VM_THREADED
#define INCAN_CONTINUE(next_op, next_frame) INCAN_TAIL(next_op)->handler(next_op, next_frame, machine)
#else
#define INCAN_CONTINUE(next_op, next_frame) return machine->frame = (next_frame), void(machine->op = (next_op))
#endif

namespace incan::vm {

template <Step kStep>
concept HasSlowPath = requires {
  &Perform<kStep>::slow;
};

/// Not inlined, so that no address of its locals can keep the handler below from jumping.
template <Step kStep>
[[gnu::noinline]] const Op* take_slow_path(const Op* op, Address frame, Machine& machine) {
  machine.op = op;
  machine.frame = frame;
  return Perform<kStep>::slow(op, frame, machine);
}

/// Apart from the fast path, which therefore saves no registers.
template <Step kStep>
[[gnu::noinline]] void slow_handler(const Op* op, Address frame, Machine* machine) {
  const Op* next = take_slow_path<kStep>(op, frame, *machine);
  INCAN_CONTINUE(next, frame);
}

/// Runs a step, and leaves the handler unless the next op comes next.
#define INCAN_PERFORM(step, cursor)                                                     \
  if (const Flow flow = Perform<step>::run(cursor); flow == Flow::Jumped) {             \
    INCAN_CONTINUE((cursor).op, (cursor).frame);                                        \
  } else if constexpr (HasSlowPath<step>) {                                             \
    if (flow == Flow::Slow) INCAN_TAIL slow_handler<step>((cursor).op, frame, machine); \
  }

template <Step kStep>
void handler(const Op* op, Address frame, Machine* machine) {
  Cursor<Forward::None> cursor{op, frame, machine};
  INCAN_PERFORM(kStep, cursor)
  INCAN_CONTINUE(op + 1, frame);
}

/// A superinstruction. The second op keeps a handler of its own, for jumps to it and for slow paths.
template <Step kFirst, Step kSecond, Forward kForward>
void pair_handler(const Op* op, Address frame, Machine* machine) {
  Cursor<Forward::None> first{op, frame, machine};
  INCAN_PERFORM(kFirst, first)
  Cursor<kForward> second{op + 1, frame, machine, first.last};
  INCAN_PERFORM(kSecond, second)
  INCAN_CONTINUE(op + 2, frame);
}

}  // namespace incan::vm
