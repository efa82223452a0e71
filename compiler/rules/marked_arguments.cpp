#include <fmt/core.h>

#include "compiler/rules/changes.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"
#include "compiler/rules/writes.hpp"

namespace incan::rules {

using namespace sem;

namespace {

struct Objection {
  std::string argument;
  std::string hint;
  std::optional<Span> declared;
};

/// Why the caller cannot have the argument changed, if it cannot.
std::optional<Objection> objection_to(const BodyMap& map, ExprId argument) {
  constexpr const char* kUseCopy = "copy it into a `mut` variable, pass that, and store the result back";
  if (const Function* getter = getter_behind(map, argument)) {
    return Objection{fmt::format("the copy that `{}` gives", getter->name), kUseCopy};
  }
  if (!map.is_place(argument)) return {};
  const Path path = map.path_of(argument);
  const std::string_view part = map[argument].kind == ExprKind::Field ? "a field of " : "";
  if (map[path.root].kind == ExprKind::Global) {
    const Global& global = map.program.globals[GlobalId(map[path.root].index)];
    const bool is_static = global.kind == GlobalKind::Static;
    return Objection{fmt::format("{}{} `{}`", part, is_static ? "static" : "const", global.name),
                     is_static ? kUseCopy : "pass a `mut` variable that holds a copy of it"};
  }
  const Local& local = map.body.locals[map.local_of(path.root)];
  if (local.kind == LocalKind::Temporary || has_error(map.program, local.type)) return {};
  if (path.through_item) return Objection{fmt::format("an item of `{}`", local.name), kUseCopy};
  if (map.is_captured(path.root)) {
    return Objection{fmt::format("{}captured variable `{}`", part, local.name),
                     "a closure cannot change the variables around it; make the call outside the closure", local.span};
  }
  if (local.kind == LocalKind::LoopVariable || local.kind == LocalKind::PatternVariable) {
    const std::string_view kind = local.kind == LocalKind::LoopVariable ? "loop" : "pattern";
    return Objection{fmt::format("{}{} variable `{}`", part, kind, local.name), kUseCopy, local.span};
  }
  if (local.is_mut) return {};
  return Objection{fmt::format("{}immutable `{}`", part, local.name), fmt::format("declare it as `mut {}`", local.name),
                   local.span};
}

void check_argument(const BodyMap& map, const Write& write, const Changes& changes, Diagnostics& diagnostics) {
  const std::optional<Objection> objection = objection_to(map, write.place);
  if (!objection) return;
  const std::optional<Slot> slot = slot_of(map, write);
  const std::optional<Span> change = slot ? changes.find(*slot) : std::nullopt;
  // Any use advances a generator, and no copy can stand in for it.
  const bool is_generator = map.program.types.kind(map[write.place].type) == TypeKind::Generator;
  if (slot && !change && !is_generator) return;

  std::string receiver = "a `mut` parameter that the call may change";
  if (slot) {
    const Function& callee = map.program.functions[slot->first];
    receiver =
        fmt::format("`mut` parameter `{}`, which `{}` changes", callee.parameters[slot->second].name, callee.name);
  }
  Diagnostic& diagnostic = diagnostics.report(Code::MarkedArgument, map[write.place].span,
                                              fmt::format("cannot pass {} to {}", objection->argument, receiver));
  if (objection->declared) diagnostic.relate(*objection->declared, "declared here");
  if (change) diagnostic.relate(*change, "the parameter is changed here");
  diagnostic.hint(objection->hint);
}

}  // namespace

void check_marked_arguments(const Bodies& bodies, const Changes& changes, Diagnostics& diagnostics) {
  for (const BodyMap& map : bodies) {
    for (const Write& write : writes_of(map)) {
      if (write.kind == WriteKind::Argument && !map[write.site].implicit) {
        check_argument(map, write, changes, diagnostics);
      }
    }
  }
}

}  // namespace incan::rules
