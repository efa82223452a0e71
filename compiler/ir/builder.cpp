#include "compiler/ir/builder.hpp"

#include "compiler/ir/walk.hpp"

namespace incan::ir {

LocalId Builder::parameter(TypeId type, std::string name, Passing passing) {
  LocalId id = local(type, std::move(name));
  body_[id].passing = passing;
  ++body_.parameter_count;
  return id;
}

LocalId Builder::local(TypeId type, std::string name) {
  body_.locals.push_back({type, std::move(name)});
  return LocalId(body_.locals.size() - 1);
}

void Builder::emit(Op op, std::optional<Place> target, std::vector<Operand> operands, uint32_t index) {
  Statement statement = open(op, std::move(operands), index);
  statement.target = std::move(target);
  if (op == Op::Break && reachable_) broken_[index] = true;
  close(std::move(statement), !is_jump(op));
}

LocalId Builder::compute(Op op, TypeId type, std::vector<Operand> operands, uint32_t index) {
  LocalId result = local(type);
  emit(op, place_of(result), std::move(operands), index);
  return result;
}

LocalId Builder::compute(incnsem::Intrinsic intrinsic, TypeId type, std::vector<Operand> operands) {
  return compute(Op::Intrinsic, type, std::move(operands), static_cast<uint32_t>(intrinsic));
}

void Builder::perform(Op op, std::vector<Operand> operands, uint32_t index) {
  emit(op, std::nullopt, std::move(operands), index);
}

void Builder::perform(incnsem::Intrinsic intrinsic, std::vector<Operand> operands) {
  perform(Op::Intrinsic, std::move(operands), static_cast<uint32_t>(intrinsic));
}

void Builder::assign(Place target, Operand value) { emit(Op::Use, std::move(target), {std::move(value)}); }

Statement Builder::open(Op op, std::vector<Operand> operands, uint32_t index) {
  Statement statement{.op = op, .index = index, .operands = std::move(operands), .span = span};
  if (has_label(op)) {
    statement.index = body_.label_count++;
    broken_.resize(body_.label_count);
  }
  for (Operand& operand : statement.operands) {
    if (auto* source = std::get_if<Read>(&operand); source && !source->span.file) source->span = span;
  }
  reset_ownership(statement);
  return statement;
}

void Builder::close(Statement statement, bool ends) {
  if (!reachable_) return;
  reachable_ = ends || (has_label(statement.op) && broken_[statement.index]);
  block_->push_back(std::move(statement));
}

}  // namespace incan::ir
