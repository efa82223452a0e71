#include "vm/threader/frame_plan.hpp"

#include <algorithm>

namespace incan::vm {
namespace {

using incnsem::Instruction;
using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Operand;

constexpr int64_t kMaxFrameBytes = 128 << 20;

bool is_call(Opcode opcode) {
  return opcode == Opcode::Call || opcode == Opcode::CallValue || opcode == Opcode::CallCatching;
}

const Layout& layout_of_place(const Machine& machine, const incnsem::Function& function, const incnsem::Place& place) {
  const Layout* layout = &machine.store.layout(place.local ? function.registers[place.local.index]
                                                           : machine.module().statics[place.global.index].type);
  for (const incnsem::Step& step : place.path) {
    switch (step.kind) {
      case incnsem::Step::Kind::Field: layout = layout->variants[0].fields[step.index].layout; break;
      case incnsem::Step::Kind::Payload: layout = layout->variants[step.variant].fields[step.index].layout; break;
      case incnsem::Step::Kind::Key: layout = layout->key; break;
      default: layout = layout->item;
    }
  }
  return *layout;
}

class Planner {
 public:
  Planner(Machine& machine, const Routine& routine)
      : machine_(machine), routine_(routine), code_(routine.function.code), facts_(routine.function.registers.size()) {}

  FramePlan plan() && {
    for (const TypeId type : routine_.function.registers) plan_.registers.push_back({&machine_.store.layout(type)});
    plan_.jumps_to.resize(code_.size());
    place_parameters();
    int64_t scratch_bytes = 0;
    for (uint32_t position = 0; position < code_.size(); ++position) {
      count_uses(position);
      scratch_bytes = std::max(scratch_bytes, scratch_needed(code_[position]));
    }
    if (scratch_bytes > kMaxFrameBytes) raise_out_of_memory();
    const bool is_generator = routine_.function.generator;
    if (!is_generator) plan_.scratch = reserve(scratch_bytes);
    find_stretches();
    // Backwards, so that a temporary's destination is placed before the temporary is.
    for (size_t position = code_.size(); position-- > 0;) place_operands(position);
    for (size_t index = 0; index < facts_.size(); ++index) slot_of(incnsem::Register(index));
    if (!is_generator) reserve(sizeof(FrameLink));
    plan_.outgoing = reserve(outgoing_bytes_);
    if (is_generator) plan_.scratch = reserve(scratch_bytes);
    plan_.size = end_;
    for (size_t index = 0; index < facts_.size(); ++index) {
      if (facts_[index].outgoing) plan_.registers[index].slot += plan_.outgoing;
    }
    return std::move(plan_);
  }

 private:
  struct Facts {
    uint32_t written_at = UINT32_MAX;  ///< By the last instruction that has the whole register as its target.
    uint32_t free_from = 0;            ///< The first instruction that may write its slot.
    bool outgoing = false;             ///< The slot counts from the outgoing arguments.
  };
  /// Where the straight line of code that leads to an instruction starts.
  struct Stretch {
    uint32_t start = 0;
    uint32_t without_calls = 0;
  };

  Offset reserve(int64_t bytes) {
    if (end_ + bytes > kMaxFrameBytes) raise_out_of_memory();
    return std::exchange(end_, static_cast<Offset>(end_ + bytes));
  }

  Offset slot_of(incnsem::Register id) {
    RegisterPlan& plan = plan_.registers[id.index];
    if (plan.slot < 0) plan.slot = reserve(plan.layout->size);
    return plan.slot;
  }

  void place_parameters() {
    const Signature& signature = routine_.signature;
    if (!routine_.function.generator) reserve(signature.argument_bytes + signature.capture_bytes);
    for (size_t index = 0; index < signature.parameters.size(); ++index) {
      RegisterPlan& plan = plan_.registers[index];
      plan.writes = 2;  // Never a temporary.
      if (routine_.function.generator) continue;
      plan.slot = signature.parameters[index].offset;
      plan.by_address = signature.parameters[index].by_address;
    }
  }

