#include "compiler/checked/types.hpp"

#include <algorithm>

namespace incan::sem {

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
  const auto [known, added] = ids_.try_emplace(type, entries_.size());
  if (added) {
    Entry entry{&known->first, type.kind, bit_of(type.kind)};
    for (const TypeId argument : type.arguments) {
      entry.kinds |= kinds_in(argument);
      entry.weight = static_cast<uint32_t>(std::min<uint64_t>(uint64_t{entry.weight} + weight(argument), UINT32_MAX));
    }
    entries_.push_back(entry);
  }
  return known->second;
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
