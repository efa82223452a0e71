#include <bit>

#include "vm/interpreter/natives.hpp"
#include "vm/threader/context.hpp"

namespace incan::vm {
namespace {

using incnsem::Arithmetic;
using incnsem::Instruction;
using incnsem::NumberFault;
using incnsem::Opcode;
using incnsem::Operand;

static_assert(field(Opcode::BitNot) - field(Opcode::Add) == field(Arithmetic::BitNot), "both list the same operations");

/// Whether every value of the kind, as a word, is that same `int`.
bool fits_int(TypeKind kind) {
  return kind == TypeKind::Bool ||
         (incnsem::is_integer(kind) && incnsem::bit_width(kind) + (incnsem::is_signed(kind) ? 0 : 1) <= 64);
}

bool fills_word(TypeKind kind) { return incnsem::is_integer(kind) && incnsem::bit_width(kind) == 64; }

bool is_word_integer(TypeKind kind) { return incnsem::is_integer(kind) && incnsem::bit_width(kind) <= 64; }

/// Keeps as many low bits of a word as the kind has, and extends them.
void wrap(Assembler& assembler, Offset to, Offset from, TypeKind kind) {
  const Word spare = 64 - incnsem::bit_width(kind);
  if (spare == 0) return assembler.move(to, from);
  if (incnsem::is_signed(kind)) {
    assembler.emit(Step::ShiftLeftK, {.a = to, .b = from, .k = spare});
    assembler.emit(Step::ShiftRightK, {.a = to, .b = to, .k = spare});
  } else {
    assembler.emit(Step::AndK, {.a = to, .b = from, .k = ~Word{0} >> spare});
  }
}

/// Chooses the steps for one arithmetic instruction. Whatever has none goes by the number rules.
class ArithmeticThreader {
 public:
  ArithmeticThreader(const Context& context, const Instruction& instruction)
      : assembler_(context.assembler),
        operands_(context.operands),
        operation_(static_cast<Arithmetic>(field(instruction.opcode) - field(Opcode::Add))),
        left_(&instruction.operands.front()),
        right_(&instruction.operands.back()),
        kind_(operands_.layout(*left_).kind),
        result_(context.target(instruction).slot) {
    const bool commutes = operation_ == Arithmetic::Add || operation_ == Arithmetic::Multiply || is_bitwise();
    if (commutes && operands_.known_word(*left_)) std::swap(left_, right_);
    known_ = operands_.known_word(*right_);
  }

  void thread() {
    if (is_word_integer(kind_) && (thread_known_shift() || thread_complement())) return;
    if ((fits_int(kind_) || (fills_word(kind_) && is_bitwise())) && thread_integer()) return;
    if ((kind_ == TypeKind::Float || kind_ == TypeKind::F64) && thread_float()) return;
    assembler_.emit_native(natives::arithmetic, binary());
  }

 private:
  bool is_bitwise() const { return operation_ >= Arithmetic::BitAnd && operation_ <= Arithmetic::BitXor; }

  Op binary() {
    const Offset left = operands_.view(*left_);
    const Offset right = right_ == left_ ? left : operands_.view(*right_);
    return {.a = result_, .b = left, .c = right, .e = field(operation_), .f = field(kind_)};
  }

  bool emit(Step step) {
    assembler_.emit(step, binary());
    return true;
  }

  bool emit_with(Step step, Word constant, NumberFault fault = NumberFault::None) {
    assembler_.emit(step,
                    {.a = result_, .b = operands_.view(*left_), .e = field(fault), .f = field(kind_), .k = constant});
    return true;
  }

  /// A narrow integer is computed as an `int`, and then checked.
  bool check_range(NumberFault fault) {
    if (fills_word(kind_)) return true;
    const Int128 least = incnsem::integer_min(kind_);
    assembler_.emit(Step::CheckRange, {.b = result_,
                                       .c = field(least),
                                       .e = field(fault),
                                       .f = field(kind_),
                                       .k = static_cast<Word>(incnsem::integer_max(kind_) - least)});
    return true;
  }