  void count_use(const incnsem::Place& place, bool reads, bool writes) {
    for (const incnsem::Step& step : place.path) {
      if (step.position.index < facts_.size()) ++plan_.registers[step.position.index].reads;
    }
    if (!place.local) return;
    plan_.registers[place.local.index].reads += reads ? 1 : 0;
    plan_.registers[place.local.index].writes += writes ? 1 : 0;
  }

  void count_uses(uint32_t position) {
    const Instruction& instruction = code_[position];
    for (const Operand& operand : instruction.operands) {
      if (operand.mode != Mode::Constant) count_use(operand.place, true, operand.mode == Mode::Lend);
    }
    const bool counts = instruction.opcode == Opcode::RangeEnter || instruction.opcode == Opcode::RangeNext;
    count_use(instruction.target, counts || !instruction.target.path.empty(), true);
    if (instruction.target.is_register() && !counts) facts_[instruction.target.local.index].written_at = position;
    for (const uint32_t jump : instruction.jumps) ++plan_.jumps_to[jump];
  }

  /// Room for a copy of each operand and of the result, and for two addresses at each step of their paths.
  int64_t scratch_needed(const Instruction& instruction) {
    const auto addresses = [](const incnsem::Place& place) { return 2 * kWord * (place.path.size() + 1); };
    int64_t bytes = 2 * kWord;
    for (const Operand& operand : instruction.operands) {
      bytes += layout_of(machine_, routine_.function, operand).size;
      bytes += operand.mode == Mode::Constant ? 0 : addresses(operand.place);
    }
    if (instruction.target.exists()) {
      const Layout& target = layout_of_place(machine_, routine_.function, instruction.target);
      bytes += std::max(target.size, target.inline_size) + addresses(instruction.target);
    } else if (is_call(instruction.opcode) || instruction.opcode == Opcode::Intrinsic) {
      bytes += unused_result_bytes(instruction);
      plan_.unused_result_bytes = std::max(plan_.unused_result_bytes, unused_result_bytes(instruction));
    }
    return bytes;
  }

  Offset unused_result_bytes(const Instruction& call) {
    if (call.opcode == Opcode::Call) return machine_.store.layout(machine_.module().functions[call.index].result).size;
    if (call.operands.empty()) return kWord;
    const Layout& first = layout_of(machine_, routine_.function, call.operands[0]);
    if (call.opcode == Opcode::CallValue) {
      return machine_.store.layout(machine_.module().types[first.id].arguments.back()).size;
    }
    // An intrinsic gives a word, a value like its first argument, or an element of it.
    return std::max(kWord, first.item != nullptr ? first.item->size : first.size);
  }

  void find_stretches() {
    Stretch stretch;
    for (uint32_t position = 0; position < code_.size(); ++position) {
      if (plan_.jumps_to[position] > 0) stretch = {position, position};
      stretches_.push_back(stretch);
      // A call or a `next` writes its target last, so a stretch may start with one.
      const Instruction& instruction = code_[position];
      if (!instruction.jumps.empty()) stretch = {position, position};
      if (is_call(instruction.opcode)) stretch.without_calls = position;
    }
  }

  /// Whether the operand is a temporary, and was computed from `first` on and before `position`.
  bool can_forward(const Operand& operand, uint32_t first, uint32_t position) const {
    if (operand.mode == Mode::Constant || operand.mode == Mode::Lend || !operand.place.is_register()) return false;
    const RegisterPlan& plan = plan_[operand.place.local];
    const uint32_t written_at = facts_[operand.place.local.index].written_at;
    return plan.is_temporary() && plan.slot < 0 && (operand.mode == Mode::Move || !plan.layout->managed()) &&
           written_at >= first && written_at < position;
  }

  void forward(const Operand& operand, Offset slot, uint32_t first, bool outgoing) {
    plan_.registers[operand.place.local.index].slot = slot;
    facts_[operand.place.local.index].free_from = first;
    facts_[operand.place.local.index].outgoing = outgoing;
  }

