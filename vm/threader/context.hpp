#pragma once

#include "vm/threader/operands.hpp"

namespace incan::vm {

/// What threading one instruction works with.
struct Context {
  Machine& machine;
  Routine& routine;
  const FramePlan& plan;
  Assembler& assembler;
  Operands& operands;

  const RegisterPlan& target(const incnsem::Instruction& instruction) const { return plan[instruction.target.local]; }
};

// numbers.cpp
void thread_arithmetic(const Context& context, const incnsem::Instruction& instruction);
/// Emits one of the wrapping steps, unless the kind is wider than a word.
bool thread_wrapping(const Context& context, Step step, const Op& op, TypeKind kind);
void thread_cast(const Context& context, const incnsem::Instruction& instruction);
/// Jumps if a comparison or a Not gives `sense`.
void thread_test(const Context& context, const incnsem::Instruction& test, bool sense, Label target);
void thread_range(const Context& context, const incnsem::Instruction& instruction);

// values.cpp
void thread_assign(const Context& context, const incnsem::Instruction& instruction);
void thread_make(const Context& context, const incnsem::Instruction& instruction, uint32_t position);
void thread_concat(const Context& context, const incnsem::Instruction& instruction);
void thread_length(const Context& context, const incnsem::Instruction& instruction);

// calls.cpp
void thread_call(const Context& context, const incnsem::Instruction& instruction);
void thread_intrinsic(const Context& context, const incnsem::Instruction& instruction);
void thread_return(const Context& context, const incnsem::Instruction& instruction);

}  // namespace incan::vm
