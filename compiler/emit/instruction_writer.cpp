#include "compiler/emit/instruction_writer.hpp"

#include <algorithm>

#include "compiler/emit/operands.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::emit {
namespace {

using incnsem::Mode;
using incnsem::Opcode;
using incnsem::Operand;
using incnsem::Place;
using incnsem::Register;
using ir::Op;
using ir::Ownership;
using ir::Passing;

incnsem::Step::Kind translate(ir::Step::Kind kind) {
  switch (kind) {
    case ir::Step::Kind::Payload: return incnsem::Step::Kind::Payload;
    case ir::Step::Kind::Element: return incnsem::Step::Kind::Element;
    case ir::Step::Kind::Key: return incnsem::Step::Kind::Key;
    case ir::Step::Kind::Value: return incnsem::Step::Kind::Value;
    default: return incnsem::Step::Kind::Field;
  }
}

Place translate(const ir::Place& place) {
  Place result{Register(place.local.index), incnsem::StaticId(place.global.index)};
  for (const ir::Step& step : place.path) {
    result.path.push_back({translate(step.kind), step.index, step.variant, Register(step.position.index)});
  }
  return result;
}

Mode translate(Ownership ownership) {
  switch (ownership) {
    case Ownership::Move: return Mode::Move;
    case Ownership::Borrow: return Mode::Borrow;
    case Ownership::MutBorrow: return Mode::Lend;
    default: return Mode::Copy;
  }
}

}  // namespace

InstructionWriter::InstructionWriter(const ir::Program& program, const ir::Body& body, const Liveness& liveness,
                                     ModuleTables& tables, incnsem::Function& function, Assembler& code)
    : program_(program),
      body_(body),
      liveness_(liveness),
      tables_(tables),
      function_(function),
      code_(code),
      location_(tables.location(body.span)) {
  for (uint32_t i = 0; i < body.parameter_count; ++i) note_written({Register(i)});
}

void InstructionWriter::start(const ir::Statement& statement) {
  location_ = tables_.location(statement.span);
  inlined_ = incnsem::InlinedId(statement.inlined.index);
}

void InstructionWriter::add(incnsem::Instruction instruction) {
  instruction.location = location_;
  instruction.inlined = inlined_;
  code_.add(std::move(instruction));
}

void InstructionWriter::keep_only(const IndexSet& live) {
  const std::vector<uint32_t> dead = held.without(live);
  for (auto index = dead.rbegin(); index != dead.rend(); ++index) {
    add({.opcode = Opcode::Drop, .operands = {{Mode::Move, {Register(*index)}}}});
  }
  held.intersect(live);
}

IndexSet InstructionWriter::write(const ir::Statement& statement, Opcode opcode, std::vector<Label> jumps) {
  incnsem::Instruction instruction{.opcode = opcode, .operands = operands_of(statement), .jumps = std::move(jumps)};
  if (incnsem::info_of(opcode).index != incnsem::IndexForm::None) instruction.index = statement.index;
  IndexSet held_at_jump = held;

  const bool by_way_of_register = statement.target && !can_write_directly(statement, *statement.target);
  if (by_way_of_register) {
    instruction.target = new_register(ir::type_of(program_, body_, *statement.target));
  } else if (statement.target) {
    instruction.target = translate(*statement.target);
  } else if (const ir::TypeId type = discarded_type(statement); type && tables_.types().is_managed(type)) {
    instruction.target = new_register(type);
  }
  const Place written = instruction.target;
  add(std::move(instruction));
  note_written(written);
  if (by_way_of_register) assign(translate(*statement.target), take(written));
  return held_at_jump;
}

void InstructionWriter::write_return(const ir::Statement& statement) {
  const auto* read = std::get_if<ir::Read>(&statement.operands[0]);
  const bool needs_root = read && read->ownership != Ownership::Move && liveness_.is_owning(read->place.local);
  Operand value = needs_root ? take(save(*read)) : operand(statement.operands[0]);
  keep_only({});
  add({.opcode = Opcode::Return, .operands = {std::move(value)}});
}

Operand InstructionWriter::operand(const ir::Operand& operand) {
  if (const auto* constant = std::get_if<ir::Constant>(&operand)) {
    return {.mode = Mode::Constant, .constant = tables_.constant(*constant)};
  }
  const auto& read = std::get<ir::Read>(operand);
  if (read.ownership == Ownership::Move) held.erase(read.place.local.index);
  return {translate(read.ownership), translate(read.place)};
}

Place InstructionWriter::save(const ir::Operand& source) {
  Place temporary = new_register(ir::type_of(program_, body_, source));
  Operand value = operand(source);
  if (value.mode == Mode::Borrow || value.mode == Mode::Lend) value.mode = Mode::Copy;
  assign(temporary, std::move(value));
  return temporary;
}

