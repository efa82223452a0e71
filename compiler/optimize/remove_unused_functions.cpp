#include <algorithm>

#include "compiler/ir/walk.hpp"
#include "compiler/optimize/dependencies.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {

void remove_unused_functions(ir::Program& program) {
  std::vector<ir::FunctionId> used = dependencies_first(program);
  std::ranges::sort(used);
  auto old_functions = std::exchange(program.functions, {});
  std::vector<ir::FunctionId> function_ids(old_functions.size());
  for (ir::FunctionId id : used) function_ids[id.index] = program.functions.add(std::move(old_functions[id]));

  std::vector<ir::StaticId> static_ids;
  for (ir::Static& global : std::exchange(program.statics, {})) {
    if (!global.imported) global.initializer = function_ids[global.initializer.index];
    static_ids.push_back(global.imported || global.initializer ? program.statics.add(std::move(global))
                                                               : ir::StaticId());
  }
  for (ir::StaticId& global : program.initialization) global = static_ids[global.index];
  std::erase(program.initialization, ir::StaticId());
  const auto renumber = [&](ir::Entry& entry) {
    for (ir::FunctionId* function : {&entry.main, &entry.describe, &entry.describe_error}) {
      if (*function) *function = function_ids[function->index];
    }
  };
  renumber(program.entry);
  for (ir::Export& offer : program.exports) renumber(offer.entry);

  for (ir::Function& function : program.functions) {
    ir::for_each_statement(function.body.statements, [&](ir::Statement& statement) {
      if (ir::names_function(statement.op)) statement.index = function_ids[statement.index].index;
      ir::for_each_place(statement, [&](ir::Place& place) {
        if (place.global) place.global = static_ids[place.global.index];
      });
    });
  }
}

}  // namespace incan::optimize
