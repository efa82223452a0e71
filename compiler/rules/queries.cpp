#include "compiler/rules/queries.hpp"

#include "compiler/checked/traits.hpp"

namespace incan::rules {

using namespace sem;

bool is_from_core(const Program& program, const Function& function, std::string_view module) {
  constexpr std::string_view kCore = "std::core::";
  const std::string_view path = program.modules[function.module].path;
  return is_standard(program, function) && path.starts_with(kCore) && path.substr(kCore.size()) == module;
}

bool is_same_module(const Program& program, ModuleId a, ModuleId b) {
  return a == b || (program.modules[a].interactive && program.modules[b].interactive);
}

bool is_trait_method(const Program& program, const Function& function) {
  return function.owner && program.decls[function.owner].kind == DeclKind::Trait &&
         function.kind != FunctionKind::Generated;
}

std::optional<Callee> known_target(Program& program, const Callee& callee) {
  if (!is_trait_method(program, program.functions[callee.function])) return callee;
  if (callee.type_arguments.empty() || program.types.kind(callee.type_arguments[0]) != TypeKind::Nominal) return {};
  return implementation_of(program, callee);
}

TypeId self_type(Program& program, DeclId decl) {
  std::vector<TypeId> arguments;
  for (ParamId param : program.decls[decl].type_params) arguments.push_back(program.types.param(param));
  return program.types.nominal(decl, std::move(arguments));
}

std::string_view keyword_of(const Decl& decl) {
  constexpr std::string_view kKeywords[] = {"model", "class", "enum", "newtype", "trait"};
  return kKeywords[static_cast<size_t>(decl.kind)];
}

const Function* own_method(const Program& program, const Decl& decl, std::string_view name) {
  for (FunctionId method : decl.methods) {
    if (program.functions[method].name == name) return &program.functions[method];
  }
  return nullptr;
}

std::string quoted_list(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += '`' + items[i] + '`';
  }
  return text;
}

}  // namespace incan::rules
