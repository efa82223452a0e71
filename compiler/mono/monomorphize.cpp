#include "compiler/mono/monomorphize.hpp"

#include <fmt/format.h>

#include <set>

#include "compiler/ir/validator.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/mono/malformed.hpp"
#include "compiler/mono/worklist.hpp"

namespace incan::mono {
namespace {

/// Puts the statics that the checker did not order, which are the consts, before the others: each after those it reads.
class InitializationOrder {
 public:
  InitializationOrder(const ir::Program& program, const std::vector<ir::StaticId>& declared)
      : program_(program), placed_(program.statics.size()), searched_(program.functions.size()) {
    for (const ir::StaticId id : declared) placed_[id.index] = true;
    for (size_t index = 0; index < placed_.size(); ++index) place(ir::StaticId(index));
    order_.insert(order_.end(), declared.begin(), declared.end());
  }

  std::vector<ir::StaticId> take() { return std::move(order_); }

 private:
  void place(ir::StaticId id) {
    if (placed_[id.index] || program_.statics[id].imported) return;
    placed_[id.index] = true;
    search(program_.statics[id].initializer);
    order_.push_back(id);
  }

  void search(ir::FunctionId function) {
    if (searched_[function.index]) return;
    searched_[function.index] = true;
    // Followed after the walk, so that the depth of a chain and that of its bodies do not multiply on the stack.
    std::vector<ir::FunctionId> called;
    std::vector<ir::StaticId> read;
    ir::for_each_statement(program_.functions[function].body.statements, [&](const ir::Statement& statement) {
      if (ir::names_function(statement.op)) called.emplace_back(statement.index);
      ir::for_each_place(statement, [&](const ir::Place& place) {
        if (place.global) read.push_back(place.global);
      });
    });
    for (const ir::StaticId id : read) place(id);
    for (const ir::FunctionId id : called) search(id);
  }

  const ir::Program& program_;
  std::vector<bool> placed_;
  std::vector<bool> searched_;
  std::vector<ir::StaticId> order_;
};

ir::Entry request_entry(sem::Library& library, Worklist& worklist, Roots::Function root) {
  sem::Program& program = library.program();
  const sem::Function& function = program.functions[root.function];
  const Origin origin = Origin::at(function.span);
  ir::Entry entry{.main = worklist.request({root.function}, origin)};
  if (!root.is_described) return entry;
  const TypeId result = worklist.types().revealed(function.result);
  entry.result_type = program.display(result);
  entry.describe = worklist.request({library.function("core.operations", "describe"), {result}}, origin);
  if (program.types.kind(result) == sem::TypeKind::Result) {
    entry.describe_error =
        worklist.request({library.function("core.result", "error_text"), program.types[result].arguments}, origin);
  }
  return entry;
}

Instances reached_by(sem::Library& library, Worklist& worklist, const Roots& roots) {
  const sem::Program& program = library.program();
  for (const sem::GlobalId global : roots.globals) worklist.request(global);
  Instances instances;
  for (const Roots::Function root : roots.functions)
    instances.entries.push_back(request_entry(library, worklist, root));
  const bool starts = program.main && program.functions[program.main].type_params.empty();
  ir::Entry entry = starts ? request_entry(library, worklist, {program.main, true}) : ir::Entry();
  worklist.drain();
  instances.program = worklist.take_program();
  instances.program.entry = std::move(entry);
  instances.functions = worklist.origins();
  instances.functions.resize(instances.program.functions.size());
  instances.globals = worklist.static_origins();
  for (size_t index = 0; index < instances.globals.size(); ++index) {
    // A traceback shows the user's initialisers, unlike other functions that the checker made.
    const ir::FunctionId initializer = instances.program.statics[ir::StaticId(index)].initializer;
    if (initializer && program.is_own(program.globals[instances.globals[index]].module))
      instances.program.functions[initializer].body.hidden = false;
  }
  const std::set<sem::GlobalId> present(instances.globals.begin(), instances.globals.end());
  for (const sem::GlobalId global : program.initialization) {
    if (present.contains(global)) instances.program.initialization.push_back(worklist.request(global));
  }
  return instances;
}

void check_unreached(sem::Program& program, Worklist& worklist) {
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const sem::Function& function = program.functions[sem::FunctionId(index)];
    if (program.is_own(function.module) && function.type_params.empty() && !function.is_abstract) {
      worklist.request({sem::FunctionId(index)}, Origin::at(function.span));
    }
  }
  worklist.drain();
}

std::set<std::string_view> packages_of(const sem::Program& program) {
  std::set<std::string_view> names;
  for (const sem::Module& module : program.modules) {
    if (!module.package.empty()) names.insert(module.package);
  }
  return names;
}

/// Nothing has checked what a package stores, and every later stage trusts its input.
void validate_if_untrusted(const sem::Program& checked, const ir::Program& program) {
  if (packages_of(checked).empty()) return;
  if (const std::vector<std::string> faults = ir::validate(program); !faults.empty()) throw Malformed(faults.front());
}

std::optional<Instances> run_worklist(sem::Library& library, const Roots& roots, bool checks_the_rest,
                                      Diagnostics& diagnostics) {
  if (diagnostics.error_count() > 0) return std::nullopt;
  Worklist worklist(library, diagnostics);
  try {
    Instances reached = reached_by(library, worklist, roots);
    if (checks_the_rest) check_unreached(library.program(), worklist);
    if (diagnostics.error_count() > 0) return std::nullopt;
    validate_if_untrusted(library.program(), reached.program);
    reached.program.initialization = InitializationOrder(reached.program, reached.program.initialization).take();
    return reached;
  } catch (const LimitExceeded& limit) {
    worklist.report(Code::Type, limit.what(), limit.hint);
  } catch (const BrokenLibrary&) {
    return std::nullopt;
  } catch (const Malformed& fault) {
    const std::set<std::string_view> packages = packages_of(library.program());
    if (packages.empty()) throw;
    worklist.report(Code::Import,
                    fmt::format("the package `{}` has malformed code: {}", fmt::join(packages, "` or `"), fault.what()),
                    "bake it again with `incan oven bake`");
  }
  return std::nullopt;
}

}  // namespace

std::optional<Instances> instantiate(sem::Library& library, const Roots& roots, Diagnostics& diagnostics) {
  return run_worklist(library, roots, false, diagnostics);
}

std::optional<ir::Program> monomorphize(sem::Library& library, Diagnostics& diagnostics) {
  auto instances = run_worklist(library, {.globals = library.program().initialization}, true, diagnostics);
  if (!instances) return std::nullopt;
  return std::move(instances->program);
}

}  // namespace incan::mono
