#include "compiler/publish/surface.hpp"

#include "incnsem/string_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace incan::publish {
namespace {

using namespace sem;

/// `circle.area` for the name `area` in `pub::shapes::circle`.
std::string dotted_name(const std::string& root, const std::string& path, std::string_view name) {
  const std::string below_root = path.substr(std::min(path.size(), root.size() + 2));
  return incnsem::replace(below_root, "::", ".") + (path == root ? "" : ".") + std::string(name);
}

/// As `Program::display`, unless that would name something private.
std::string shown(const Program& program, TypeId type) {
  const std::function<bool(TypeId)> is_public = [&](TypeId part) {
    const Type& shape = program.types[part];
    if (shape.kind == TypeKind::Opaque) return is_public(program.functions[FunctionId(shape.index)].result_bound);
    return (shape.kind != TypeKind::Nominal || program.decl_of(part).is_public ||
            !program.is_own(program.decl_of(part).module)) &&
           std::ranges::all_of(shape.arguments, is_public);
  };
  return is_public(type) ? program.display(type) : "_";
}

std::string signature_of(const Program& program, const Function& function) {
  std::string parameters;
  for (const Parameter& parameter : function.parameters) {
    parameters += fmt::format("{}{}{}: {}", parameters.empty() ? "" : ", ", parameter.marked ? "mut " : "",
                              parameter.name, shown(program, parameter.type));
  }
  return fmt::format("({}) -> {}", parameters, shown(program, function.awaited ? function.awaited : function.result));
}

}  // namespace

Surface::Surface(const Program& program, const std::vector<archive::Namespace>& namespaces) : program_(program) {
  for (const archive::Namespace& space : namespaces) {
    for (const archive::Entry& entry : space.entries) {
      const check::Symbol& symbol = entry.symbol;
      for (const FunctionId function : symbol.functions) {
        if (!program.is_own(program.functions[function].module)) continue;
        add_function(function, path_of(function));
        if (symbol.functions.size() == 1)
          callable_names_[function].push_back(dotted_name(namespaces[0].path, space.path, entry.name));
      }
      if (symbol.decl && program.is_own(program.decls[symbol.decl].module)) add_decl(symbol.decl);
      if (symbol.global && program.is_own(program.globals[symbol.global].module))
        add(symbol.global, path_of(symbol.global));
      if (symbol.alias != nullptr && program.modules[symbol.module].path == space.path &&
          symbol.alias->name.text == entry.name) {
        type_aliases_.push_back({fmt::format("{}::{}", space.path, entry.name), std::string(entry.name), "type_aliases",
                                 shown(program, symbol.aliased), incnsem::Coverage::TypeContext});
      }
    }
  }
}

std::string Surface::path_of(Entity entity) const {
  const auto in_module = [&](const auto& item) {
    return fmt::format("{}::{}", program_.modules[item.module].path, item.name);
  };
  if (const auto* decl = std::get_if<DeclId>(&entity)) return in_module(program_.decls[*decl]);
  if (const auto* global = std::get_if<GlobalId>(&entity)) return in_module(program_.globals[*global]);
  const Function& function = program_.functions[std::get<FunctionId>(entity)];
  return function.owner ? fmt::format("{}::{}", path_of(function.owner), function.name) : in_module(function);
}

void Surface::add(Entity entity, const std::string& identity) {
  if (identities_.contains(entity)) return;
  const size_t count = ++spellings_[identity];
  identities_[entity] = count == 1 ? identity : fmt::format("{}#{}", identity, count);
  entities_.push_back(entity);
}

void Surface::add_function(FunctionId function, const std::string& identity) {
  add(function, identity);
  for (const Parameter& parameter : program_.functions[function].parameters) {
    const FunctionId value = parameter.default_value.function;
    if (value && program_.is_own(program_.functions[value].module))
      add(value, fmt::format("{}::{}::default", identities_[function], parameter.name));
  }
}

void Surface::add_decl(DeclId id) {
  const Decl& decl = program_.decls[id];
  const std::string path = path_of(id);
  add(id, path);
  for (const FunctionId method : decl.methods) add_function(method, path_of(method));
  for (const Field& field : decl.fields) {
    if (field.default_value) add(field.default_value, fmt::format("{}::{}::default", path, field.name));
  }
  if (decl.validator) add(decl.validator, path + "::validator");
}

std::string Surface::identity(Entity entity) const {
  const auto found = identities_.find(entity);
  return found == identities_.end() ? "" : found->second;
}

bool Surface::is_private(Entity entity) const {
  if (identities_.contains(entity)) return false;
  if (const auto* decl = std::get_if<DeclId>(&entity)) return program_.is_own(program_.decls[*decl].module);
  if (const auto* id = std::get_if<GlobalId>(&entity)) {
    // What holds a decorated method is as public as the method, which its initialiser names.
    const Global& global = program_.globals[*id];
    return program_.is_own(global.module) && global.kind != GlobalKind::Decorated;
  }
  const Function& function = program_.functions[std::get<FunctionId>(entity)];
  const bool is_public = function.owner ? !is_private(function.owner) : function.is_public;
  return function.kind != FunctionKind::Generated && !(function.is_decorated && is_public);
}

std::vector<std::string> Surface::callable_names(FunctionId function) const {
  const auto found = callable_names_.find(function);
  return found == callable_names_.end() ? std::vector<std::string>() : found->second;
}

Declaration Surface::describe(Entity entity) const {
  if (const auto* id = std::get_if<DeclId>(&entity)) {
    constexpr const char* kGroups[] = {"models", "classes", "enums", "newtypes", "traits"};
    const Decl& decl = program_.decls[*id];
    return {identity(entity),
            std::string(decl.name),
            kGroups[static_cast<size_t>(decl.kind)],
            {},
            incnsem::Coverage::TypeContext};
  }
  if (const auto* id = std::get_if<GlobalId>(&entity)) {
    constexpr const char* kGroups[] = {"consts", "statics", "functions"};
    const Global& global = program_.globals[*id];
    return {identity(entity), std::string(global.name), kGroups[static_cast<size_t>(global.kind)],
            shown(program_, global.type)};
  }
  const Function& function = program_.functions[std::get<FunctionId>(entity)];
  return {identity(entity), std::string(function.name), function.kind == FunctionKind::Free ? "functions" : "",
          signature_of(program_, function),
          function.is_abstract ? incnsem::Coverage::TypeContext : incnsem::Coverage::Covered};
}

std::vector<Declaration> Surface::declarations(const Coverage& coverage) const {
  std::vector<Declaration> all = type_aliases_;
  for (const Entity entity : entities_) {
    Declaration& declaration = all.emplace_back(describe(entity));
    if (const auto obstacle = coverage.obstacle(entity)) {
      const bool is_indirect = identities_.contains(obstacle->nearest);
      declaration.coverage =
          is_indirect ? incnsem::Coverage::RequiredDeclarationUnavailable : incnsem::Coverage::PrivateDependency;
      declaration.obstacle = is_indirect ? identity(obstacle->nearest) : path_of(obstacle->hidden);
    }
    for (const Entity used : coverage.uses(entity)) {
      if (identities_.contains(used)) declaration.requirements.push_back(identity(used));
    }
    std::ranges::sort(declaration.requirements);
  }
  return all;
}

}  // namespace incan::publish
