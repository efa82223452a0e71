#include "compiler/mono/worklist.hpp"

#include <fmt/core.h>

#include <span>

#include "compiler/lower/lower.hpp"
#include "compiler/mono/instantiate.hpp"
#include "compiler/mono/provider_operations.hpp"

namespace incan::mono {
namespace {

constexpr uint32_t kDeepestInstantiation = 128;
constexpr size_t kMostInstances = 100'000;

std::string applied(const sem::Program& program, std::string_view name, std::span<const TypeId> arguments) {
  std::string text(name);
  for (size_t i = 0; i < arguments.size(); ++i) text += (i == 0 ? "[" : ", ") + program.display(arguments[i]);
  return arguments.empty() ? text : text + "]";
}

}  // namespace

Worklist::Worklist(sem::Library& library, Diagnostics& diagnostics)
    : library_(library),
      program_(library.program()),
      diagnostics_(diagnostics),
      types_(library),
      runtime_types_(program_, types_) {
  if (program_.main) current_ = Origin::at(program_.functions[program_.main].span);
}

const Plan& Worklist::plan(const sem::Callee& callee) {
  const auto known = plans_.find(callee);
  return known != plans_.end() ? known->second : plans_[callee] = plan_call(library_, types_, callee);
}

ir::FunctionId Worklist::request(const sem::Callee& callee, Origin origin) {
  const auto* implementation = std::get_if<sem::Callee>(&plan(callee));
  const sem::Callee& target = implementation ? *implementation : callee;
  if (const auto known = instances_.find(target); known != instances_.end()) return known->second;

  uint32_t weight = 0;
  for (const TypeId argument : target.type_arguments) weight += program_.types.weight(argument);
  if (weight > origin.heaviest) {
    origin.heaviest = weight;
    if (++origin.growths > kDeepestInstantiation) {
      throw LimitExceeded(
          fmt::format("generic functions are instantiated more than {} deep here, with ever larger types",
                      kDeepestInstantiation),
          "check for a generic function that calls itself with a larger type");
    }
  }
  if (weight > 0 && ++generic_instance_count_ > kMostInstances) {
    throw LimitExceeded(fmt::format("the program needs more than {} instances of generic functions", kMostInstances),
                        "check for generic functions that call one another with ever new types");
  }
  const ir::FunctionId id = add_function(identity_of(target));
  origins_.resize(id.index + 1);
  origins_[id.index] = target.function;
  pending_.push_back({target, id, origin});
  return instances_[target] = id;
}

ir::StaticId Worklist::request(sem::GlobalId global) {
  if (const auto known = static_ids_.find(global); known != static_ids_.end()) return known->second;
  const sem::Global& declared = program_.globals[global];
  const Origin outer = std::exchange(current_, Origin::at(declared.span));
  const TypeId type = runtime_types_.of(declared.type);
  current_ = outer;
  std::string identity = fmt::format("{}::{}", program_.modules[declared.module].path, declared.name);
  // Decorated methods of different types may share a name.
  if (const size_t count = ++identity_counts_["static " + identity]; count > 1) identity += fmt::format("#{}", count);
  static_origins_.push_back(global);
  return static_ids_[global] = statics_.add({
             .identity = std::move(identity),
             .type = type,
             .initializer =
                 declared.initializer ? request({declared.initializer}, Origin::at(declared.span)) : ir::FunctionId(),
             .constant = declared.kind != sem::GlobalKind::Static,
             .imported = !declared.initializer,
         });
}

bool Worklist::holds_generator(TypeId canonical) {
  const auto [entry, added] = holds_generator_.try_emplace(canonical);
  if (added) {
    entry->second = types_.holds(
        canonical, [&](TypeId part) { return program_.types.kind(part) == sem::TypeKind::Generator; },
        &without_generators_);
  }
  return entry->second;
}

void Worklist::report(Code code, std::string message, std::string hint, const Origin& origin) {
  const size_t before = diagnostics_.error_count();
  Diagnostic& diagnostic = diagnostics_.report(code, origin.chosen, std::move(message)).hint(std::move(hint));
  if (origin.used != origin.chosen) diagnostic.relate(origin.used, "the generic code needs it here");
  own_errors_ += diagnostics_.error_count() - before;
}

void Worklist::drain() {
  while (!pending_.empty()) {
    const Pending next = std::move(pending_.back());
    pending_.pop_back();
    current_ = next.origin;
    instantiate(next);
  }
}

void Worklist::instantiate(const Pending& pending) {
  const sem::Function& declared = program_.functions[pending.callee.function];
  const Plan& how = plan(pending.callee);
  const auto* implementation = std::get_if<sem::Callee>(&how);
  const bool has_source = implementation && *implementation == pending.callee;
  if (has_source && !declared.symbol.empty()) return import_function(pending);
  ir::GenericFunction generic = has_source
                                    ? lowered(pending.callee.function)
                                    : write_function(library_, types_, pending.callee, std::get_if<Generated>(&how));

  Instance instance{.callee = pending.callee,
                    .origin = pending.origin,
                    .is_user_code = has_source && program_.is_own(declared.module),
                    .bodies = {pending.id}};
  while (instance.bodies.size() < generic.bodies.size()) {
    instance.bodies.push_back(add_function(functions_[pending.id].identity + "::{closure}"));
  }
  for (size_t i = 0; i < generic.bodies.size(); ++i) {
    functions_[instance.bodies[i]].body = instantiate_body(*this, instance, generic, std::move(generic.bodies[i]));
  }
}

void Worklist::import_function(const Pending& pending) {
  const sem::Function& declared = program_.functions[pending.callee.function];
  const auto runtime = [&](TypeId type) {
    return runtime_types_.of(types_.revealed(program_.callee_type(pending.callee, type)));
  };
  ir::Body body{.name = std::string(declared.name),
                .parameter_count = static_cast<uint32_t>(declared.parameters.size()),
                .result = runtime(declared.result)};
  for (const sem::Parameter& parameter : declared.parameters) {
    body.locals.push_back({runtime(parameter.type), std::string(parameter.name),
                           parameter.marked ? ir::Passing::Lent : ir::Passing::Owned});
  }
  functions_[pending.id] = {declared.symbol, std::move(body), true};
}

ir::GenericFunction Worklist::lowered(sem::FunctionId function) {
  if (const auto& published = program_.functions[function].published) return *published;
  if (const auto known = lowered_.find(function); known != lowered_.end()) return known->second;
  library_.body(function);
  if (diagnostics_.error_count() > own_errors_) throw BrokenLibrary();
  ir::GenericFunction generic = lower::lower_function(library_, function);
  mention_defaults(program_, program_.functions[function], generic);
  // Any other has one instance, and is not asked for again.
  if (!program_.functions[function].type_params.empty()) lowered_[function] = generic;
  return generic;
}

std::string Worklist::identity_of(const sem::Callee& callee) const {
  const sem::Function& function = program_.functions[callee.function];
  std::span<const TypeId> arguments = callee.type_arguments;
  if (!function.owner) {
    return fmt::format("{}::{}", program_.modules[function.module].path, applied(program_, function.name, arguments));
  }
  const sem::Decl& owner = program_.decls[function.owner];
  const size_t owned = std::min(arguments.size(), owner.type_params.size() + (owner.self_param ? 1 : 0));
  return fmt::format("{}::{}::{}", program_.modules[owner.module].path,
                     applied(program_, owner.name, arguments.first(owned)),
                     applied(program_, function.name, arguments.subspan(owned)));
}

ir::FunctionId Worklist::add_function(const std::string& identity) {
  const size_t count = ++identity_counts_[identity];
  return functions_.add({count == 1 ? identity : fmt::format("{}#{}", identity, count)});
}

ir::Program Worklist::take_program() {
  ir::Program program{.types = runtime_types_.table(), .statics = statics_};
  for (ir::Function& function : functions_) program.functions.add(std::exchange(function, {}));
  return program;
}

}  // namespace incan::mono
