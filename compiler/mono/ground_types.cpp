#include "compiler/mono/ground_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/checked/stored_names.hpp"
#include "compiler/checked/traits.hpp"
#include "compiler/mono/malformed.hpp"

namespace incan::mono {
namespace {

using sem::TypeKind;

constexpr size_t kDeepestReveal = 1000;

}  // namespace

TypeId GroundTypes::revealed(TypeId type) {
  sem::Types& types = program_.types;
  require_well_formed(!types.mentions(type, TypeKind::Param), "a type parameter has no argument");
  if (types.mentions(type, TypeKind::Error)) throw BrokenLibrary();
  if (!types.mentions(type, TypeKind::Opaque)) return type;
  if (const auto known = revealed_.find(type); known != revealed_.end()) return known->second;
  if (++reveal_depth_ > kDeepestReveal) {
    throw LimitExceeded(fmt::format("the type behind `{}` contains itself", program_.display(type)),
                        "return a value of a type that does not hold the function's own result");
  }
  sem::Type shape = types[type];
  for (TypeId& argument : shape.arguments) argument = revealed(argument);
  const TypeId result =
      revealed(shape.kind == TypeKind::Opaque ? behind(shape) : types.with_arguments(type, shape.arguments));
  --reveal_depth_;
  return revealed_[type] = result;
}

TypeId GroundTypes::behind(const sem::Type& opaque) {
  const sem::Callee declared{sem::FunctionId(opaque.index), opaque.arguments};
  const sem::Callee callee = sem::implementation_of(program_, declared).value_or(declared);
  const sem::Function& function = program_.functions[callee.function];
  // An adopter may name the type that its trait hides.
  if (!function.result_bound)
    return program_.callee_type(callee, function.awaited ? function.awaited : function.result);
  library_.body(callee.function);
  return function.revealed ? program_.callee_type(callee, function.revealed) : sem::kNever;
}

TypeId GroundTypes::canonical(TypeId type) {
  if (type <= sem::kStr) return type;
  if (const auto known = canonical_.find(type); known != canonical_.end()) return known->second;
  const TypeId outer = program_.types.thawed(revealed(type));
  TypeList arguments = program_.types[outer].arguments;
  for (TypeId& argument : arguments) argument = canonical(argument);
  return canonical_[type] = program_.types.with_arguments(outer, std::move(arguments));
}

const std::vector<TypeList>& GroundTypes::variants(TypeId type) {
  const auto known = variants_.find(type);
  return known != variants_.end() ? known->second : variants_[type] = compute_variants(type);
}

std::vector<TypeList> GroundTypes::compute_variants(TypeId type) {
  const TypeList& arguments = program_.types[type].arguments;
  std::vector<TypeList> result;
  switch (program_.types.kind(type)) {
    case TypeKind::Tuple: return {arguments};
    case TypeKind::Option: return {{}, arguments};
    case TypeKind::Result: return {{arguments[0]}, {arguments[1]}};
    case TypeKind::Union: {
      // Type ids depend on the order of checking, and a layout must not.
      std::multimap<std::string, TypeId> by_name;
      for (const TypeId member : arguments) by_name.emplace(sem::stored_name(program_, member), member);
      for (const auto& [name, member] : by_name) result.push_back({member});
      return result;
    }
    case TypeKind::Nominal: break;
    default: return {};
  }
  const sem::Decl& decl = program_.decl_of(type);
  for (const sem::Variant& variant : decl.variants) result.push_back(variant.payload);
  if (decl.kind != sem::DeclKind::Enum) {
    TypeList& fields = result.emplace_back();
    for (const sem::Field& field : decl.fields) fields.push_back(field.type);
  }
  for (TypeList& fields : result) {
    for (TypeId& field : fields) field = canonical(program_.member_type(type, field));
  }
  return result;
}

std::optional<uint32_t> GroundTypes::member_number(TypeId type, TypeId member) {
  if (program_.types.kind(type) != TypeKind::Union) return std::nullopt;
  const std::vector<TypeList>& members = variants(type);
  const auto found = std::ranges::find(members, TypeList{member});
  if (found == members.end()) return std::nullopt;
  return found - members.begin();
}

bool GroundTypes::is_record(TypeId type) const {
  const TypeKind kind = program_.types.kind(type);
  return kind == TypeKind::Tuple || (kind == TypeKind::Nominal && program_.decl_of(type).kind != sem::DeclKind::Enum);
}

TypeId GroundTypes::element(TypeId type) const {
  if (type == sem::kBytes) return sem::scalar(sem::Scalar::U8);
  require_well_formed(!program_.types[type].arguments.empty(), "a type has no elements");
  return program_.types.argument(type);
}

TypeId GroundTypes::mapped(TypeId type) const {
  return program_.types.kind(type) == TypeKind::Dict ? program_.types.argument(type, 1) : sem::kUnit;
}

bool GroundTypes::holds(TypeId type, const std::function<bool(TypeId)>& test, std::set<TypeId>* cleared) {
  std::set<TypeId> seen;
  for (TypeList pending{type}; !pending.empty();) {
    const TypeId next = pending.back();
    pending.pop_back();
    if ((cleared != nullptr && cleared->contains(next)) || !seen.insert(next).second) continue;
    if (test(next)) return true;
    const sem::Type& shape = program_.types[next];
    if (shape.kind == TypeKind::List || shape.kind == TypeKind::Set || shape.kind == TypeKind::Dict) {
      pending.insert(pending.end(), shape.arguments.begin(), shape.arguments.end());
    }
    for (const TypeList& fields : variants(next)) pending.insert(pending.end(), fields.begin(), fields.end());
  }
  if (cleared != nullptr) cleared->merge(seen);
  return false;
}

}  // namespace incan::mono
