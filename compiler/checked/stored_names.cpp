#include "compiler/checked/stored_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "receipts/support/sha256.hpp"

namespace incan::sem {
namespace {

constexpr size_t kEditionDigits = 12;

std::string head_of(const Program& program, TypeId id, std::span<const ParamId> params) {
  const Type& type = program.types[id];
  switch (type.kind) {
    case TypeKind::Scalar:
      if (program.types.is_decimal(id)) return fmt::format("decimal[{}, {}]", type.precision, type.scale);
      return std::string(incnsem::scalar_name(static_cast<Scalar>(type.index)));
    case TypeKind::Bytes: return "bytes";
    case TypeKind::List: return "list";
    case TypeKind::Set: return "set";
    case TypeKind::Dict: return "dict";
    case TypeKind::Tuple: return "(tuple)";
    case TypeKind::Option: return "Option";
    case TypeKind::Result: return "Result";
    case TypeKind::Union: return "(union)";
    case TypeKind::Function: {
      std::string head = "(function";
      for (const bool lent : type.marked) head += lent ? " mut" : " _";
      return head + (type.positional_rest ? " *" : "") + (type.keyword_rest ? " **" : "") + ')';
    }
    case TypeKind::Generator: return "Generator";
    case TypeKind::Nominal:
      return fmt::format("{} in {}", program.decl_of(id).name, program.modules[program.decl_of(id).module].path);
    case TypeKind::Param: return fmt::format("#{}", std::ranges::find(params, ParamId(type.index)) - params.begin());
    case TypeKind::Opaque: return "(opaque)";
    case TypeKind::Token: return "Type";
    case TypeKind::Never: return "(never)";
    case TypeKind::Variable:
    case TypeKind::Error: break;
  }
  return "_";
}

std::vector<std::string> names_of(const Program& program, std::span<const TypeId> types,
                                  std::span<const ParamId> params) {
  std::vector<std::string> names;
  for (const TypeId type : types) names.push_back(stored_name(program, type, params));
  return names;
}

void add_held(const Program& program, DeclId decl, std::set<DeclId>& held);

void add_held(const Program& program, TypeId type, std::set<DeclId>& held) {
  if (program.types.kind(type) == TypeKind::Nominal) add_held(program, DeclId(program.types[type].index), held);
  for (const TypeId argument : program.types[type].arguments) add_held(program, argument, held);
}

void add_held(const Program& program, DeclId decl, std::set<DeclId>& held) {
  if (!held.insert(decl).second) return;
  for (const Field& field : program.decls[decl].fields) add_held(program, field.type, held);
  for (const Variant& variant : program.decls[decl].variants) {
    for (const TypeId payload : variant.payload) add_held(program, payload, held);
  }
}

}  // namespace

std::string stored_name(const Program& program, TypeId type, std::span<const ParamId> params) {
  std::vector<std::string> arguments = names_of(program, program.types[type].arguments, params);
  if (program.types.kind(type) == TypeKind::Union) std::ranges::sort(arguments);
  const std::string head = head_of(program, type, params);
  return arguments.empty() ? head : fmt::format("{}[{}]", head, fmt::join(arguments, ", "));
}

std::string stored_signature(const Program& program, FunctionId function) {
  const Function& declared = program.functions[function];
  const auto name_of = [&](TypeId type) {
    return (program.types[type].frozen ? "frozen " : "") + stored_name(program, type, declared.type_params);
  };
  std::vector<std::string> parameters;
  parameters.reserve(declared.parameters.size());
  for (const Parameter& each : declared.parameters)
    parameters.push_back((each.marked ? "mut " : "") + name_of(each.type));
  return fmt::format("({}) -> {}{}", fmt::join(parameters, ", "), name_of(declared.result),
                     declared.for_trait ? " for " + name_of(declared.for_trait) : "");
}

std::string stored_layout(const Program& program, DeclId decl) {
  const Decl& declared = program.decls[decl];
  std::vector<std::string> members;
  members.reserve(declared.fields.size() + declared.variants.size());
  for (const Field& field : declared.fields) {
    members.push_back(fmt::format("{}: {}", field.name, stored_name(program, field.type, declared.type_params)));
  }
  for (const Variant& variant : declared.variants) {
    const std::vector<std::string> payload = names_of(program, variant.payload, declared.type_params);
    members.push_back(fmt::format("{}({})", variant.name, fmt::join(payload, ", ")));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string edition_of(const Program& program, DeclId decl) {
  std::set<DeclId> held;
  add_held(program, decl, held);
  std::set<std::string> layouts;
  for (const DeclId each : held) layouts.insert(std::string(program.decls[each].name) + stored_layout(program, each));
  return sha256_hex(fmt::format("{}", fmt::join(layouts, "\n"))).substr(0, kEditionDigits);
}

}  // namespace incan::sem
