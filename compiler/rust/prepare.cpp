#include "compiler/rust/prepare.hpp"

#include <algorithm>

#include "compiler/emit/ownership.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::rust {
namespace {

using ir::Op;

/// Whether another operand is lent that this read needs, to find its place.
bool needs_lent_position(const ir::Statement& statement, const ir::Read& read) {
  return std::ranges::any_of(statement.operands, [&](const ir::Operand& other) {
    const ir::LocalId lent = ir::is_lent(other) ? ir::local_of(other) : ir::LocalId();
    return lent && std::ranges::find(read.place.path, lent, &ir::Step::position) != read.place.path.end();
  });
}

bool must_copy_first(const ir::Program& program, const ir::Statement& statement, const ir::Read& read) {
  if (read.ownership == ir::Ownership::MutBorrow && statement.op != Op::Next) return false;
  if (!read.place.global || program.statics[read.place.global].constant) return needs_lent_position(statement, read);
  return statement.op != Op::Use || !statement.target || statement.target->global;
}

void separate(const ir::Program& program, ir::Body& body, ir::Block& block) {
  ir::Block rewritten;
  for (ir::Statement& statement : block) {
    for (ir::Block& nested : statement.blocks) separate(program, body, nested);
    for (ir::Operand& operand : statement.operands) {
      const auto* read = std::get_if<ir::Read>(&operand);
      if (!read || !must_copy_first(program, statement, *read)) continue;
      const ir::LocalId copy(body.locals.size());
      body.locals.push_back({ir::type_of(program, body, operand)});
      rewritten.push_back({.target = ir::place_of(copy), .operands = {ir::read(read->place)}, .span = statement.span});
      operand = ir::read(copy);
    }
    rewritten.push_back(std::move(statement));
  }
  block = std::move(rewritten);
}

}  // namespace

void separate_statics(ir::Program& program) {
  for (ir::Function& function : program.functions) separate(program, function.body, function.body.statements);
  emit::infer_ownership(program);
}

}  // namespace incan::rust