  void place_operands(uint32_t position) {
    const Instruction& instruction = code_[position];
    switch (instruction.opcode) {
      case Opcode::Call:
      case Opcode::CallValue:
      case Opcode::CallCatching: return place_arguments(position);
      case Opcode::Assign:
        if (is_plain_target(routine_.function, instruction.target)) place_in_target(position, 0, 0);
        return;
      case Opcode::MakeRecord:
      case Opcode::MakeVariant:
      case Opcode::MakeList: return place_contents(position);
      default: return;
    }
  }

  void place_arguments(uint32_t position) {
    const Instruction& call = code_[position];
    const Signature signature = signature_of(machine_, routine_.function, call);
    outgoing_bytes_ = std::max(outgoing_bytes_, signature.argument_bytes + signature.capture_bytes);
    const uint32_t first = stretches_[position].without_calls;
    for (size_t index = call.opcode == Opcode::CallValue ? 1 : 0; const Parameter& parameter : signature.parameters) {
      const Operand& operand = call.operands[index++];
      if (!parameter.by_address && can_forward(operand, first, position))
        forward(operand, parameter.offset, first, true);
    }
  }

  void place_contents(uint32_t position) {
    const Instruction& make = code_[position];
    const Layout& made = *plan_[make.target.local].layout;
    const uint32_t first = stretches_[position].start;
    for (size_t index = 0; index < make.operands.size(); ++index) {
      const Offset offset = content_offset(machine_, made, make, index);
      if (!made.on_heap) {
        place_in_target(position, index, offset);
      } else if (can_forward(make.operands[index], first, position)) {
        const auto [area, is_new] = plan_.gathering.try_emplace(position);
        if (is_new) area->second = reserve(made.boxed() ? made.inline_size : make.operands.size() * made.item->size);
        forward(make.operands[index], area->second + offset, first, false);
      }
    }
  }

  void place_in_target(uint32_t position, size_t index, Offset offset) {
    const Instruction& instruction = code_[position];
    const incnsem::Register target = instruction.target.local;
    const Facts& facts = facts_[target.index];
    uint32_t first = std::max(stretches_[position].start, facts.free_from);
    if (plan_[target].writes > 1) {
      // A variable's old value may be needed until the instruction before, and by the other fields of a new value.
      if (instruction.opcode != Opcode::Assign || first == position) return;
      first = position - 1;
    }
    if (!can_forward(instruction.operands[index], first, position)) return;
    forward(instruction.operands[index], slot_of(target) + offset, first, facts.outgoing);
  }

  Machine& machine_;
  const Routine& routine_;
  const std::vector<Instruction>& code_;
  FramePlan plan_;
  std::vector<Facts> facts_;
  std::vector<Stretch> stretches_;
  Offset end_ = 0;
  Offset outgoing_bytes_ = 0;
};

}  // namespace

FramePlan plan_frame(Machine& machine, const Routine& routine) { return Planner(machine, routine).plan(); }

bool is_plain_target(const incnsem::Function& function, const incnsem::Place& target) {
  return target.is_register() && (target.local.index >= function.parameters.size() ||
                                  function.parameters[target.local.index] == Passing::Owned);
}

const Layout& layout_of(const Machine& machine, const incnsem::Function& function, const Operand& operand) {
  if (operand.mode != Mode::Constant) return layout_of_place(machine, function, operand.place);
  return machine.store.layout(machine.module().constants[operand.constant.index].type);
}

Offset content_offset(Machine& machine, const Layout& made, const Instruction& instruction, size_t operand) {
  switch (instruction.opcode) {
    case Opcode::MakeRecord: return made.variants[0].fields[operand].offset;
    case Opcode::MakeVariant: return made.variants[instruction.index].fields[operand].offset;
    case Opcode::MakeList: return static_cast<Offset>(operand) * made.item->size;
    default: {
      const Signature& signature = machine.routine(incnsem::FunctionId(instruction.index)).signature;
      return signature.parameters[operand].offset - signature.argument_bytes;
    }
  }
}

Signature signature_of(Machine& machine, const incnsem::Function& caller, const Instruction& call) {
  if (call.opcode != Opcode::CallValue) return machine.routine(incnsem::FunctionId(call.index)).signature;
  return Signature::of_function_type(machine.store,
                                     machine.module().types[layout_of(machine, caller, call.operands[0]).id]);
}

}  // namespace incan::vm
