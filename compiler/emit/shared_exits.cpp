#include "compiler/emit/shared_exits.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"

namespace incan::emit {
namespace {

using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Register;

constexpr size_t kMostDropsRepeated = 24;

/// A change in place would copy a value that is still shared with one that is dropped late.
bool only_computes(const ir::Statement& statement) {
  return statement.target && statement.target->is_local() && statement.blocks.empty() &&
         std::ranges::none_of(statement.operands, ir::is_lent);
}

}  // namespace

std::vector<uint32_t> left_to_return(const ir::Block& block, const IndexSet& held, const IndexSet& live) {
  if (block.empty() || block.back().op != ir::Op::Return) return {};
  std::vector<uint32_t> dead = held.without(live);
  const auto leaves_dead_alone = [&](const ir::Statement& statement) {
    return only_computes(statement) && !std::ranges::binary_search(dead, statement.target->local.index);
  };
  if (dead.size() <= kMostDropsRepeated || !std::all_of(block.begin(), block.end() - 1, leaves_dead_alone)) return {};
  return dead;
}

std::optional<Assembler::Label> SharedExits::claim(const ir::Block& block, const IndexSet& live) {
  const std::vector<uint32_t> dead = left_to_return(block, writer_.held, live);
  if (body_.kind == ir::BodyKind::Generator || dead.empty()) return std::nullopt;
  if (!result_.local) {
    result_ = {Register(function_.registers.size())};
    function_.registers.push_back(body_.result);
    root_ = code_.new_label();
  }
  Label exit = root_;
  for (const uint32_t index : dead) {
    const auto [drop, added] = drops_.try_emplace({exit, index});
    if (added) drop->second = code_.new_label();
    exit = drop->second;
  }
  writer_.held.intersect(live);
  return exit;
}

void SharedExits::leave(const ir::Statement& return_statement, Label exit) {
  writer_.start(return_statement);
  const incnsem::Place value = writer_.save(return_statement.operands[0]);
  result_is_owned_ = writer_.held.contains(value.local.index);
  writer_.held.erase(value.local.index);
  writer_.add({.opcode = Opcode::Assign, .target = result_, .operands = {take(value)}});
  writer_.keep_only({});
  writer_.jump(exit);
}

void SharedExits::emit() {
  if (!result_.local) return;
  // Later labels first, so that most drops run on into the next.
  for (auto drop = drops_.rbegin(); drop != drops_.rend(); ++drop) {
    const auto [next, index] = drop->first;
    code_.bind(drop->second);
    writer_.add({.opcode = Opcode::Drop, .operands = {{Mode::Move, {Register(index)}}}});
    writer_.jump(next);
  }
  code_.bind(root_);
  writer_.add({.opcode = Opcode::Return, .operands = {take(result_)}});
}

incnsem::Operand SharedExits::take(const incnsem::Place& place) const {
  return {result_is_owned_ ? Mode::Move : Mode::Copy, place};
}

}  // namespace incan::emit
