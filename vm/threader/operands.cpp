#include "vm/threader/operands.hpp"

#include <algorithm>

#include "vm/interpreter/natives.hpp"

namespace incan::vm {
namespace {

using incnsem::Mode;
using incnsem::Operand;
using incnsem::Place;
using Kind = incnsem::Step::Kind;

/// A value with more pointers than this is retained or released by a loop.
constexpr size_t kMaxUnrolledPointers = 3;

/// The `Via` form of an item step follows the plain one.
Step item_step(Step plain, bool via) { return static_cast<Step>(static_cast<int>(plain) + (via ? 1 : 0)); }

Location part_of(Location whole, const Member& part) {
  (whole.direct() ? whole.slot : whole.offset) += part.offset;
  whole.layout = part.layout;
  return whole;
}

bool is_unrolled(const Shape& shape) {
  return shape.enums.empty() && shape.pointers.size() + shape.tagged.size() <= kMaxUnrolledPointers;
}

void count_each(Assembler& assembler, Offset slot, const Shape& shape, Step plain, Step tagged) {
  for (const Offset pointer : shape.pointers) assembler.emit(plain, {.b = slot + pointer});
  for (const TaggedPointer& each : shape.tagged) {
    assembler.emit(tagged, {.b = slot + each.tag, .c = slot + each.pointer, .k = each.variants});
  }
}

}  // namespace

Offset Operands::constant(Word word) {
  const Offset slot = scratch();
  assembler_.emit(Step::Const, {.a = slot, .k = word});
  return slot;
}

std::optional<Word> Operands::known_word(const Operand& operand) {
  if (operand.mode == Mode::Constant) {
    const incnsem::Constant& constant = machine_.module().constants[operand.constant.index];
    if (machine_.store.layout(constant.type).size != kWord) return std::nullopt;
    if (const auto* integer = std::get_if<Int128>(&constant.value)) return static_cast<Word>(*integer);
    if (const auto* number = std::get_if<double>(&constant.value)) return to_word(*number);
    return to_word(machine_.constant_object(operand.constant));
  }
  if (operand.place.local || !operand.place.path.empty()) return std::nullopt;
  const StaticCell& cell = machine_.cell(operand.place.global);
  const bool fixed = machine_.module().statics[operand.place.global.index].constant;
  if (fixed && cell.state == StaticCell::State::Ready && cell.words.size() == 1) return cell.words[0];
  return std::nullopt;
}

bool Operands::depends_on(const Operand& operand, Offset slot, Offset bytes) const {
  const auto overlaps = [&](incnsem::Register id) {
    if (id.index >= plan_.registers.size()) return false;
    const RegisterPlan& plan = plan_[id];
    return plan.slot < slot + bytes && slot < plan.slot + (plan.by_address ? kWord : plan.layout->size);
  };
  return operand.mode != Mode::Constant &&
         (overlaps(operand.place.local) ||
          std::ranges::any_of(operand.place.path, [&](const incnsem::Step& step) { return overlaps(step.position); }));
}

Location Operands::locate_root(const Place& place, bool write) {
  if (place.local) {
    const RegisterPlan& plan = plan_[place.local];
    return {plan.layout, plan.slot, plan.by_address ? 0 : Location::kDirect, plan.by_address && plan.layout->narrow()};
  }
  const incnsem::Static& declared = machine_.module().statics[place.global.index];
  const Layout& layout = machine_.store.layout(declared.type);
  StaticCell& cell = machine_.cell(place.global);
  if (cell.state != StaticCell::State::Ready || cell.lent_to_calls) {
    assembler_.emit_native(natives::check_static, {.d = field(place.global)});
  } else if (declared.constant && !write && layout.size == kWord) {
    return {&layout, constant(cell.words[0])};
  }
  return {&layout, constant(to_word(cell.value())), 0};
}

Location Operands::fields_of(const Location& value, bool write) {
  if (!value.layout->on_heap) return value;
  if (!write) return {value.layout, view(value), sizeof(Object)};
  const Offset box = scratch();
  assembler_.emit(Step::UniqueBox, {.a = box, .b = value.slot, .e = value.offset});
  return {value.layout, box, sizeof(Object)};
}

Location Operands::tag_of(Location value) {
  value = fields_of(value, false);
  value.layout = &machine_.store.layout(incnsem::TypeTable::scalar(TypeKind::I64));
  return value;
}

Location Operands::item_of(const Location& collection, const incnsem::Step& step, bool write) {
  const Layout& layout = *collection.layout;
  const Offset position = view(locate_root({.local = step.position}, false));
  const Offset within = step.kind == Kind::Element ? 0
                        : step.kind == Kind::Key   ? layout.key_offset()
                                                   : layout.value_offset();
  const Offset address = scratch();
  assembler_.emit(item_step(write ? Step::UniqueItemAddress : Step::ItemAddress, !collection.direct()),
                  {.a = address,
                   .b = collection.slot,
                   .c = position,
                   .d = field(sizeof(Collection)) + within,
                   .e = collection.offset,
                   .f = layout.stride});
  return {step.kind == Kind::Key ? layout.key : layout.item, address, 0, layout.stride == 1};
}

std::optional<uint32_t> Operands::known_variant(const Place& place, size_t steps) const {
  for (const KnownVariant& known : known_variants) {
    if (known.place->local == place.local &&
        std::ranges::equal(known.place->path, std::span(place.path).first(steps))) {
      return known.variant;
    }
  }
  return std::nullopt;
}

Location Operands::locate(const Place& place, bool write) {
  Location location = locate_root(place, write);
  for (size_t index = 0; index < place.path.size(); ++index) {
    const incnsem::Step& step = place.path[index];
    if (step.kind != Kind::Field && step.kind != Kind::Payload) {
      location = item_of(location, step, write);
      continue;
    }
    location = fields_of(location, write);
    const uint32_t variant = step.kind == Kind::Payload ? step.variant : 0;
    if (step.kind == Kind::Payload && known_variant(place, index) != variant) {
      assembler_.emit(Step::CheckVariant, {.b = location.slot, .e = location.offset, .k = variant});
    }
    location = part_of(location, location.layout->variants[variant].fields[step.index]);
  }
  return location;
}

Location Operands::locate(const Operand& operand) {
  if (operand.mode != Mode::Constant) return locate(operand.place, operand.mode == Mode::Lend);
  const Layout& constant_layout = layout(operand);
  const Offset slot = scratch(constant_layout.size);
  view_into(slot, operand);
  return {&constant_layout, slot};
}

Offset Operands::view(const Location& location) {
  if (location.direct()) return location.slot;
  const Offset slot = scratch(location.layout->size);
  load(slot, location);
  return slot;
}

void Operands::write_constant(Offset slot, incnsem::ConstantId id) {
  const auto& value = machine_.module().constants[id.index].value;
  if (std::holds_alternative<std::monostate>(value)) return;
  const auto* decimal = std::get_if<incnsem::DecimalValue>(&value);
  const Int128 wide = decimal != nullptr ? decimal->coefficient : std::get<Int128>(value);
  assembler_.emit(Step::Const, {.a = slot, .k = static_cast<Word>(wide)});
  assembler_.emit(Step::Const, {.a = slot + kWord, .k = static_cast<Word>(wide >> 64)});
  if (decimal != nullptr) assembler_.emit(Step::Const, {.a = slot + kDecimalScale, .k = decimal->written_scale});
}

void Operands::view_into(Offset slot, const Operand& operand) {
  if (const std::optional<Word> word = known_word(operand)) {
    assembler_.emit(Step::Const, {.a = slot, .k = *word});
  } else if (operand.mode == Mode::Constant) {
    write_constant(slot, operand.constant);
  } else {
    load(slot, locate(operand.place));
  }
}

void Operands::take_into(Offset slot, const Operand& operand) {
  const Layout& taken = layout(operand);
  if (operand.mode == Mode::Move || !taken.managed()) return view_into(slot, operand);
  if (const std::optional<Word> word = taken.on_heap ? known_word(operand) : std::nullopt) {
    assembler_.emit(Step::Share, {.a = slot, .k = *word});
  } else {
    view_into(slot, operand);
    retain(slot, taken);
  }
  assembler_.stage(slot, taken);
}

Offset Operands::take(const Operand& operand) {
  const Layout& taken = layout(operand);
  if (operand.mode == Mode::Move || !taken.managed()) return view(operand);
  const Offset slot = scratch(taken.size);
  take_into(slot, operand);
  return slot;
}

Draft* Operands::item_step_of(const Location& location, bool write) {
  Draft* last = assembler_.last();
  const Step plain = write ? Step::UniqueItemAddress : Step::ItemAddress;
  if (last == nullptr || (last->step != plain && last->step != item_step(plain, true))) return nullptr;
  return !location.direct() && last->op.a == location.slot && location.layout->size == kWord ? last : nullptr;
}

void Operands::load(Offset slot, const Location& from) {
  const Offset size = from.layout->size;
  if (from.direct()) return assembler_.move(slot, from.slot, size);
  if (Draft* item = item_step_of(from, false)) {
    item->step = item_step(from.one_byte ? Step::LoadByteItem : Step::LoadItem, item->op.e >= 0);
    item->op.a = slot;
    item->op.d += from.offset;
  } else if (size > 0) {
    const Step step = size > kWord ? Step::LoadWords : from.one_byte ? Step::LoadByte : Step::Load;
    assembler_.emit(step, {.a = slot, .b = from.slot, .c = size, .e = from.offset});
  }
}

bool Operands::fuse_store(const Location& to, Step word_step, Step byte_step, Offset slot, Word word) {
  Draft* item = item_step_of(to, true);
  if (item == nullptr) return false;
  item->step = item_step(to.one_byte ? byte_step : word_step, item->op.e >= 0);
  item->op.a = slot;
  item->op.d += to.offset;
  item->op.k = word;
  return true;
}

void Operands::store(const Location& to, Offset slot) {
  const Offset size = to.layout->size;
  if (to.direct()) return assembler_.move(to.slot, slot, size);
  if (size == 0 || fuse_store(to, Step::StoreItem, Step::StoreByteItem, slot, 0)) return;
  const Step step = size > kWord ? Step::StoreWords : to.one_byte ? Step::StoreByte : Step::Store;
  assembler_.emit(step, {.a = slot, .b = to.slot, .c = size, .e = to.offset});
}

void Operands::store_word(const Location& to, Word word) {
  if (to.direct()) {
    assembler_.emit(Step::Const, {.a = to.slot, .k = word});
  } else if (!fuse_store(to, Step::FillItem, Step::FillByteItem, 0, word)) {
    store(to, constant(word));
  }
}

void Operands::address_into(Offset slot, const Location& location) {
  if (location.offset == 0) return assembler_.move(slot, location.slot);
  assembler_.emit(Step::AddressOf, {.a = slot, .b = location.slot, .e = location.offset});
}

void Operands::retain(Offset slot, const Layout& layout) {
  if (is_unrolled(layout.shape)) return count_each(assembler_, slot, layout.shape, Step::Retain, Step::RetainTagged);
  assembler_.emit_native(natives::retain_value, {.b = slot, .f = field(layout.id)});
}

void Operands::release_shape(Offset slot, const Shape& shape, const Layout& layout) {
  if (is_unrolled(shape)) return count_each(assembler_, slot, shape, Step::Release, Step::ReleaseTagged);
  assembler_.emit_native(natives::release_value, {.b = slot, .f = field(layout.id)});
}

void Operands::release(Offset slot, const Layout& layout) { release_shape(slot, layout.shape, layout); }

void Operands::drop(const Place& place) {
  const RegisterPlan& plan = plan_[place.local];
  const std::optional<uint32_t> variant = plan.layout->on_heap ? std::nullopt : known_variant(place, 0);
  release_shape(plan.slot, variant ? plan.layout->variants[*variant].shape : plan.layout->shape, *plan.layout);
}

}  // namespace incan::vm
