#include "compiler/optimize/dependencies.hpp"

#include "compiler/ir/walk.hpp"
#include "compiler/optimize/passes.hpp"

namespace incan::optimize {

std::vector<ir::FunctionId> dependencies_first(const ir::Program& program) {
  struct Task {
    ir::FunctionId function;
    bool dependencies_done = false;
  };
  std::vector<Task> stack = {{program.entry.describe_error}, {program.entry.describe}, {program.entry.main}};
  for (ir::StaticId global : program.initialization) {
    if (!literal_of(program, global)) stack.push_back({program.statics[global].initializer});
  }
  for (const ir::Static& global : program.statics) {
    if (global.exported) stack.push_back({global.initializer});
  }
  for (const ir::Export& offer : program.exports) {
    stack.insert(stack.end(), {{offer.entry.describe_error}, {offer.entry.describe}, {offer.entry.main}});
  }
  std::vector<bool> seen(program.functions.size());
  std::vector<ir::FunctionId> order;
  while (!stack.empty()) {
    Task task = stack.back();
    stack.pop_back();
    if (task.dependencies_done) order.push_back(task.function);
    if (!task.function || seen[task.function.index]) continue;
    seen[task.function.index] = true;
    stack.push_back({task.function, true});
    ir::for_each_statement(program.functions[task.function].body.statements, [&](const ir::Statement& statement) {
      if (ir::names_function(statement.op)) stack.push_back({ir::FunctionId(statement.index)});
      ir::for_each_place(statement, [&](const ir::Place& place) {
        if (place.global) stack.push_back({program.statics[place.global].initializer});
      });
    });
  }
  return order;
}

}  // namespace incan::optimize