  bool emit_checked(Step step, Step with_constant, std::optional<Word> constant, NumberFault fault) {
    return (constant ? emit_with(with_constant, *constant, fault) : emit(step)) && check_range(fault);
  }

  bool thread_known_shift() {
    if (!known_ || *known_ >= incnsem::bit_width(kind_)) return false;
    if (operation_ == Arithmetic::ShiftRight) {
      return emit_with(fits_int(kind_) ? Step::ShiftRightK : Step::UnsignedShiftRightK, *known_);
    }
    if (operation_ != Arithmetic::ShiftLeft) return false;
    emit_with(Step::ShiftLeftK, *known_);
    wrap(assembler_, result_, result_, kind_);
    return true;
  }

  bool thread_complement() {
    const Word all = incnsem::is_signed(kind_) ? ~Word{0} : static_cast<Word>(incnsem::integer_max(kind_));
    return operation_ == Arithmetic::BitNot && emit_with(Step::XorK, all);
  }

  bool thread_integer() {
    switch (operation_) {
      case Arithmetic::Add: return emit_checked(Step::Add, Step::AddK, known_, NumberFault::AddOverflow);
      case Arithmetic::Subtract:
        return emit_checked(Step::Subtract, Step::AddK,
                            known_ && *known_ != to_word(INT64_MIN) ? std::optional(-*known_) : std::nullopt,
                            NumberFault::SubtractOverflow);
      case Arithmetic::Multiply:
        return emit_checked(Step::Multiply, Step::MultiplyK, known_, NumberFault::MultiplyOverflow);
      case Arithmetic::Negate:
        return emit_checked(Step::Multiply, Step::MultiplyK, ~Word{0}, NumberFault::NegateOverflow);
      case Arithmetic::FloorDivide: return thread_division(false);
      case Arithmetic::Modulo: return thread_division(true);
      case Arithmetic::BitAnd: return known_ ? emit_with(Step::AndK, *known_) : emit(Step::And);
      case Arithmetic::BitOr: return emit(Step::Or);
      case Arithmetic::BitXor: return known_ ? emit_with(Step::XorK, *known_) : emit(Step::Xor);
      case Arithmetic::ShiftLeft: return fills_word(kind_) && emit(Step::ShiftLeft);
      case Arithmetic::ShiftRight: return fills_word(kind_) && emit(Step::ShiftRight);
      default: return false;
    }
  }

  bool thread_division(bool remainder) {
    if (!known_ || *known_ == 0 || *known_ > UINT32_MAX) return emit(remainder ? Step::Modulo : Step::FloorDivide);
    const Word divisor = *known_;
    if (std::has_single_bit(divisor)) {
      return remainder ? emit_with(Step::AndK, divisor - 1) : emit_with(Step::ShiftRightK, std::countr_zero(divisor));
    }
    // Granlund and Montgomery's reciprocal, which is exact for every dividend below 2^63.
    const int bits = static_cast<int>(std::bit_width(divisor));
    const auto reciprocal = static_cast<Word>((UInt128{1} << (63 + bits)) / divisor + 1);
    assembler_.emit(remainder ? Step::ModuloK : Step::FloorDivideK,
                    {.a = result_, .b = operands_.view(*left_), .c = field(divisor), .d = bits - 1, .k = reciprocal});
    return true;
  }

  bool thread_float() {
    constexpr Word kSign = Word{1} << 63;
    switch (operation_) {
      case Arithmetic::Add: known_ ? emit_with(Step::FloatAddK, *known_) : emit(Step::FloatAdd); break;
      case Arithmetic::Subtract:
        known_ ? emit_with(Step::FloatAddK, *known_ ^ kSign) : emit(Step::FloatSubtract);
        break;
      case Arithmetic::Multiply: known_ ? emit_with(Step::FloatMultiplyK, *known_) : emit(Step::FloatMultiply); break;
      case Arithmetic::Divide: emit(Step::FloatDivide); break;
      case Arithmetic::Negate: return emit_with(Step::XorK, kSign);
      default: return false;
    }
    if (kind_ == TypeKind::F64) {
      assembler_.emit(Step::CheckFinite, {.b = result_, .e = field(NumberFault::NonFinite), .f = field(kind_)});
    }
    return true;
  }

