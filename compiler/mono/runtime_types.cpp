#include "compiler/mono/runtime_types.hpp"

#include <fmt/core.h>

#include "compiler/checked/handles.hpp"
#include "compiler/checked/stored_names.hpp"

namespace incan::mono {

TypeId RuntimeTypes::of(TypeId type) {
  const TypeId result = declare(ground_.canonical(type));
  while (!undefined_.empty()) {
    const TypeId next = undefined_.back();
    undefined_.pop_back();
    std::vector<incnsem::Fields> variants = ground_.variants(next);
    for (incnsem::Fields& fields : variants) {
      for (TypeId& field : fields) field = declare(field);
    }
    table_.define(declare(next), std::move(variants));
  }
  return result;
}

TypeId RuntimeTypes::declare(TypeId canonical) {
  if (canonical <= sem::kStr) return canonical;
  if (const auto known = declared_.find(canonical); known != declared_.end()) return known->second;
  const incnsem::Type type = describe(canonical);
  const size_t known_count = table_.size();
  const TypeId id = table_.intern(type);
  if (id.index == known_count && !type.name.empty()) undefined_.push_back(canonical);
  return declared_[canonical] = id;
}

incnsem::Type RuntimeTypes::describe(TypeId canonical) {
  using Kind = incnsem::TypeKind;
  const sem::Type& shape = program_.types[canonical];
  TypeList arguments = shape.arguments;
  if (shape.kind == sem::TypeKind::Union) {
    arguments.clear();
    for (const TypeList& member : ground_.variants(canonical)) arguments.push_back(member[0]);
  }
  for (TypeId& argument : arguments) argument = declare(argument);
  switch (shape.kind) {
    case sem::TypeKind::Scalar: return {.kind = Kind::Decimal, .precision = shape.precision, .scale = shape.scale};
    case sem::TypeKind::Bytes: return {Kind::List, "", {ground_.element(canonical)}};
    case sem::TypeKind::List: return {Kind::List, "", arguments};
    case sem::TypeKind::Set: return {Kind::Dict, "", {arguments[0], sem::kUnit}};
    case sem::TypeKind::Dict: return {Kind::Dict, "", arguments};
    case sem::TypeKind::Tuple: return {Kind::Record, "tuple", arguments};
    case sem::TypeKind::Option: return {Kind::Enum, "Option", arguments};
    case sem::TypeKind::Result: return {Kind::Enum, "Result", arguments};
    case sem::TypeKind::Union: return {Kind::Enum, "union", arguments};
    case sem::TypeKind::Function: return {Kind::Function, "", arguments, shape.marked};
    case sem::TypeKind::Generator: return {Kind::Generator, "", arguments};
    case sem::TypeKind::Nominal: {
      const sem::Decl& decl = program_.decl_of(canonical);
      if (sem::is_cell(program_, canonical)) return {Kind::Cell, "", arguments};
      std::string name = fmt::format("{}::{}", program_.modules[decl.module].path, decl.name);
      if (program_.modules[decl.module].standard) name += '@' + sem::edition_of(program_, sem::DeclId(shape.index));
      return {ground_.is_record(canonical) ? Kind::Record : Kind::Enum, std::move(name), arguments};
    }
    case sem::TypeKind::Token:
    case sem::TypeKind::Never: return {Kind::Unit};
    default: throw std::logic_error(fmt::format("`{}` is not a ground type", program_.display(canonical)));
  }
}

}  // namespace incan::mono
