#include "vm/interpreter/natives.hpp"
#include "vm/threader/context.hpp"

namespace incan::vm {
namespace {

using incnsem::Instruction;
using incnsem::Intrinsic;
using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Operand;

/// Calls `pass(index)` for each argument. Copies come first, so that a lent place is made unique after them, and
/// borrows last, so that they see where it has moved to.
template <class Pass>
void in_safe_order(std::span<const Passing> passings, Pass pass) {
  for (const Passing turn : {Passing::Owned, Passing::Lent, Passing::Borrowed}) {
    for (size_t index = 0; index < passings.size(); ++index) {
      if (passings[index] == turn) pass(index);
    }
  }
}

/// Whether the callee could change or free the place that an argument copies, and so must not get its address.
bool is_exposed_copy(const Operand& argument, std::span<const Operand> arguments) {
  if (argument.mode != Mode::Copy) return false;
  return argument.place.global || std::ranges::any_of(arguments, [&](const Operand& other) {
           return other.mode == Mode::Lend && other.place.local == argument.place.local;
         });
}

void pass_arguments(const Context& context, const Signature& signature, std::span<const Operand> arguments) {
  std::vector<Passing> passings;
  bool lends = false;
  for (const Parameter& parameter : signature.parameters) {
    passings.push_back(parameter.passing);
    lends |= parameter.passing == Passing::Lent;
  }
  const auto pass = [&](size_t index) {
    const Parameter& parameter = signature.parameters[index];
    const Offset slot = context.plan.outgoing + parameter.offset;
    if (parameter.by_address && is_exposed_copy(arguments[index], arguments)) {
      const Offset copy = context.operands.scratch(parameter.layout->size);
      context.operands.view_into(copy, arguments[index]);
      context.operands.address_into(slot, {parameter.layout, copy});
    } else if (parameter.by_address) {
      context.operands.address_into(slot, context.operands.locate(arguments[index]));
    } else if (parameter.passing == Passing::Owned) {
      context.operands.take_into(slot, arguments[index]);
    } else {
      context.operands.view_into(slot, arguments[index]);
    }
  };
  if (lends) return in_safe_order(passings, pass);
  for (size_t index = 0; index < passings.size(); ++index) pass(index);
}

void mark_lent_statics(const Context& context, const Instruction& call, Native mark) {
  for (const Operand& operand : call.operands) {
    if (operand.mode == Mode::Lend && operand.place.global)
      context.assembler.emit_native(mark, {.d = field(operand.place.global)});
  }
}

/// A result that nothing wants goes to the end of the scratch space, which the frame plan leaves room for.
Offset result_slot(const Context& context, const Instruction& call) {
  return call.target.exists() ? context.target(call).slot : context.operands.scratch(0);
}

/// Emits the intrinsic's own step, if it has one for this type. `op` is what its native would take.
bool thread_as_step(const Context& context, Intrinsic intrinsic, Op op, const Layout& subject) {
  const auto emit = [&](Step step, const Op& operands) {
    context.assembler.emit(step, operands);
    return true;
  };
  const Offset stride = subject.stride;
  switch (intrinsic) {
    case Intrinsic::Sqrt: return emit(Step::Sqrt, op);
    case Intrinsic::WrappingAdd: return thread_wrapping(context, Step::WrappingAdd, op, subject.kind);
    case Intrinsic::WrappingSub: return thread_wrapping(context, Step::WrappingSubtract, op, subject.kind);
    case Intrinsic::WrappingMul: return thread_wrapping(context, Step::WrappingMultiply, op, subject.kind);
    case Intrinsic::StrByteLength: return emit(Step::LoadHalf, {.a = op.a, .b = op.b, .e = kSizeOffset});
    case Intrinsic::StrAt:
    case Intrinsic::StrAtByte:
      op.k = to_word(native_of(intrinsic));
      return emit(intrinsic == Intrinsic::StrAt ? Step::ScalarAt : Step::ScalarAtByte, op);
    case Intrinsic::ListPush:
      return emit(stride == kWord ? Step::Push
                  : stride == 1   ? Step::PushByte
                                  : Step::PushWords,
                  {.a = op.c, .b = op.b, .e = op.e, .f = stride});
    case Intrinsic::ListPop: return stride >= kWord && emit(Step::Pop, {.a = op.a, .b = op.b, .e = op.e, .f = stride});
    case Intrinsic::ListSwap: return stride == kWord && emit(Step::Swap, {.a = op.c, .b = op.b, .c = op.d, .e = op.e});
    default: return false;
  }
}

}  // namespace

void thread_call(const Context& context, const Instruction& instruction) {
  const Signature signature = signature_of(context.machine, context.routine.function, instruction);
  const bool by_value = instruction.opcode == Opcode::CallValue;
  const bool from_generator = context.routine.function.generator;
  pass_arguments(context, signature, std::span(instruction.operands).subspan(by_value ? 1 : 0));
  const Offset closure = by_value ? context.operands.view(instruction.operands[0]) : 0;
  mark_lent_statics(context, instruction, natives::lend_static);
  const Op call{.a = result_slot(context, instruction),
                .b = closure,
                .c = context.plan.outgoing,
                .d = signature.argument_bytes + signature.capture_bytes,
                .e = kUnlinkedFrame,
                .f = field(instruction.index)};
  const Step step = by_value ? (from_generator ? Step::CallValueOut : Step::CallValue)
                             : (from_generator ? Step::CallOut : Step::Call);
  context.assembler.emit(step, call).site.transfers = true;
  mark_lent_statics(context, instruction, natives::return_static);
  if (instruction.opcode == Opcode::CallCatching) context.assembler.emit_native(natives::take_caught, {.a = call.a});
}

void thread_intrinsic(const Context& context, const Instruction& instruction) {
  const auto intrinsic = static_cast<Intrinsic>(instruction.index);
  if (intrinsic == Intrinsic::KeepAlive || intrinsic == Intrinsic::ProviderRequire) return;
  if (intrinsic == Intrinsic::TaskEvent && context.machine.task_observer == nullptr) return;
  const std::span<const Passing> passings = incnsem::parameters_of(intrinsic);
  Op op;
  Offset* const slots[] = {&op.b, &op.c, &op.d};
  in_safe_order(passings, [&](size_t index) {
    const Operand& argument = instruction.operands[index];
    if (passings[index] == Passing::Lent) {
      const Location place = context.operands.locate(argument);
      op.b = place.slot;
      op.e = place.offset;
    } else {
      *slots[index] =
          passings[index] == Passing::Owned ? context.operands.take(argument) : context.operands.view(argument);
    }
  });
  op.a = result_slot(context, instruction);
  const Layout& subject = makes_container(intrinsic) ? *context.target(instruction).layout
                                                     : context.operands.layout(instruction.operands[0]);
  op.f = field(subject.id);
  if (intrinsic == Intrinsic::ProviderCall) {
    op.d = field(context.operands.layout(instruction.operands[1]).id);
    op.f = field(instruction.target.exists() ? context.target(instruction).layout->id
                                             : incnsem::TypeTable::scalar(TypeKind::Unit));
  }
  if (!thread_as_step(context, intrinsic, op, subject)) context.assembler.emit_native(native_of(intrinsic), op);
}

void thread_return(const Context& context, const Instruction& instruction) {
  const Offset size = context.operands.layout(instruction.operands[0]).size;
  const Offset value = context.operands.take(instruction.operands[0]);
  if (instruction.opcode == Opcode::Yield) {
    context.assembler.emit(size == kWord ? Step::Yield1 : Step::Yield, {.b = value, .c = size}).site.transfers = true;
  } else if (size <= 2 * kWord) {
    context.assembler.emit(static_cast<Step>(field(Step::Return0) + size / kWord), {.b = value, .c = value + kWord});
  } else {
    context.assembler.emit(Step::Return, {.b = value, .c = size});
  }
}

}  // namespace incan::vm
