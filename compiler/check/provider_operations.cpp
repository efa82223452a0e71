#include "compiler/check/provider_operations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/scopes.hpp"
#include "compiler/check/type_names.hpp"
#include "incnsem/provider_operation.hpp"
#include "incnsem/string_rules.hpp"

namespace incan::check {
namespace {

incnsem::Declared declared(const sem::Program& program, ModuleId module, std::string_view name, Span span) {
  std::string_view path = program.modules[module].path;
  const bool in_package = path.starts_with("pub::");
  if (in_package) path.remove_prefix(std::string_view("pub::").size());
  return {fmt::format("{}.{}", incnsem::replace(path, "::", "."), name), span.start, span.end, in_package};
}

incnsem::Declared declared(const sem::Program& program, GlobalId capability) {
  const sem::Global& global = program.globals[capability];
  return declared(program, global.module, global.name, global.span);
}

/// No id, and a report, if the path names something else.
GlobalId find_capability(Context& context, ModuleId module, const ast::Path& path) {
  const Symbol symbol = lookup_path(context, module, path);
  if (symbol.global && capability_of(context, symbol.global)) return symbol.global;
  const Span span = path.front().span.to(path.back().span);
  if (symbol.kind == Symbol::Kind::Missing) {
    report_unknown(context, module, {path.front().text, span}, "capability", {});
  } else if (symbol.kind != Symbol::Kind::Error) {
    context.error(span, fmt::format("`{}` is not a capability", dotted(path)));
  }
  return {};
}

/// Adds the names of all that the capability requires, directly or not.
void add_required(Context& context, GlobalId capability, std::vector<std::string>& names) {
  for (const ast::Path& path : capability_of(context, capability)->required) {
    const bool is_builtin = incnsem::find_builtin_capability(dotted(path)) != nullptr;
    const GlobalId found =
        is_builtin ? GlobalId() : lookup_path(context, context.program.globals[capability].module, path).global;
    if (!is_builtin && (!found || !capability_of(context, found))) continue;
    const std::string name = is_builtin ? dotted(path) : declared(context.program, found).name;
    if (std::ranges::count(names, name) != 0) continue;
    names.push_back(name);
    if (found) add_required(context, found, names);
  }
}

void check_capability(Context& context, GlobalId id) {
  const sem::Global& global = context.program.globals[id];
  const ast::Capability& capability = *capability_of(context, id);
  for (const ast::Path& path : capability.required) {
    if (!incnsem::find_builtin_capability(dotted(path))) find_capability(context, global.module, path);
  }
  std::vector<std::string> required;
  add_required(context, id, required);
  if (std::ranges::count(required, declared(context.program, id).name) != 0) {
    context.error(global.span, fmt::format("the capability `{}` requires itself", global.name));
  }
  std::set<std::string_view> dimensions;
  for (const auto& [name, type] : capability.scope) {
    resolve_type(context, {global.module}, type);
    if (!dimensions.insert(name.text).second)
      context.error(name.span, fmt::format("the scope has `{}` twice", name.text));
  }
}

/// What keeps a host from standing in for the function; empty if nothing does.
std::string_view obstacle(const sem::Function& function, const ast::Function& syntax) {
  if (function.owner) return "a method";
  if (!function.type_params.empty()) return "generic";
  if (syntax.is_async) return "`async`";
  if (function.is_generator) return "a generator";
  return std::ranges::any_of(function.parameters, &sem::Parameter::marked) ? "given a `mut` parameter" : "";
}

void describe_operation(Context& context, FunctionId id, const ast::Path& path) {
  sem::Function& function = context.program.functions[id];
  const GlobalId capability = find_capability(context, function.module, path);
  if (!capability) return;
  incnsem::ProviderOperation operation;
  operation.function = declared(context.program, function.module, function.name, function.span);
  operation.capability = declared(context.program, capability);
  add_required(context, capability, operation.required);
  for (const sem::Parameter& parameter : function.parameters) operation.parameters.emplace_back(parameter.name);
  for (const auto& dimension : capability_of(context, capability)->scope)
    operation.scope.emplace_back(dimension.first.text);
  function.provider_operation = to_descriptor(operation);
  context.program.has_provider_operations = true;
}

}  // namespace

const ast::Capability* capability_of(Context& context, GlobalId global) {
  const auto& names = context.scopes[context.program.globals[global].module].names;
  const auto found = names.find(context.program.globals[global].name);
  if (found == names.end() || found->second.global == nullptr) return nullptr;
  const auto& capability = found->second.global->capability;
  return capability ? &*capability : nullptr;
}

void declare_capability(Context& context, GlobalId global) {
  context.after_declarations.emplace_back([&context, global] { check_capability(context, global); });
}

void declare_provider_operation(Context& context, FunctionId id, const ast::Function& syntax,
                                const ast::Decorator& decorator) {
  const sem::Function& function = context.program.functions[id];
  const ast::Module& tree = context.syntax(function.module);
  const ast::Expr& call = tree[decorator.expression];
  const ast::Path path = call.items.size() == 1 ? path_of(tree, call.items[0].value) : ast::Path();
  const auto binding = context.scopes[function.module].names.find(function.name);
  if (path.empty()) {
    context.error(call.span, "`@provider_operation` takes one capability").hint("write `@provider_operation(name)`");
  } else if (const std::string_view what = obstacle(function, syntax); !what.empty()) {
    context.error(function.span, fmt::format("a provider operation cannot be {}", what));
  } else if (binding != context.scopes[function.module].names.end() && binding->second.functions.size() > 1) {
    context.error(function.span, "a provider operation cannot be overloaded").note("its host is found by its name");
  } else {
    context.after_declarations.emplace_back([&context, id, path] { describe_operation(context, id, path); });
  }
}

}  // namespace incan::check
