#include <algorithm>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {
namespace {

bool is_dead(const ir::Program& program, const ir::Body& body, const std::vector<Usage>& usage,
             const ir::Statement& statement) {
  if (statement.op == ir::Op::If || statement.op == ir::Op::Switch) {
    return !statement.blocks.empty() && std::ranges::all_of(statement.blocks, &ir::Block::empty) &&
           !reads_can_fail(statement);
  }
  ir::LocalId target = defined_by(statement);
  if (!target) return false;
  if (statement.op == ir::Op::Use && ir::local_of(statement.operands[0]) == target) return true;
  return usage[target.index].uses == 0 && is_pure(program, body, statement);
}

/// Backwards, so that a chain of dead statements goes in one sweep.
void sweep(const ir::Program& program, const ir::Body& body, std::vector<Usage>& usage, ir::Block& block) {
  auto kept = block.rbegin();
  for (auto statement = block.rbegin(); statement != block.rend(); ++statement) {
    for (ir::Block& nested : statement->blocks) sweep(program, body, usage, nested);
    if (is_dead(program, body, usage, *statement)) {
      for_each_use(*statement, [&](ir::LocalId local) { --usage[local.index].uses; });
      continue;
    }
    if (kept != statement) *kept = std::move(*statement);
    ++kept;
  }
  block.erase(block.begin(), kept.base());
}

}  // namespace

void remove_dead_code(const ir::Program& program, ir::Body& body) {
  std::vector<Usage> usage = count_usage(body);
  sweep(program, body, usage, body.statements);
}

void remove_unused_locals(ir::Body& body) {
  std::vector<Usage> usage = count_usage(body);
  std::vector<ir::LocalId> renumbered(usage.size());
  std::vector<ir::Local> locals = std::exchange(body.locals, {});
  for (size_t i = 0; i < locals.size(); ++i) {
    if (usage[i].writes == 0) continue;
    renumbered[i] = ir::LocalId(body.locals.size());
    body.locals.push_back(std::move(locals[i]));
  }
  ir::for_each_statement(body.statements, [&](ir::Statement& statement) {
    ir::for_each_local(statement, [&](ir::LocalId& local) { local = renumbered[local.index]; });
  });
}

}  // namespace incan::optimize
