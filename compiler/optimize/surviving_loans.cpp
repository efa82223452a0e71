#include "compiler/optimize/surviving_loans.hpp"

#include "compiler/optimize/facts.hpp"

namespace incan::optimize {

std::vector<bool> find_surviving_loans(const ir::Program& program, const Releases& releases) {
  // One more node stands for whatever a call of a value, or another package, may run.
  const uint32_t unknown = program.functions.size();
  std::vector<std::vector<uint32_t>> passes_on(unknown + 1);
  std::vector<uint32_t> pending;
  for (const ir::Export& offer : program.exports) pending.insert(pending.end(), {offer.entry.main.index, unknown});
  for (uint32_t id = 0; id < unknown; ++id) {
    const ir::Function& function = program.functions[ir::FunctionId(id)];
    if (function.imported) pending.push_back(unknown);
    ir::for_each_statement(function.body.statements, [&](const ir::Statement& statement) {
      if (statement.op == ir::Op::MakeClosure) return passes_on[unknown].push_back(statement.index);
      if (!ir::names_function(statement.op) && statement.op != ir::Op::CallValue) return;
      const uint32_t callee = statement.op == ir::Op::CallValue ? unknown : statement.index;
      ir::for_each_read(statement, [&](const ir::Read& read) {
        if (read.ownership != ir::Ownership::MutBorrow) return;
        const ir::LocalId root = read.place.local;
        if (!root || statement.op == ir::Op::CallCatching || releases.matters(function.body, root)) {
          pending.push_back(callee);
        } else if (is_lent_parameter(function.body, root)) {
          passes_on[id].push_back(callee);
        }
      });
    });
  }
  std::vector<bool> survives(unknown + 1);
  while (!pending.empty()) {
    const uint32_t id = pending.back();
    pending.pop_back();
    if (!survives[id]) pending.insert(pending.end(), passes_on[id].begin(), passes_on[id].end());
    survives[id] = true;
  }
  return survives;
}

}  // namespace incan::optimize
