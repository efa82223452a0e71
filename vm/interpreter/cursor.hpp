#pragma once

#include "vm/interpreter/machine.hpp"

#define INCAN_INLINE [[gnu::always_inline]] inline

namespace incan::vm {

/// How a step's fast path ended.
enum class Flow : uint8_t {
  Onward,
  Jumped,  ///< The cursor is at the op to run next.
  Slow,    ///< It changed nothing, and the step's `slow` must run.
};

/// The interpreter's registers as a step sees them. It is always inlined away.
template <Forward kForward>
struct Cursor {
  const Op* op;
  Address frame;
  Machine* machine;
  Word last = 0;  ///< What the step before wrote to its `a`.

  template <class T = int64_t>
  INCAN_INLINE T a() const {
    return kForward == Forward::A ? std::bit_cast<T>(last) : at<T>(frame, op->a);
  }
  template <class T = int64_t>
  INCAN_INLINE T b() const {
    return kForward == Forward::B ? std::bit_cast<T>(last) : at<T>(frame, op->b);
  }
  template <class T = int64_t>
  INCAN_INLINE T c() const {
    return kForward == Forward::C ? std::bit_cast<T>(last) : at<T>(frame, op->c);
  }
  template <class T = int64_t>
  INCAN_INLINE T k() const {
    return op->constant<T>();
  }

  template <class T>
  INCAN_INLINE Flow put(T value) {
    at<T>(frame, op->a) = value;
    last = std::bit_cast<Word>(value);
    return Flow::Onward;
  }
  INCAN_INLINE Flow go(const Op* next) {
    op = next;
    return Flow::Jumped;
  }
  INCAN_INLINE Flow jump_if(bool taken) {
    if (!taken) return Flow::Onward;
    asm volatile("");  // Keeps this a branch: a conditional move would make every later op wait for the test.
    return go(op->jump);
  }
};

/// What a step does. Each specialisation has `run(cursor)`. One that can be Slow also has `slow(op, frame, machine)`,
/// which raises or returns the op to go on with: the next, or the same once it has removed the obstacle.
template <Step>
struct Perform;

#define INCAN_STEP_IS(name, ...) \
  template <>                    \
  struct Perform<Step::name> : __VA_ARGS__ {}

}  // namespace incan::vm
