#include "compiler/check/inference.hpp"

#include <algorithm>

namespace incan::check {

using sem::TypeId;
using sem::TypeKind;

TypeId Inference::fresh(TypeId fallback) {
  variables_.push_back({{}, fallback});
  return types_.intern({TypeKind::Variable, static_cast<uint32_t>(variables_.size() - 1)});
}

TypeId Inference::resolve_variables(TypeId type) {
  if (types_.kind(type) == TypeKind::Variable) {
    const TypeId value = variables_[types_[type].index].value;
    return value ? resolve(value) : type;
  }
  std::vector<TypeId> arguments = types_[type].arguments;
  for (TypeId& argument : arguments) {
    argument = resolve(argument);
  }
  return types_.with_arguments(type, std::move(arguments));
}

std::vector<TypeId> Inference::fresh_types(size_t count) {
  std::vector<TypeId> types(count);
  std::ranges::generate(types, [this] { return fresh(); });
  return types;
}

bool Inference::unify(TypeId a, TypeId b) {
  const size_t start = mark();
  const bool unified = unify_parts(a, b);
  if (!unified) {
    rollback(start);
  }
  return unified;
}

void Inference::apply_fallbacks() {
  for (uint32_t index = 0; index < variables_.size(); ++index) {
    const TypeId open = resolve(types_.intern({TypeKind::Variable, index}));
    if (variables_[index].fallback && types_.kind(open) == TypeKind::Variable) {
      unify(open, variables_[index].fallback);
    }
  }
}

void Inference::rollback(size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    variables_[trail_.back()].value = {};
  }
}

bool Inference::unify_parts(TypeId a, TypeId b) {
  a = resolve(a);
  b = resolve(b);
  if (a == b) {
    return true;
  }
  const sem::Type& left = types_[a];
  const sem::Type& right = types_[b];
  if (left.kind == TypeKind::Variable || right.kind == TypeKind::Variable) {
    // Binding the newer variable keeps chains short.
    const bool binds_left =
        left.kind == TypeKind::Variable && (right.kind != TypeKind::Variable || left.index > right.index);
    return binds_left ? bind(a, b) : bind(b, a);
  }
  if (a == sem::kError || b == sem::kError) {
    return std::ranges::all_of((a == sem::kError ? right : left).arguments,
                               [&](TypeId part) { return unify_parts(part, sem::kError); });
  }
  if (left.kind == TypeKind::Union && right.kind == TypeKind::Union) {
    return unify_members(left, right);
  }
  const auto shape = [](const sem::Type& type) {
    return std::tie(type.kind, type.index, type.frozen, type.marked, type.positional_rest, type.keyword_rest,
                    type.precision, type.scale);
  };
  return shape(left) == shape(right) &&
         std::ranges::equal(left.arguments, right.arguments, [&](TypeId x, TypeId y) { return unify_parts(x, y); });
}

/// Unions are unordered, so what they do not share is matched as a whole.
bool Inference::unify_members(const sem::Type& a, const sem::Type& b) {
  std::vector<TypeId> left;
  std::vector<TypeId> right;
  std::ranges::set_difference(a.arguments, b.arguments, std::back_inserter(left));
  std::ranges::set_difference(b.arguments, a.arguments, std::back_inserter(right));
  return !left.empty() && !right.empty() && (left.size() == 1 || right.size() == 1) &&
         unify_parts(types_.union_of(left), types_.union_of(right));
}

bool Inference::bind(TypeId variable, TypeId value) {
  if (occurs(variable, value)) {
    return false;
  }
  trail_.push_back(types_[variable].index);
  variables_[trail_.back()].value = value;
  return true;
}

bool Inference::occurs(TypeId variable, TypeId type) const {
  return type == variable ||
         (types_.mentions(type, TypeKind::Variable) &&
          std::ranges::any_of(types_[type].arguments, [&](TypeId part) { return occurs(variable, part); }));
}

}  // namespace incan::check
