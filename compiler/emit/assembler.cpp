#include "compiler/emit/assembler.hpp"

#include <algorithm>
#include <utility>

namespace incan::emit {
namespace {

using incnsem::Flow;
using incnsem::Instruction;
using incnsem::Opcode;
using Code = std::vector<Instruction>;

bool is_at(const Code& code, uint32_t position, Opcode opcode) {
  return position < code.size() && code[position].opcode == opcode;
}

/// Follows a chain of jumps, and shortens it for the next caller. The chain may be a circle: `loop: pass`.
uint32_t destination_of(Code& code, uint32_t position) {
  uint32_t last = position;
  size_t length = 0;
  for (; is_at(code, last, Opcode::Jump) && code[last].jumps[0] != last && length < code.size(); ++length) {
    last = code[last].jumps[0];
  }
  for (; length > 0 && position != last; --length) position = std::exchange(code[position].jumps[0], last);
  return last;
}

void shorten_jumps(Code& code) {
  for (Instruction& instruction : code) {
    for (uint32_t& jump : instruction.jumps) jump = destination_of(code, jump);
  }
}

void keep_only(Code& code, const std::vector<bool>& kept) {
  if (std::find(kept.begin(), kept.end(), false) == kept.end()) return;
  std::vector<uint32_t> new_positions;
  new_positions.reserve(code.size() + 1);
  uint32_t count = 0;
  for (size_t position = 0; position < code.size(); ++position) {
    new_positions.push_back(count);
    if (!kept[position]) continue;
    if (count != position) code[count] = std::move(code[position]);
    ++count;
  }
  new_positions.push_back(count);
  code.resize(count);
  for (Instruction& instruction : code) {
    for (uint32_t& jump : instruction.jumps) jump = new_positions[jump];
  }
}

void remove_unreachable(Code& code) {
  std::vector<bool> reached(code.size());
  for (std::vector<uint32_t> pending{0}; !pending.empty();) {
    const uint32_t position = pending.back();
    pending.pop_back();
    if (position == code.size() || reached[position]) continue;
    reached[position] = true;
    const Instruction& instruction = code[position];
    pending.insert(pending.end(), instruction.jumps.begin(), instruction.jumps.end());
    const Flow flow = incnsem::info_of(instruction.opcode).flow;
    if (flow == Flow::Next || flow == Flow::Branch) pending.push_back(position + 1);
  }
  keep_only(code, reached);
}

/// Removes jumps to the next instruction, and turns a branch over a jump into the opposite branch. Jumps are already
/// shortened, so nothing else leads to a jump that goes.
void remove_needless_jumps(Code& code) {
  std::vector<bool> kept(code.size(), true);
  for (uint32_t position = 0; position < code.size(); ++position) {
    if (code[position].opcode != Opcode::Jump) continue;
    const uint32_t destination = code[position].jumps[0];
    if (destination == position + 1) kept[position] = false;
    if (position == 0 || destination == position) continue;
    Instruction& branch = code[position - 1];
    if ((branch.opcode == Opcode::JumpIf || branch.opcode == Opcode::JumpUnless) && branch.jumps[0] == position + 1) {
      branch.opcode = branch.opcode == Opcode::JumpIf ? Opcode::JumpUnless : Opcode::JumpIf;
      branch.jumps[0] = destination;
      kept[position] = false;
    }
  }
  keep_only(code, kept);
}

void return_instead_of_jumping(Code& code) {
  for (Instruction& instruction : code) {
    if (instruction.opcode == Opcode::Jump && is_at(code, instruction.jumps[0], Opcode::Return)) {
      instruction = code[instruction.jumps[0]];
    }
  }
}

}  // namespace

void Assembler::rotate(Mark first, Mark middle) {
  std::rotate(items_.begin() + first, items_.begin() + middle, items_.end());
}

void Assembler::set_aside(Mark first) {
  std::move(items_.begin() + first, items_.end(), std::back_inserter(aside_));
  items_.resize(first);
}

Code Assembler::finish() && {
  Code code;
  code.reserve(items_.size() + aside_.size());
  std::vector<uint32_t> positions(label_count_);
  for (std::vector<Item>* items : {&items_, &aside_}) {
    for (Item& item : *items) {
      if (const Label* label = std::get_if<Label>(&item)) {
        positions[*label] = code.size();
      } else {
        code.push_back(std::get<Instruction>(std::move(item)));
      }
    }
  }
  for (Instruction& instruction : code) {
    for (uint32_t& jump : instruction.jumps) jump = positions[jump];
  }
  shorten_jumps(code);
  remove_unreachable(code);
  remove_needless_jumps(code);
  return_instead_of_jumping(code);
  remove_unreachable(code);
  return code;
}

}  // namespace incan::emit
