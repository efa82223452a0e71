#include "compiler/optimize/facts.hpp"

#include <algorithm>
#include <iterator>

namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::Op;

bool is_positive_constant(const ir::Operand& operand) {
  const auto* constant = std::get_if<ir::Constant>(&operand);
  if (!constant) return false;
  const auto* integer = std::get_if<Int128>(&constant->value);
  return integer ? *integer > 0 : std::get<double>(constant->value) > 0;
}

/// Reading a static fails while it is lent.
bool reads_static(const ir::Program& program, const ir::Statement& statement) {
  bool found = false;
  ir::for_each_read(statement, [&](const ir::Read& read) {
    found |= read.place.global && !program.statics[read.place.global].constant;
  });
  return found;
}

}  // namespace

std::vector<Usage> count_usage(const ir::Body& body) {
  std::vector<Usage> usage(body.locals.size());
  for (size_t i = 0; i < body.parameter_count; ++i) usage[i].writes = 1;
  for_each_written(body.statements, [&](ir::LocalId local) { ++usage[local.index].writes; });
  ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
    for_each_use(statement, [&](ir::LocalId local) { ++usage[local.index].uses; });
  });
  return usage;
}

size_t size_of(const ir::Block& block) {
  size_t size = 0;
  ir::for_each_statement(block, [&](const ir::Statement&) { ++size; });
  return size;
}

bool is_pure(const ir::Program& program, const ir::Body& body, const ir::Statement& statement) {
  ir::LocalId target = defined_by(statement);
  if (!target || is_lent_parameter(body, target) || reads_can_fail(statement)) return false;
  if (reads_static(program, statement)) return false;
  TypeKind kind = program.types[body[target].type].kind;
  bool must_be_finite = kind == TypeKind::F32 || kind == TypeKind::F64;
  switch (statement.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Negate: return kind == TypeKind::Float;
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Modulo: return !must_be_finite && is_positive_constant(statement.operands[1]);
    case Op::Power:
    case Op::ShiftLeft:
    case Op::ShiftRight: return false;
    case Op::Cast: return !must_be_finite;
    case Op::Intrinsic:
      return incnsem::effect_of(static_cast<incnsem::Intrinsic>(statement.index)) == incnsem::IntrinsicEffect::Pure &&
             std::ranges::none_of(statement.operands, ir::is_lent);
    default: return statement.op <= Op::Length;
  }
}

bool reads_can_fail(const ir::Statement& statement) {
  bool found = false;
  // A global that a branch tests may be a static that is lent.
  ir::for_each_read(statement, [&](const ir::Read& read) {
    found |= ir::can_fail(read.place) || (read.place.global && !statement.blocks.empty());
  });
  return found;
}

bool has_only_fields(const ir::Place& place) {
  return std::ranges::all_of(place.path, [](const ir::Step& step) { return step.kind == ir::Step::Kind::Field; });
}

ir::LocalId add_local(ir::Body& body, ir::TypeId type, std::string name) {
  body.locals.push_back({type, std::move(name)});
  return ir::LocalId(body.locals.size() - 1);
}

ir::Statement make(const ir::Statement& origin, Op op, uint32_t index) {
  return {.op = op, .index = index, .span = origin.span, .inlined = origin.inlined};
}

ir::Statement make_copy(const ir::Statement& origin, ir::LocalId target, ir::Operand value) {
  ir::Statement copy = make(origin, Op::Use);
  copy.target = ir::place_of(target);
  copy.operands.push_back(std::move(value));
  return copy;
}

ir::Statement make_block(const ir::Statement& origin, uint32_t label, ir::Block inside) {
  ir::Statement block = make(origin, Op::Block, label);
  block.blocks.push_back(std::move(inside));
  return block;
}

void append(ir::Block& block, ir::Block more) {
  block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace incan::optimize
