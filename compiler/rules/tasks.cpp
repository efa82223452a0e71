#include <fmt/core.h>

#include "compiler/checked/handles.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::rules {

using namespace sem;

namespace {

void check_suspension(const BodyMap& map, ExprId id, Diagnostics& diagnostics) {
  const std::string_view word = map[id].kind == ExprKind::Await ? "await" : "race for";
  for (ExprId outer = map.parent(id); outer; outer = map.parent(outer)) {
    const ExprKind kind = map[outer].kind;
    if (kind != ExprKind::Closure && kind != ExprKind::LazyBlock && kind != ExprKind::Catch) continue;
    const std::string_view where = kind == ExprKind::Closure     ? "a closure"
                                   : kind == ExprKind::LazyBlock ? "a generator expression"
                                                                 : "`assert ... raises`";
    diagnostics.report(Code::Type, map[id].span, fmt::format("`{}` cannot be used inside {}", word, where))
        .hint(kind == ExprKind::Catch ? "spawn the task, and test the result of awaiting its handle"
                                      : "await the value first, and keep it in a variable");
    return;
  }
  if (map.function.awaited) return;
  const bool is_declared = map.function.kind != FunctionKind::Generated;
  diagnostics.report(Code::Type, map[id].span, fmt::format("`{}` is allowed only in an async function", word))
      .hint(is_declared ? fmt::format("declare it as `async def {}`", map.function.name) : "");
}

/// A task holds its `mut` arguments until it ends, so nothing else may reach them meanwhile.
void check_lending(const BodyMap& map, ExprId call, Diagnostics& diagnostics) {
  const Function& callee = map.program.functions[map.callee_of(call).function];
  if (!map.parent(call) || map[map.parent(call)].kind != ExprKind::Await) {
    diagnostics
        .report(Code::Type, map[call].span,
                fmt::format("`{}` has a `mut` parameter, so its call must be awaited directly", callee.name))
        .hint("to share a value with another task, put it in a `Mutex`");
    return;
  }
  for (size_t i = 0; i < callee.parameters.size(); ++i) {
    const ExprId root = map.path_of(map[call].operands[i]).root;
    const LocalId local = map.local_of(root);
    const bool is_global = map[root].kind == ExprKind::Global || (local && map.body.locals[local].alias_of);
    if (is_global && callee.parameters[i].marked && callee.parameters[i].name == "self") {
      diagnostics
          .report(Code::MarkedArgument, map[root].span,
                  fmt::format("async method `{}` cannot change a static, which other tasks could reach", callee.name))
          .hint("keep the value in a `Mutex`, or in a `mut` variable");
    }
  }
}

void check_lending_value(const BodyMap& map, ExprId call, Diagnostics& diagnostics) {
  const std::vector<bool>& marked = map.program.types[map[map[call].operands[0]].type].marked;
  if (!is_future(map.program, map[call].type) || std::count(marked.begin(), marked.end(), true) == 0) return;
  diagnostics.report(Code::Type, map[call].span, "an async function with a `mut` parameter must be called by its name");
}

void check_standard_call(const BodyMap& map, ExprId call, Diagnostics& diagnostics) {
  Program& program = map.program;
  const Function& callee = program.functions[map.callee_of(call).function];
  if (is_from_core(program, callee, "dict") && callee.name == "get") {
    const TypeId value = map.callee_of(call).type_arguments.back();
    if (has_error(program, value) || supports(program, value, Derive::Clone)) return;
    diagnostics
        .report(Code::UncopyableLookup, map[call].span,
                fmt::format("`get` would copy a `{}`, which can only be moved", program.display(value)))
        .hint("test for the key with `in`, or keep such values in a list and take them out with a loop");
  }
  if (!program.modules[callee.module].path.starts_with("std::async") || callee.owner) return;
  for (const ExprId argument : map[call].operands) {
    if (!is_future(program, map[argument].type) || !map.is_place(argument)) continue;
    diagnostics
        .report(Code::NotATask, map[argument].span,
                fmt::format("`{}` takes a call of an async function, not a stored one", callee.name))
        .hint("write the call in place of the variable");
  }
}

}  // namespace

void check_tasks(const BodyMap& map, Diagnostics& diagnostics) {
  for (const ExprId id : map.nodes()) {
    switch (map[id].kind) {
      case ExprKind::Await:
      case ExprKind::Race: check_suspension(map, id, diagnostics); break;
      case ExprKind::CallValue: check_lending_value(map, id, diagnostics); break;
      case ExprKind::Call:
        if (lends_to_task(map.program, map.body, map[id])) check_lending(map, id, diagnostics);
        if (is_standard(map.program, map.program.functions[map.callee_of(id).function])) {
          check_standard_call(map, id, diagnostics);
        }
        break;
      default: break;
    }
  }
}

void check_awaitable_adoption(Program& program, DeclId decl, Diagnostics& diagnostics) {
  for (const Adoption& adoption : program.decls[decl].adoptions) {
    if (!is_standard_type(program, adoption.trait, kTasksModule, "Awaitable")) continue;
    diagnostics
        .report(Code::Type, adoption.span, fmt::format("`{}` cannot adopt `Awaitable`", program.decls[decl].name))
        .hint("give it an `async def` method, and await a call of that");
  }
}

}  // namespace incan::rules
