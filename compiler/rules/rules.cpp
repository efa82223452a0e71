#include "compiler/rules/rules.hpp"

#include <algorithm>

#include "compiler/rules/changes.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/writes.hpp"

namespace incan::rules {

using namespace sem;

namespace {

void mark_locals(const BodyMap& map) {
  for (const Write& write : writes_of(map)) {
    if (const ExprId target = rebound_by(map, write)) {
      if (const LocalId local = map.local_of(target)) map.body.locals[local].reassigned = true;
      continue;
    }
    // A user's loop or pattern variable may be an argument only where the call leaves it unchanged.
    if (write.kind == WriteKind::Argument && !is_standard(map.program, map.function)) continue;
    for (LocalId local : locals_behind(map, write.place)) {
      Local& changed = map.body.locals[local];
      if (changed.kind == LocalKind::LoopVariable || changed.kind == LocalKind::PatternVariable) changed.is_view = true;
    }
  }
}

/// A generator outlives its call, so it works on a copy, and the caller would not see the change.
void refuse_lost_changes(const BodyMap& map, Diagnostics& diagnostics) {
  for (const Write& write : writes_of(map)) {
    for (const LocalId id : locals_behind(map, write.place)) {
      const Local& local = map.body.locals[id];
      const bool is_parameter = std::ranges::find(map.body.parameters, id) != map.body.parameters.end();
      if (!is_parameter || !local.marked || write.kind == WriteKind::Argument ||
          map.program.types.kind(local.type) == TypeKind::Generator)
        continue;
      diagnostics
          .report(Code::Unsupported, map[write.place].span,
                  "changing a `mut` parameter inside a generator is not supported by this toolchain")
          .relate(local.span, "the caller would not see the change")
          .hint("take the parameter without `mut`, and change a copy of it");
      return;
    }
  }
}

}  // namespace

void check_body(Program& program, FunctionId function, Diagnostics& diagnostics) {
  if (!program.functions[function].body) return;
  const BodyMap map(program, function);
  mark_locals(map);
  if (is_standard(program, map.function)) return;
  if (map.function.is_generator) refuse_lost_changes(map, diagnostics);
  check_mutation(map, diagnostics);
  check_holding(map, diagnostics);
  check_consumption(map, diagnostics);
  check_tasks(map, diagnostics);
  check_exhaustiveness(map, diagnostics);
  check_reachability(map, diagnostics);
}

void check_program(Library& library, Diagnostics& diagnostics) {
  Program& program = library.program();
  for (size_t i = 0; i < program.decls.size(); ++i) {
    if (!program.is_own(program.decls[DeclId(i)].module)) continue;
    check_awaitable_adoption(program, DeclId(i), diagnostics);
    check_conformance(program, DeclId(i), diagnostics);
    check_derives(program, DeclId(i), diagnostics);
  }
  check_declarations(program, diagnostics);

  Bodies bodies;
  bodies.reserve(program.functions.size());
  for (size_t i = 0; i < program.functions.size(); ++i) {
    const Function& function = program.functions[FunctionId(i)];
    if (function.body && !is_standard(program, function)) bodies.emplace_back(program, FunctionId(i));
  }
  check_well_formed_types(program, bodies, diagnostics);
  check_inferred_bounds(bodies, diagnostics);
  const Changes changes(bodies);
  check_marked_arguments(bodies, changes, diagnostics);
  check_captures(bodies, diagnostics);
  check_initialization(program, bodies, diagnostics);
  separate_marked_arguments(bodies, changes, diagnostics);
}

}  // namespace incan::rules
