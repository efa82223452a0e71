#include <fmt/core.h>

#include <algorithm>

#include "incnsem/index_set.hpp"
#include "incnsem/verifier.hpp"
#include "incnsem/verify/checks.hpp"

namespace incan::incnsem {
namespace checks {
namespace {

/// The full registers.
struct State {
  IndexSet owning;
  IndexSet others;
};

/// Visits each basic block once, in reverse postorder. A loop needs no second turn: owning registers must agree at its
/// head, and no other register is ever emptied. A loop with two entries may bring less on a later edge than its head
/// has assumed, and is then refused.
class FlowChecker {
 public:
  FlowChecker(const Module& module, const Function& function) : module_(module), function_(function) { find_blocks(); }

  /// Gives the state before `wanted`, stopping there, or checks the whole function.
  State run(std::optional<uint32_t> wanted) {
    State entry;
    for (size_t i = 0; i < function_.parameters.size(); ++i) set_of(entry, Register(i)).insert(i);
    blocks_[0].state = entry;
    for (const uint32_t index : reverse_postorder()) {
      Block& block = blocks_[index];
      block.checked = true;
      State state = block.state.value_or(State());
      for (position_ = block.first; position_ <= block.last; ++position_) {
        if (position_ == wanted) return state;
        step(state, position_ == block.last);
      }
    }
    for (const Block& block : blocks_) {
      if (!block.checked) throw Fault{"this instruction is unreachable", block.first};
    }
    return {};
  }

 private:
  struct Block {
    uint32_t first = 0;
    uint32_t last = 0;
    std::optional<State> state;
    bool checked = false;
  };

  void find_blocks() {
    const std::vector<Instruction>& code = function_.code;
    if (goes_on(code.back().opcode)) throw Fault{"control runs off the end", code.size() - 1};
    std::vector<bool> starts(code.size() + 1);
    starts[0] = true;
    for (size_t position = 0; position < code.size(); ++position) {
      for (const uint32_t jump : code[position].jumps) starts[jump] = true;
      if (info_of(code[position].opcode).flow != Flow::Next) starts[position + 1] = true;
    }
    for (uint32_t position = 0; position < code.size(); ++position) {
      if (starts[position]) blocks_.push_back({.first = position});
      blocks_.back().last = position;
      block_at_.push_back(blocks_.size() - 1);
    }
  }

  std::vector<uint32_t> reverse_postorder() const {
    struct Visit {
      uint32_t block = 0;
      size_t edges_taken = 0;
    };
    std::vector<uint32_t> order;
    std::vector<bool> seen(blocks_.size());
    seen[0] = true;
    for (std::vector<Visit> stack(1); !stack.empty();) {
      const uint32_t block = stack.back().block;
      const Instruction& last = function_.code[blocks_[block].last];
      const size_t edge = stack.back().edges_taken++;
      if (edge == last.jumps.size() + (goes_on(last.opcode) ? 1 : 0)) {
        order.push_back(block);
        stack.pop_back();
        continue;
      }
      const uint32_t successor = edge < last.jumps.size() ? block_at_[last.jumps[edge]] : block + 1;
      if (!seen[successor]) stack.push_back({successor});
      seen[successor] = true;
    }
    std::reverse(order.begin(), order.end());
    return order;
  }

  [[noreturn]] void refuse(uint32_t index, std::string_view reason) const {
    throw Fault{fmt::format("r{} {}", index, reason), position_};
  }

  IndexSet& set_of(State& state, Register id) const {
    return is_owning(module_, function_, id) ? state.owning : state.others;
  }

  void read(State& state, Register id) const {
    if (id && !set_of(state, id).contains(id.index)) refuse(id.index, "may be empty");
  }

  void read(State& state, const Place& place) const {
    read(state, place.local);
    for (const Step& step : place.path) read(state, step.position);
  }

  void write(State& state, const Place& target) const {
    if (!target.is_register()) return;
    if (state.owning.contains(target.local.index)) refuse(target.local.index, "is overwritten while it holds a value");
    set_of(state, target.local).insert(target.local.index);
  }

  void step(State& state, bool ends_block) {
    const Instruction& instruction = function_.code[position_];
    // Moves go first, so that any other mention of a moved register finds it empty.
    for (const Operand& operand : instruction.operands) {
      if (operand.mode != Mode::Move) continue;
      read(state, operand.place);
      state.owning.erase(operand.place.local.index);
    }
    for (const Operand& operand : instruction.operands) {
      if (operand.mode != Mode::Move) read(state, operand.place);
    }
    if (!instruction.target.is_register() || instruction.opcode == Opcode::RangeNext) read(state, instruction.target);
    if (instruction.opcode == Opcode::Return && !state.owning.empty()) {
      refuse(state.owning.members().front(), "still holds a value");
    }
    const bool jumps_without_writing = instruction.opcode == Opcode::Next;
    if (!jumps_without_writing) write(state, instruction.target);
    for (const uint32_t jump : instruction.jumps) arrive(state, jump);
    if (jumps_without_writing) write(state, instruction.target);
    if (ends_block && goes_on(instruction.opcode)) arrive(state, position_ + 1);
  }

  void arrive(const State& state, uint32_t position) {
    Block& block = blocks_[block_at_[position]];
    if (!block.state) {
      block.state = state;
      return;
    }
    const auto refuse_any = [&](const std::vector<uint32_t>& differing) {
      if (!differing.empty()) refuse(differing.front(), fmt::format("is full on only some paths to {}", position));
    };
    refuse_any(state.owning.without(block.state->owning));
    refuse_any(block.state->owning.without(state.owning));
    if (block.checked) {
      refuse_any(block.state->others.without(state.others));
    } else {
      block.state->others.intersect(state.others);
    }
  }

  const Module& module_;
  const Function& function_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> block_at_;
  uint32_t position_ = 0;
};

}  // namespace

void check_flow(const Module& module, const Function& function) { FlowChecker(module, function).run(std::nullopt); }

}  // namespace checks

std::vector<Register> held_registers(const Module& module, FunctionId function, uint32_t position) {
  std::vector<Register> held;
  const checks::State state = checks::FlowChecker(module, module.functions[function.index]).run(position);
  for (const uint32_t index : state.owning.members()) held.emplace_back(index);
  return held;
}

}  // namespace incan::incnsem
