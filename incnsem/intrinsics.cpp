#include "incnsem/intrinsics.hpp"

#include <algorithm>
#include <array>

namespace incan::incnsem {
namespace {

/// A parameter or result type as the table spells it: a word, perhaps with words as its arguments.
struct Pattern {
  std::string_view head;
  std::array<std::string_view, 2> arguments;
};

constexpr size_t kMaxParameters = 4;

struct Description {
  std::string_view name;
  IntrinsicEffect effect = IntrinsicEffect::Pure;
  size_t parameter_count = 0;
  std::array<Passing, kMaxParameters> passing{};
  std::array<Pattern, kMaxParameters> parameters{};
  Pattern result;
};

class SignatureReader {
 public:
  constexpr explicit SignatureReader(std::string_view text) : rest_(text) {}

  constexpr bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  constexpr Pattern pattern() {
    Pattern pattern{word()};
    if (!accept("[")) return pattern;
    pattern.arguments[0] = word();
    if (accept(", ")) pattern.arguments[1] = word();
    accept("]");
    return pattern;
  }

 private:
  constexpr std::string_view word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("[],)"));
    rest_.remove_prefix(word.size());
    return word;
  }

  std::string_view rest_;
};

constexpr Description describe(std::string_view name, std::string_view signature, IntrinsicEffect effect) {
  Description description{name, effect};
  SignatureReader reader(signature);
  reader.accept("(");
  while (!reader.accept(") -> ")) {
    const size_t index = description.parameter_count++;
    description.passing.at(index) = reader.accept("mut ")   ? Passing::Lent
                                    : reader.accept("own ") ? Passing::Owned
                                                            : Passing::Borrowed;
    description.parameters.at(index) = reader.pattern();
    reader.accept(", ");
  }
  description.result = reader.pattern();
  return description;
}

constexpr Description kIntrinsics[] = {
#define INCAN_DESCRIPTION(id, name, signature, effect) describe(name, signature, IntrinsicEffect::effect),
    INCAN_INTRINSICS(INCAN_DESCRIPTION)
#undef INCAN_DESCRIPTION
};

const Description& description_of(Intrinsic intrinsic) { return kIntrinsics[static_cast<size_t>(intrinsic)]; }

bool is_plain_scalar(TypeKind kind) { return is_number(kind) || kind == TypeKind::Decimal || kind == TypeKind::Bool; }

TypeKind container_kind(const Pattern& pattern) {
  if (pattern.head == "cell") return TypeKind::Cell;
  return pattern.head == "list" ? TypeKind::List : TypeKind::Dict;
}

/// Matches the types of one call against patterns, remembering what each capital letter stood for.
class Matcher {
 public:
  explicit Matcher(const TypeTable& types) : types_(types) {}

  bool matches(const Pattern& pattern, TypeId id) {
    if (id.index >= types_.size()) return false;
    if (pattern.arguments[0].empty()) return matches(pattern.head, id);
    const Type& type = types_[id];
    const bool single = pattern.arguments[1].empty();
    if (type.kind != container_kind(pattern) || type.arguments.size() != (single ? 1 : 2)) return false;
    return matches(pattern.arguments[0], type.arguments[0]) &&
           (single || matches(pattern.arguments[1], type.arguments[1]));
  }

  bool matches_parameters(const Description& description, std::span<const TypeId> arguments) {
    if (arguments.size() != description.parameter_count) return false;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!matches(description.parameters[i], arguments[i])) return false;
    }
    return true;
  }

  Type instantiate(const Pattern& pattern) const {
    if (pattern.arguments[0].empty()) return types_[instantiate(pattern.head)];
    Type type{.kind = container_kind(pattern)};
    for (const std::string_view word : pattern.arguments) {
      if (!word.empty()) type.arguments.push_back(instantiate(word));
    }
    return type;
  }

 private:
  TypeId instantiate(std::string_view word) const {
    if (word.size() == 1) {
      const TypeId bound = variables_.at(word[0] - 'A');
      return bound ? bound : TypeTable::scalar(TypeKind::Unit);
    }
    size_t kind = 0;
    while (scalar_name(static_cast<TypeKind>(kind)) != word) ++kind;
    return TypeId(kind);
  }

  bool matches(std::string_view word, TypeId id) {
    const TypeKind kind = types_[id].kind;
    if (word.size() > 1) return kind <= TypeKind::Str && scalar_name(kind) == word;
    if ((word == "N" && !is_integer(kind)) || (word == "S" && !is_plain_scalar(kind))) return false;
    TypeId& bound = variables_.at(word[0] - 'A');
    if (!bound) bound = id;
    return bound == id;
  }

  const TypeTable& types_;
  std::array<TypeId, 'Z' - 'A' + 1> variables_;
};

/// The conditions that the table states in comments.
bool meets_side_conditions(const TypeTable& types, Intrinsic intrinsic, std::span<const TypeId> arguments) {
  if (intrinsic == Intrinsic::FunctionName) return types[arguments[0]].kind == TypeKind::Function;
  if (intrinsic == Intrinsic::CellBequeath) {
    const Type& inherited = types[types[arguments[1]].arguments[0]];
    return inherited.kind == TypeKind::List && inherited.arguments == types[arguments[0]].arguments;
  }
  if (intrinsic != Intrinsic::ListSort) return true;
  const TypeKind element = types[types[arguments[0]].arguments[0]].kind;
  return is_plain_scalar(element) || element == TypeKind::Str;
}

}  // namespace

std::optional<Intrinsic> find_intrinsic(std::string_view name) {
  const auto* found = std::find_if(std::begin(kIntrinsics), std::end(kIntrinsics),
                                   [&](const Description& description) { return description.name == name; });
  if (found == std::end(kIntrinsics)) return std::nullopt;
  return static_cast<Intrinsic>(found - std::begin(kIntrinsics));
}

size_t intrinsic_count() { return std::size(kIntrinsics); }

std::string_view name_of(Intrinsic intrinsic) { return description_of(intrinsic).name; }

IntrinsicEffect effect_of(Intrinsic intrinsic) { return description_of(intrinsic).effect; }

std::span<const Passing> parameters_of(Intrinsic intrinsic) {
  const Description& description = description_of(intrinsic);
  return {description.passing.data(), description.parameter_count};
}

bool makes_container(Intrinsic intrinsic) { return !description_of(intrinsic).result.arguments[0].empty(); }

bool accepts(const TypeTable& types, Intrinsic intrinsic, std::span<const TypeId> arguments, TypeId result) {
  const Description& description = description_of(intrinsic);
  Matcher matcher(types);
  return matcher.matches_parameters(description, arguments) && matcher.matches(description.result, result) &&
         meets_side_conditions(types, intrinsic, arguments);
}

std::optional<Type> result_of(const TypeTable& types, Intrinsic intrinsic, std::span<const TypeId> arguments) {
  const Description& description = description_of(intrinsic);
  Matcher matcher(types);
  if (!matcher.matches_parameters(description, arguments)) return std::nullopt;
  return matcher.instantiate(description.result);
}

}  // namespace incan::incnsem
