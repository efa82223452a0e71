#include <map>
#include <set>

#include "compiler/ir/walk.hpp"
#include "compiler/optimize/passes.hpp"
#include "incnsem/provider_operation.hpp"

namespace incan::optimize {
namespace {

using Operations = std::map<ir::FunctionId, ir::Constant>;

/// The functions that an embedder's hosts perform, each with its descriptor.
Operations hosted_operations(const ir::Program& program) {
  Operations operations;
  for (size_t index = 0; index < program.functions.size(); ++index) {
    for (const ir::Statement& statement : program.functions[ir::FunctionId(index)].body.statements) {
      if (statement.op != ir::Op::Intrinsic ||
          statement.index != static_cast<uint32_t>(incnsem::Intrinsic::ProviderCall))
        continue;
      const auto* descriptor = std::get_if<ir::Constant>(&statement.operands[0]);
      const auto operation =
          descriptor ? incnsem::parse_descriptor(std::get<std::string>(descriptor->value)) : std::nullopt;
      if (operation && !operation->is_builtin()) operations.emplace(ir::FunctionId(index), *descriptor);
    }
  }
  return operations;
}

/// One for each operation that `root` reaches, at the first call that is found.
ir::Block requirements_of(const ir::Program& program, const Operations& operations, ir::FunctionId root) {
  ir::Block requirements;
  std::vector reached{root};
  std::set seen{root};
  for (size_t next = 0; next < reached.size(); ++next) {
    ir::for_each_statement(program.functions[reached[next]].body.statements, [&](const ir::Statement& statement) {
      const ir::FunctionId callee(statement.index);
      if (!ir::names_function(statement.op) || !seen.insert(callee).second) return;
      reached.push_back(callee);
      if (!operations.contains(callee)) return;
      ir::Statement& requirement = requirements.emplace_back();
      requirement.op = ir::Op::Intrinsic;
      requirement.index = static_cast<uint32_t>(incnsem::Intrinsic::ProviderRequire);
      requirement.operands.emplace_back(operations.at(callee));
      requirement.span = statement.span;
    });
  }
  return requirements;
}

}  // namespace

void keep_required_hosts(ir::Program& program) {
  const Operations operations = hosted_operations(program);
  if (operations.empty()) return;
  std::set roots{program.entry.main};
  for (const ir::Export& exported : program.exports) roots.insert(exported.entry.main);
  for (const ir::Static& global : program.statics) roots.insert(global.initializer);
  for (const ir::FunctionId root : roots) {
    if (!root) continue;
    const ir::Block requirements = requirements_of(program, operations, root);
    ir::Block& statements = program.functions[root].body.statements;
    statements.insert(statements.begin(), requirements.begin(), requirements.end());
  }
}

}  // namespace incan::optimize
