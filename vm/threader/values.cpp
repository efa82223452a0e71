#include "vm/interpreter/natives.hpp"
#include "vm/threader/context.hpp"
#include "vm/values/lists.hpp"

namespace incan::vm {
namespace {

using incnsem::Instruction;
using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Operand;

void gather(const Context& context, const Instruction& make, Offset area) {
  const Layout& made = *context.target(make).layout;
  for (size_t index = 0; index < make.operands.size(); ++index) {
    context.operands.take_into(area + content_offset(context.machine, made, make, index), make.operands[index]);
  }
  if (make.opcode == Opcode::MakeVariant) context.assembler.emit(Step::Const, {.a = area, .k = make.index});
}

void make_inline(const Context& context, const Instruction& make) {
  const RegisterPlan& target = context.target(make);
  bool clobbers = false;
  for (size_t index = 0; index < make.operands.size(); ++index) {
    const Operand& operand = make.operands[index];
    const Offset slot = target.slot + content_offset(context.machine, *target.layout, make, index);
    const bool in_place = operand.mode != Mode::Constant && operand.place.is_register() &&
                          !context.plan[operand.place.local].by_address &&
                          context.plan[operand.place.local].slot == slot;
    clobbers |= !in_place && context.operands.depends_on(operand, target.slot, target.layout->size);
  }
  const Offset area = clobbers ? context.operands.scratch(target.layout->size) : target.slot;
  gather(context, make, area);
  context.assembler.move(target.slot, area, target.layout->size);
}

/// A list of constants, a variant with no payload or a closure with no captures is made once, and shared.
bool is_constant(const Context& context, const Instruction& make) {
  const Layout& made = *context.target(make).layout;
  return make.operands.empty() ||
         (made.kind == TypeKind::List && made.item->size == kWord &&
          std::ranges::all_of(make.operands, [](const Operand& each) { return each.mode == Mode::Constant; }));
}

Object* make_constant_list(const Context& context, const Instruction& make) {
  const Layout& made = *context.target(make).layout;
  std::vector<Word> words;
  words.reserve(make.operands.size());
  for (const Operand& operand : make.operands) words.push_back(context.operands.known_word(operand).value_or(0));
  List* list = lists::from_values(context.machine.store, made, reinterpret_cast<Address>(words.data()), words.size());
  retain_items(made, contents(list), list->size);
  return list;
}

Object* make_constant(const Context& context, const Instruction& make) {
  Store& store = context.machine.store;
  const Layout& made = *context.target(make).layout;
  if (made.kind == TypeKind::List) return store.keep(make_constant_list(context, make));
  if (made.kind == TypeKind::Function) {
    auto* closure = store.allocate<Closure>(made.id, 0);
    closure->routine = &context.machine.routine(incnsem::FunctionId(make.index));
    return store.keep(closure);
  }
  auto* box = store.allocate<Object>(made.id, made.inline_size);
  at<Word>(contents(box)) = make.index;
  return store.keep(box);
}

}  // namespace

void thread_assign(const Context& context, const Instruction& instruction) {
  Operands& operands = context.operands;
  const Operand& source = instruction.operands[0];
  if (is_plain_target(context.routine.function, instruction.target)) {
    return operands.take_into(context.target(instruction).slot, source);
  }
  const Layout& layout = operands.layout(source);
  if (const std::optional<Word> word = layout.managed() ? std::nullopt : operands.known_word(source)) {
    return operands.store_word(operands.locate(instruction.target, true), *word);
  }
  const Offset value = operands.take(source);
  const Location target = operands.locate(instruction.target, true);
  if (!layout.managed()) return operands.store(target, value);
  const Offset old = operands.scratch(layout.size);
  operands.load(old, target);
  operands.store(target, value);
  operands.release(old, layout);
}

void thread_make(const Context& context, const Instruction& instruction, uint32_t position) {
  const RegisterPlan& target = context.target(instruction);
  const Layout& made = *target.layout;
  if (!made.on_heap) return make_inline(context, instruction);
  if (is_constant(context, instruction)) {
    context.assembler.emit(Step::Share, {.a = target.slot, .k = to_word(make_constant(context, instruction))});
    return;
  }
  const size_t last = instruction.operands.size() - 1;
  const Offset bytes = made.boxed() ? made.inline_size
                                    : content_offset(context.machine, made, instruction, last) +
                                          context.operands.layout(instruction.operands[last]).size;
  const auto planned = context.plan.gathering.find(position);
  const Offset area = planned != context.plan.gathering.end() ? planned->second : context.operands.scratch(bytes);
  gather(context, instruction, area);
  context.assembler.emit_native(
      made.boxed()                  ? natives::make_box
      : made.kind == TypeKind::List ? natives::make_list
                                    : natives::make_closure,
      {.a = target.slot, .b = area, .c = field(last + 1), .d = field(instruction.index), .f = field(made.id)});
}

void thread_concat(const Context& context, const Instruction& instruction) {
  const std::vector<Operand>& parts = instruction.operands;
  const Offset count = field(parts.size());
  const Offset area = context.operands.scratch(count * kWord);
  for (Offset index = 0; index < count; ++index) context.operands.view_into(area + index * kWord, parts[index]);
  const bool grows = count > 0 && parts[0].mode == Mode::Move;
  context.assembler.emit_native(grows ? natives::concat_onto : natives::concat,
                                {.a = context.target(instruction).slot, .b = area, .c = count});
  for (Offset index = 1; index < count; ++index) {
    if (parts[index].mode == Mode::Move) context.assembler.emit(Step::Release, {.b = area + index * kWord});
  }
}

void thread_length(const Context& context, const Instruction& instruction) {
  const Operand& operand = instruction.operands[0];
  const bool text = context.operands.layout(operand).kind == TypeKind::Str;
  context.assembler.emit(text ? Step::LoadHalf : Step::Load, {.a = context.target(instruction).slot,
                                                              .b = context.operands.view(operand),
                                                              .e = text ? kScalarsOffset : kSizeOffset});
}

}  // namespace incan::vm
