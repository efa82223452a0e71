#include "compiler/ir/walk.hpp"

#include <algorithm>

namespace incan::ir {

bool may_overlap(const Place& a, const Place& b) {
  if (!same_root(a, b)) return false;
  for (size_t i = 0; i < a.path.size() && i < b.path.size(); ++i) {
    const Step& left = a.path[i];
    const Step& right = b.path[i];
    bool is_field = left.kind == Step::Kind::Field || left.kind == Step::Kind::Required;
    if (!is_field || left.kind != right.kind) return true;
    if (left.index != right.index) return false;
  }
  return true;
}

bool can_fail(const Place& place) {
  return std::ranges::any_of(place.path,
                             [](const Step& step) { return step.kind == Step::Kind::Element && !step.in_range; });
}

bool mentions(const Statement& statement, LocalId local) {
  bool found = false;
  for_each_local(statement, [&](LocalId each) { found |= each == local; });
  return found;
}

bool only_fails(const Block& block) {
  return !block.empty() && block.back().op == Op::Fail &&
         std::ranges::all_of(block, [](const Statement& each) { return each.blocks.empty(); });
}

bool consumes(const Statement& statement, size_t operand) {
  switch (statement.op) {
    case Op::Use:
    case Op::MakeRecord:
    case Op::MakeVariant:
    case Op::MakeList:
    case Op::MakeClosure:
    case Op::Call:
    case Op::CallCatching:
    case Op::Drop:
    case Op::Yield:
    case Op::Return: return true;
    case Op::CallValue: return operand > 0;
    case Op::Intrinsic:
      return incnsem::parameters_of(static_cast<incnsem::Intrinsic>(statement.index))[operand] == Passing::Owned;
    default: return false;
  }
}

void reset_ownership(Statement& statement) {
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    auto* source = std::get_if<Read>(&statement.operands[i]);
    if (!source || source->ownership == Ownership::MutBorrow) continue;
    source->ownership = consumes(statement, i) ? Ownership::Clone : Ownership::Borrow;
    if (statement.op == Op::Drop) source->ownership = Ownership::Move;
  }
}

TypeId type_after(const incnsem::TypeTable& types, TypeId base, const Step& step) {
  switch (step.kind) {
    case Step::Kind::Field: return types.variants(base)[0][step.index];
    case Step::Kind::Payload: return types.variants(base)[step.variant][step.index];
    case Step::Kind::Value: return types[base].arguments[1];
    default: return types[base].arguments[0];
  }
}

TypeId type_of(const Program& program, const Body& body, const Place& place) {
  TypeId type = place.local ? body[place.local].type : program.statics[place.global].type;
  for (const Step& step : place.path) type = type_after(program.types, type, step);
  return type;
}

TypeId type_of(const Program& program, const Body& body, const Operand& operand) {
  if (const auto* constant = std::get_if<Constant>(&operand)) return constant->type;
  return type_of(program, body, std::get<Read>(operand).place);
}

}  // namespace incan::ir
