#include "compiler/optimize/splice.hpp"

#include "compiler/optimize/facts.hpp"

namespace incan::optimize {

std::vector<ir::Place> bind_arguments(ir::Body& caller, const ir::Body& callee, const ir::Statement& call,
                                      ir::Block& before) {
  auto copy = [&](ir::TypeId type, const std::string& name, const ir::Operand& value) {
    ir::LocalId local = add_local(caller, type, name);
    before.push_back(make_copy(call, local, value));
    return local;
  };
  std::vector<ir::Place> arguments;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    if (!ir::is_lent(call.operands[i])) {
      arguments.push_back(ir::place_of(copy(callee.locals[i].type, callee.locals[i].name, call.operands[i])));
      continue;
    }
    arguments.push_back(std::get<ir::Read>(call.operands[i]).place);
    for (ir::Step& step : arguments.back().path) {
      if (step.position) step.position = copy(ir::kIntType, {}, ir::read(step.position, call.span));
    }
  }
  return arguments;
}

ir::Block copy_statements(ir::Body& caller, const ir::Body& callee, std::span<const ir::Place> arguments,
                          const ir::Statement& site) {
  std::vector<ir::Place> places(arguments.begin(), arguments.end());
  for (size_t i = places.size(); i < callee.locals.size(); ++i) {
    places.push_back(ir::place_of(add_local(caller, callee.locals[i].type, callee.locals[i].name)));
  }

  ir::InlinedId frame(caller.inlined.size());
  auto reparent = [&](ir::InlinedId id) { return id ? ir::InlinedId(frame.index + 1 + id.index) : frame; };
  caller.inlined.push_back({.name = callee.name, .hidden = callee.hidden, .call = site.span, .parent = site.inlined});
  for (ir::InlinedCall nested : callee.inlined) {
    nested.parent = reparent(nested.parent);
    caller.inlined.push_back(std::move(nested));
  }

  uint32_t first_label = std::exchange(caller.label_count, caller.label_count + callee.label_count);
  ir::Block statements = callee.statements;
  ir::for_each_statement(statements, [&](ir::Statement& statement) {
    statement.inlined = reparent(statement.inlined);
    if (ir::has_label(statement.op) || statement.op == ir::Op::Break || statement.op == ir::Op::Continue) {
      statement.index += first_label;
    }
    ir::for_each_place(statement, [&](ir::Place& place) {
      for (ir::Step& step : place.path) {
        if (step.position) step.position = places[step.position.index].local;
      }
      if (!place.local) return;
      const ir::Place& root = places[place.local.index];
      place.local = root.local;
      place.global = root.global;
      place.path.insert(place.path.begin(), root.path.begin(), root.path.end());
    });
  });
  return statements;
}

}  // namespace incan::optimize