  Assembler& assembler_;
  Operands& operands_;
  Arithmetic operation_;
  const Operand* left_;
  const Operand* right_;
  TypeKind kind_;
  Offset result_;
  std::optional<Word> known_;
};

/// A comparison as `left == right`, `left < right` or `left <= right`, or the opposite of one of those.
struct Comparison {
  enum class Relation : uint8_t { Equal, Less, LessEqual } relation;
  const Operand* left;
  const Operand* right;
  bool sense;
};

Comparison comparison_of(const Instruction& test, bool sense) {
  using enum Comparison::Relation;
  const Operand* first = &test.operands[0];
  const Operand* second = &test.operands[1];
  switch (test.opcode) {
    case Opcode::Equal: return {Equal, first, second, sense};
    case Opcode::NotEqual: return {Equal, first, second, !sense};
    case Opcode::Less: return {Less, first, second, sense};
    case Opcode::LessEqual: return {LessEqual, first, second, sense};
    case Opcode::Greater: return {Less, second, first, sense};
    default: return {LessEqual, second, first, sense};
  }
}

/// The operands' slots, read in written order since either may fail.
Op view_both(Operands& operands, const Comparison& test) {
  const bool in_order = test.left < test.right;
  const Offset first = operands.view(in_order ? *test.left : *test.right);
  const Offset second = operands.view(in_order ? *test.right : *test.left);
  return {.b = in_order ? first : second, .c = in_order ? second : first};
}

Draft float_test(Operands& operands, const Comparison& test) {
  using enum Comparison::Relation;
  if (test.relation == Less) {
    if (const auto right = operands.known_word(*test.right)) {
      return {Step::IfFloatLessK, {.b = operands.view(*test.left), .e = 1, .k = *right}};
    }
    if (const auto left = operands.known_word(*test.left)) {
      return {Step::IfFloatGreaterK, {.b = operands.view(*test.right), .e = 1, .k = *left}};
    }
  }
  Op op = view_both(operands, test);
  op.e = 1;
  return {test.relation == Equal  ? Step::IfFloatEqual
          : test.relation == Less ? Step::IfFloatLess
                                  : Step::IfFloatLessEqual,
          op};
}

/// `relation` is Equal or Less.
Draft word_test(Operands& operands, const Comparison& test) {
  const bool equal = test.relation == Comparison::Relation::Equal;
  if (const auto right = operands.known_word(*test.right)) {
    return {equal ? Step::IfEqualK : Step::IfLessK, {.b = operands.view(*test.left), .k = *right}};
  }
  if (const auto left = operands.known_word(*test.left); left && *left != to_word(INT64_MAX)) {
    return {equal ? Step::IfEqualK : Step::IfNotLessK, {.b = operands.view(*test.right), .k = *left + (equal ? 0 : 1)}};
  }
  return {equal ? Step::IfEqual : Step::IfLess, view_both(operands, test)};
}

/// `relation` is Equal or Less.
Draft wide_test(const Context& context, const Comparison& test, TypeKind kind) {
  const bool equal = test.relation == Comparison::Relation::Equal;
  Op op = view_both(context.operands, test);
  if (kind == TypeKind::Str) {
    op.e = 1;
    return {equal ? Step::IfTextEqual : Step::IfTextLess, op};
  }
  op.a = context.operands.scratch();
  op.f = field(kind);
  context.assembler.emit_native(natives::compare, op);
  return {equal ? Step::IfEqualK : Step::IfLessK, {.b = op.a}};
}

}  // namespace

void thread_arithmetic(const Context& context, const Instruction& instruction) {
  ArithmeticThreader(context, instruction).thread();
}

bool thread_wrapping(const Context& context, Step step, const Op& op, TypeKind kind) {
  if (!is_word_integer(kind)) return false;
  context.assembler.emit(step, op);
  wrap(context.assembler, op.a, op.a, kind);
  return true;
}

void thread_cast(const Context& context, const Instruction& instruction) {
  const Operand& operand = instruction.operands[0];
  const RegisterPlan& target = context.target(instruction);
  const TypeKind from = context.operands.layout(operand).kind;
  const TypeKind to = target.layout->kind;
  const bool keeps_word = (fits_int(from) || fills_word(from)) && fills_word(to);
  if (from == to || keeps_word || (incnsem::is_float(from) && to == TypeKind::Float)) {
    return context.operands.view_into(target.slot, operand);
  }
  const Op op{.a = target.slot, .b = context.operands.view(operand), .e = field(from), .f = field(to)};
  if (is_word_integer(from) && is_word_integer(to)) {
    wrap(context.assembler, op.a, op.b, to);
  } else if (fits_int(from) && (to == TypeKind::Float || to == TypeKind::F64)) {
    context.assembler.emit(Step::IntToFloat, op);
  } else if (incnsem::is_float(from) && to == TypeKind::I64) {
    context.assembler.emit(Step::FloatToInt, op);
  } else {
    context.assembler.emit_native(natives::cast, op);
  }
}

void thread_test(const Context& context, const Instruction& test, bool sense, Label target) {
  if (test.opcode == Opcode::Not) {
    context.assembler.emit(sense ? Step::IfEqualK : Step::IfNotEqualK, {.b = context.operands.view(test.operands[0])},
                           target);
    return;
  }
  Comparison comparison = comparison_of(test, sense);
  const TypeKind kind = context.operands.layout(*comparison.left).kind;
  if (!incnsem::is_float(kind) && comparison.relation == Comparison::Relation::LessEqual) {
    comparison = {Comparison::Relation::Less, comparison.right, comparison.left, !comparison.sense};
  }
  const bool same_words = comparison.relation == Comparison::Relation::Equal && fills_word(kind);
  Draft draft = incnsem::is_float(kind)        ? float_test(context.operands, comparison)
                : fits_int(kind) || same_words ? word_test(context.operands, comparison)
                                               : wide_test(context, comparison, kind);
  if (!comparison.sense) draft = inverted(draft);
  context.assembler.emit(draft.step, draft.op, target);
}

void thread_range(const Context& context, const Instruction& instruction) {
  Operands& operands = context.operands;
  const Offset counter = context.target(instruction).slot;
  const Label target(instruction.jumps[0]);
  const Operand& stop = instruction.operands.end()[-2];
  const Operand& step = instruction.operands.back();
  const std::optional<Word> known_stop = operands.known_word(stop);
  const bool counts_up = operands.known_word(step) == Word{1};
  const bool enters = instruction.opcode == Opcode::RangeEnter;
  if (!counts_up || (enters && operands.depends_on(stop, counter, kWord))) {
    const Offset start = enters ? operands.view(instruction.operands[0]) : 0;
    context.assembler.emit(enters ? Step::RangeEnter : Step::RangeNext,
                           {.a = counter, .b = operands.view(stop), .c = operands.view(step), .e = start}, target);
    return;
  }
  if (enters) operands.view_into(counter, instruction.operands[0]);
  const Offset limit = known_stop ? 0 : operands.view(stop);
  if (enters) {
    context.assembler.emit(known_stop ? Step::IfNotLessK : Step::IfNotLess,
                           {.b = counter, .c = limit, .k = known_stop.value_or(0)}, target);
  } else {
    context.assembler.emit(known_stop ? Step::CountUpK : Step::CountUp,
                           {.a = counter, .b = limit, .k = known_stop.value_or(0)}, target);
  }
}

}  // namespace incan::vm
