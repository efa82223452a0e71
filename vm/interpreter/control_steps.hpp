#pragma once

#include "incnsem/number_rules.hpp"
#include "vm/interpreter/cursor.hpp"

// The steps that jump, loop, call, return and switch between generators.
namespace incan::vm {

template <>
struct Perform<Step::Jump> {
  INCAN_INLINE static Flow run(auto& in) { return in.go(in.op->jump); }
};

template <>
struct Perform<Step::Switch> {
  INCAN_INLINE static Flow run(auto& in) { return in.go(in.template k<const Op* const*>()[in.b()]); }
};

template <>
struct Perform<Step::RangeEnter> {
  INCAN_INLINE static Flow run(auto& in) {
    const int64_t start = at<int64_t>(in.frame, in.op->e);
    const int64_t stop = in.b();
    const int64_t step = in.c();
    if (step == 0) [[unlikely]]
      return Flow::Slow;
    in.put(start);
    return in.jump_if(step > 0 ? start >= stop : start <= stop);
  }
  static const Op* slow(const Op*, Address, Machine&) { raise(incnsem::kZeroRangeStepMessage); }
};

template <>
struct Perform<Step::RangeNext> {
  INCAN_INLINE static Flow run(auto& in) {
    const int64_t stop = in.b();
    const int64_t step = in.c();
    int64_t counter = 0;
    if (__builtin_add_overflow(in.a(), step, &counter)) [[unlikely]]
      return Flow::Onward;
    in.put(counter);
    if (step > 0) [[likely]]
      return in.jump_if(counter < stop);
    return in.jump_if(counter > stop);
  }
};

template <bool kConstant>
struct Counts {
  INCAN_INLINE static Flow run(auto& in) {
    const int64_t stop = kConstant ? in.k() : in.b();
    const auto counter = static_cast<int64_t>(in.template a<uint64_t>() + 1);
    in.put(counter);
    return in.jump_if(__builtin_expect(counter < stop, 1) != 0);
  }
};
INCAN_STEP_IS(CountUp, Counts<false>);
INCAN_STEP_IS(CountUpK, Counts<true>);

/// Where the registers of the next frame on the stack start.
template <bool kFromGenerator>
INCAN_INLINE Address next_frame(const Op* op, Address frame) {
  return kFromGenerator ? generator_of(frame).stack_top + sizeof(FrameLink) : frame + op->c;
}

template <bool kFromGenerator>
INCAN_INLINE Flow enter(auto& in, Address callee, const Op* code) {
  if (kFromGenerator) copy_words(callee, in.frame + in.op->c, in.op->d);
  link_of(callee) = {in.op, in.frame};
  in.frame = callee;
  return in.go(code);
}

template <bool kFromGenerator>
struct Calls {
  INCAN_INLINE static Flow run(auto& in) {
    Address callee = next_frame<kFromGenerator>(in.op, in.frame);
    if (in.op->e > in.machine->stack_limit - callee) [[unlikely]]
      return Flow::Slow;
    return enter<kFromGenerator>(in, callee, in.template k<const Op*>());
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    Routine& routine = machine.routine(incnsem::FunctionId(op->f));
    machine.link(routine);
    const_cast<Op*>(op)->k = to_word(routine.entry);
    const_cast<Op*>(op)->e = routine.frame_bytes;
    machine.extend_stack(next_frame<kFromGenerator>(op, frame) + routine.frame_bytes);
    return op;
  }
};
INCAN_STEP_IS(Call, Calls<false>);
INCAN_STEP_IS(CallOut, Calls<true>);

template <bool kFromGenerator>
struct CallsValue {
  INCAN_INLINE static Flow run(auto& in) {
    const auto* closure = in.template b<Closure*>();
    const Routine& routine = *closure->routine;
    Address callee = next_frame<kFromGenerator>(in.op, in.frame);
    if (routine.frame_bytes > in.machine->stack_limit - callee) [[unlikely]]
      return Flow::Slow;
    copy_words(callee + in.op->d, contents(closure), routine.signature.capture_bytes);
    return enter<kFromGenerator>(in, callee, routine.closure_entry);
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    Routine& routine = *at<Closure*>(frame, op->b)->routine;
    machine.link(routine);
    machine.extend_stack(next_frame<kFromGenerator>(op, frame) + routine.frame_bytes);
    return op;
  }
};
INCAN_STEP_IS(CallValue, CallsValue<false>);
INCAN_STEP_IS(CallValueOut, CallsValue<true>);

constexpr int kAnyWords = -1;

/// Hands a value to the op that waits for this frame, and goes on after that op.
template <int kWords>
struct Returns {
  INCAN_INLINE static Flow run(auto& in) {
    // The result may land on this very frame, when it is an argument of the caller's next call.
    const FrameLink link = link_of(in.frame);
    Address result = link.caller + link.call->a;
    if constexpr (kWords == 1) {
      at<int64_t>(result) = in.b();
    } else if constexpr (kWords == 2) {
      const int64_t second = in.c();
      at<int64_t>(result) = in.b();
      at<int64_t>(result, kWord) = second;
    } else if constexpr (kWords == kAnyWords) {
      Address value = in.frame + in.op->b;
      if (result <= value) {
        copy_words(result, value, in.op->c);
      } else {
        for (Offset end = in.op->c; end > 0; end -= kWord) copy_words(result + end - kWord, value + end - kWord, kWord);
      }
    }
    in.frame = link.caller;
    return in.go(link.call + 1);
  }
};
INCAN_STEP_IS(Return0, Returns<0>);
INCAN_STEP_IS(Return1, Returns<1>);
INCAN_STEP_IS(Return2, Returns<2>);
INCAN_STEP_IS(Return, Returns<kAnyWords>);

template <bool kFromGenerator>
struct Resumes {
  INCAN_INLINE static Flow run(auto& in) {
    auto* generator = in.template b<Generator*>();
    const Op* resume = generator->resume;
    // Each level of generators takes a little stack, so that their depth has the same limit as that of calls.
    Address top = next_frame<kFromGenerator>(in.op, in.frame);
    if (resume == nullptr || (kFromGenerator && top > in.machine->stack_limit)) [[unlikely]]
      return Flow::Slow;
    generator->resume = nullptr;
    generator->stack_top = top;
    generator->link = {in.op, in.frame};
    in.frame = contents(generator);
    return in.go(resume);
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    if (at<Generator*>(frame, op->b)->resume == nullptr) raise("ValueError: generator already executing");
    machine.extend_stack(next_frame<kFromGenerator>(op, frame));
    return op;
  }
};
INCAN_STEP_IS(Resume, Resumes<false>);
INCAN_STEP_IS(ResumeOut, Resumes<true>);

template <int kWords>
struct Yields {
  INCAN_INLINE static Flow run(auto& in) {
    generator_of(in.frame).resume = in.op + 1;
    return Returns<kWords>::run(in);
  }
};
INCAN_STEP_IS(Yield1, Yields<1>);
INCAN_STEP_IS(Yield, Yields<kAnyWords>);

template <>
struct Perform<Step::Finish> {
  INCAN_INLINE static Flow run(auto& in) {
    Generator& generator = generator_of(in.frame);
    generator.resume = in.op;
    in.frame = generator.link.caller;
    return in.go(generator.link.call->jump);
  }
};

template <>
struct Perform<Step::Native> {
  INCAN_INLINE static Flow run(auto& in) {
    in.machine->op = in.op;
    in.machine->frame = in.frame;
    in.template k<Native>()(*in.op, in.frame, *in.machine);
    return Flow::Onward;
  }
};

}  // namespace incan::vm
