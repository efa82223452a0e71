#include "compiler/checked/program.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace incan::sem {
namespace {

/// A type can be exponentially longer than the source that makes it.
constexpr uint32_t kLargestTypeShown = 200;

std::string joined(const Program& program, std::span<const TypeId> types, std::string_view separator = ", ") {
  std::string text;
  for (const TypeId type : types) {
    text += text.empty() ? "" : separator;
    text += program.types.weight(type) > kLargestTypeShown ? "..." : program.display(type);
  }
  return text;
}

std::string display_function(const Program& program, const Type& type) {
  std::string text;
  for (size_t i = 0; i < type.marked.size(); ++i) {
    text += fmt::format("{}{}{}", i == 0 ? "" : ", ", type.marked[i] ? "mut " : "",
                        joined(program, {&type.arguments[i], 1}));
  }
  return fmt::format("({}) -> {}", text, joined(program, {&type.arguments.back(), 1}));
}

}  // namespace

TypeId Program::member_type(TypeId nominal, TypeId declared) {
  return types.substitute(declared, decl_of(nominal).type_params, types[nominal].arguments);
}

TypeId Program::callee_type(const Callee& callee, TypeId declared) {
  return types.substitute(declared, functions[callee.function].type_params, callee.type_arguments);
}

std::string Program::display(TypeId id) const {
  const Type& type = types[id];
  const auto applied = [&](std::string_view name) {
    return type.arguments.empty() ? std::string(name) : fmt::format("{}[{}]", name, joined(*this, type.arguments));
  };
  switch (type.kind) {
    case TypeKind::Scalar:
      if (types.is_decimal(id)) {
        return fmt::format("decimal[{}, {}]", type.precision, type.scale);
      }
      return applied(type.frozen ? "FrozenStr" : incnsem::scalar_name(static_cast<Scalar>(type.index)));
    case TypeKind::Bytes: return applied(type.frozen ? "FrozenBytes" : "bytes");
    case TypeKind::List: return applied(type.frozen ? "FrozenList" : "list");
    case TypeKind::Set: return applied(type.frozen ? "FrozenSet" : "set");
    case TypeKind::Dict: return applied(type.frozen ? "FrozenDict" : "dict");
    case TypeKind::Tuple:
      return fmt::format("({}{})", joined(*this, type.arguments), type.arguments.size() == 1 ? "," : "");
    case TypeKind::Option: return applied("Option");
    case TypeKind::Result: return applied("Result");
    case TypeKind::Union: return joined(*this, type.arguments, " | ");
    case TypeKind::Function: return display_function(*this, type);
    case TypeKind::Generator: return applied("Generator");
    case TypeKind::Nominal: return applied(decl_of(id).name);
    case TypeKind::Param: return applied(params[ParamId(type.index)].name);
    case TypeKind::Opaque: return display(functions[FunctionId(type.index)].result_bound);
    case TypeKind::Token: return applied("Type");
    case TypeKind::Never: return "None";
    case TypeKind::Variable:
    case TypeKind::Error: break;
  }
  return "_";
}

}  // namespace incan::sem
