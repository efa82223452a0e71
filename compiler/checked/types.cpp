#include "compiler/checked/types.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/diagnostics/limit.hpp"

namespace incan::sem {
namespace {

// Every stage walks types as trees, and relies on these to bound that.
constexpr uint32_t kMostParts = 10'000;
constexpr uint32_t kDeepest = 1000;

bool is_deeper(const Types& types, const Type& type, uint32_t levels) {
  return levels == 0 || std::ranges::any_of(type.arguments, [&](TypeId part) {
           return types.weight(part) >= levels && is_deeper(types, types[part], levels - 1);
         });
}

[[noreturn]] void refuse(const std::string& fault) {
  throw LimitExceeded("a type needed here " + fault,
                      "use a model for a part of it, or check for generic code that uses itself with a larger type");
}

}  // namespace

Types::Types() {
  for (uint32_t index = 0; index <= kStr.index; ++index) {
    const bool is_decimal = index == static_cast<uint32_t>(Scalar::Decimal);
    intern({.kind = TypeKind::Scalar, .index = index, .precision = static_cast<uint8_t>(is_decimal ? 38 : 0)});
  }
  intern({.kind = TypeKind::Scalar, .index = kStr.index, .frozen = true});
  intern({TypeKind::Bytes});
  intern({TypeKind::Never});
  intern({TypeKind::Error});
}

TypeId Types::intern(const Type& type) {
  const auto known = ids_.lower_bound(type);
  if (known != ids_.end() && known->first == type) {
    return known->second;
  }
  Entry entry{.kind = type.kind, .kinds = bit_of(type.kind)};
  for (const TypeId argument : type.arguments) {
    entry.kinds |= kinds_in(argument);
    entry.weight += weight(argument);
    if (entry.weight > kMostParts) refuse(fmt::format("has more than {} parts", kMostParts));
  }
  if (is_deeper(*this, type, kDeepest)) refuse(fmt::format("is nested more than {} levels deep", kDeepest));
  const TypeId id(entries_.size());
  entry.type = &ids_.emplace_hint(known, type, id)->first;
  entries_.push_back(entry);
  return id;
}

TypeId Types::function(std::vector<TypeId> parameters, TypeId result) {
  Type type{.kind = TypeKind::Function, .marked = std::vector<bool>(parameters.size())};
  type.arguments = std::move(parameters);
  type.arguments.push_back(result);
  return intern(type);
}

TypeId Types::union_of(const std::vector<TypeId>& members) {
  if (std::ranges::count(members, members[0]) == std::ssize(members)) {
    return members[0];
  }
  std::vector<TypeId> flat;
  std::vector<TypeId> pending = members;
  bool optional = false;
  while (!pending.empty()) {
    const TypeId member = pending.back();
    pending.pop_back();
    optional = optional || member == kUnit || kind(member) == TypeKind::Option;
    if (kind(member) == TypeKind::Union || kind(member) == TypeKind::Option) {
      pending.insert(pending.end(), (*this)[member].arguments.begin(), (*this)[member].arguments.end());
    } else if (member != kUnit) {
      flat.push_back(member);
    }
  }
  std::ranges::sort(flat);
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  const TypeId joined = flat.empty() ? kUnit : flat.size() == 1 ? flat[0] : make(TypeKind::Union, flat);
  return optional ? make(TypeKind::Option, {joined}) : joined;
}

TypeId Types::thawed(TypeId id) {
  if (!(*this)[id].frozen) {
    return id;
  }
  Type type = (*this)[id];
  type.frozen = false;
  return intern(type);
}

bool Types::is_decimal(TypeId id) const { return (*this)[id].precision != 0; }

TypeId Types::with_arguments(TypeId id, std::vector<TypeId> arguments) {
  if (arguments == (*this)[id].arguments) {
    return id;
  }
  if (kind(id) == TypeKind::Union) {
    return union_of(arguments);
  }
  Type type = (*this)[id];
  type.arguments = std::move(arguments);
  return intern(type);
}

TypeId Types::substitute(TypeId id, std::span<const ParamId> params, std::span<const TypeId> arguments) {
  if (!mentions(id, TypeKind::Param)) {
    return id;
  }
  if (kind(id) == TypeKind::Param) {
    const auto position = static_cast<size_t>(std::ranges::find(params, ParamId((*this)[id].index)) - params.begin());
    return position < std::min(params.size(), arguments.size()) ? arguments[position] : id;
  }
  std::vector<TypeId> replaced = (*this)[id].arguments;
  for (TypeId& argument : replaced) {
    argument = substitute(argument, params, arguments);
  }
  return with_arguments(id, std::move(replaced));
}

}  // namespace incan::sem