Place InstructionWriter::new_register(ir::TypeId type) {
  function_.registers.push_back(type);
  return {Register(function_.registers.size() - 1)};
}

Operand InstructionWriter::take(const Place& temporary) {
  const bool owning = held.contains(temporary.local.index);
  held.erase(temporary.local.index);
  return {owning ? Mode::Move : Mode::Copy, temporary};
}

void InstructionWriter::assign(Place target, Operand value) {
  if (target.is_register() && held.contains(target.local.index)) {
    add({.opcode = Opcode::Drop, .operands = {take(target)}});
  }
  note_written(target);
  add({.opcode = Opcode::Assign, .target = std::move(target), .operands = {std::move(value)}});
}

void InstructionWriter::note_written(const Place& target) {
  if (!target.is_register()) return;
  const uint32_t index = target.local.index;
  if (index < body_.locals.size() ? liveness_.is_owning(ir::LocalId(index))
                                  : tables_.types().is_managed(function_.registers[index])) {
    held.insert(index);
  }
}

std::vector<Operand> InstructionWriter::operands_of(const ir::Statement& statement) {
  std::vector<Operand> operands;
  operands.reserve(statement.operands.size());
  IndexSet dying;
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    const ir::Operand& source = statement.operands[i];
    const auto* read = std::get_if<ir::Read>(&source);
    const Passing passing = passing_of(program_, statement, i);
    if (!read || passing == Passing::Lent) {
      operands.push_back(operand(source));
    } else if (read->ownership == Ownership::MutBorrow) {  // The generator that Next advances.
      operands.push_back({Mode::Borrow, read->place.global ? save(source) : translate(read->place)});
    } else if (passing == Passing::Borrowed && read->ownership == Ownership::Clone) {
      operands.push_back({Mode::Borrow, save(source)});
    } else if (clones_from_dying_local(statement, *read)) {
      dying.insert(read->place.local.index);
      Place saved = save(source);
      const Mode mode = !held.contains(saved.local.index) ? Mode::Copy
                        : passing == Passing::Owned       ? Mode::Move
                                                          : Mode::Borrow;
      operands.push_back({mode, std::move(saved)});
    } else {
      operands.push_back(operand(source));
    }
  }
  if (dying.empty()) return operands;
  for (const Operand& each : operands) {
    dying.erase(each.place.local.index);
    if (each.mode == Mode::Move) held.erase(each.place.local.index);
  }
  for (const uint32_t index : dying.members()) add({.opcode = Opcode::Drop, .operands = {take({Register(index)})}});
  return operands;
}

/// Such a local is dropped before the statement rather than after, so that neither a callee nor a change in place finds
/// its value shared.
bool InstructionWriter::clones_from_dying_local(const ir::Statement& statement, const ir::Read& read) const {
  if (!liveness_.is_owning(read.place.local)) return false;
  const bool hands_over =
      (statement.op == Op::Call || statement.op == Op::CallValue) && read.ownership == Ownership::Clone;
  // Only calls lend, and a literal may have very many operands.
  const bool changes_in_place = (statement.target && !statement.target->path.empty()) ||
                                (statement.op >= Op::Call && std::ranges::any_of(statement.operands, ir::is_lent));
  if (!hands_over && (!changes_in_place || read.place.path.empty())) return false;
  if (statement.target && statement.target->local == read.place.local) return statement.target->is_local();
  return !liveness_.after(statement).contains(read.place.local.index);
}

bool InstructionWriter::can_write_directly(const ir::Statement& statement, const ir::Place& target) const {
  if (!target.is_local()) return statement.op == Op::Use;
  if (held.contains(target.local.index)) return false;
  return statement.op == Op::Use || target.local.index >= body_.parameter_count ||
         body_[target.local].passing == Passing::Owned;
}

/// The type of the result of a statement that has no target, if it has a result.
ir::TypeId InstructionWriter::discarded_type(const ir::Statement& statement) {
  if (statement.op == Op::Call) return program_.functions[ir::FunctionId(statement.index)].body.result;
  if (statement.op == Op::CallValue) {
    return program_.types[ir::type_of(program_, body_, statement.operands[0])].arguments.back();
  }
  if (statement.op != Op::Intrinsic) return {};
  std::vector<ir::TypeId> arguments;
  arguments.reserve(statement.operands.size());
  for (const ir::Operand& each : statement.operands) arguments.push_back(ir::type_of(program_, body_, each));
  const auto result = incnsem::result_of(tables_.types(), static_cast<incnsem::Intrinsic>(statement.index), arguments);
  return result ? tables_.types().intern(*result) : ir::TypeId();
}

}  // namespace incan::emit
