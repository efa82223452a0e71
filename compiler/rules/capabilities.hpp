#pragma once

#include "compiler/checked/program.hpp"

namespace incan::rules {

constexpr std::string_view name_of(sem::Derive derive) { return sem::kDeriveNames[static_cast<size_t>(derive)]; }

constexpr bool is_json(sem::Derive derive) {
  return derive == sem::Derive::Serialize || derive == sem::Derive::Deserialize;
}

/// Whether having the first capability means having the second.
bool implies(sem::Derive held, sem::Derive wanted);

/// Whether the declaration has the capability by a derive, be it written, implied or automatic.
bool derives(const sem::Program& program, const sem::Decl& decl, sem::Derive capability);

/// Whether the type adopts, or is bound by, a trait that gives the capability.
bool adopts(sem::Program& program, sem::TypeId type, sem::Derive capability);

/// Whether the type meets the capability as a bound, and has its methods. That is stricter than `supports` for JSON: a
/// builtin type has a JSON form, as has an enum or newtype without the derive, but none of them has the trait.
bool implements(sem::Program& program, sem::TypeId type, sem::Derive capability);

struct Support {
  sem::TypeId lacking;  ///< The innermost part of the type that lacks the capability; no id if none does.
  /// The type parameters that have no bound for it, and so must have it wherever they are instantiated.
  std::vector<sem::ParamId> assumed;
};

Support support_of(sem::Program& program, sem::TypeId type, sem::Derive capability);

/// Advice on a type that lacks the capability; may be empty.
std::string how_to_gain(const sem::Program& program, sem::TypeId lacking, sem::Derive capability);

/// As `support_of`, for Eq and Hash together.
Support key_support_of(sem::Program& program, sem::TypeId type);
std::string how_to_become_key(const sem::Program& program, sem::TypeId lacking);

}  // namespace incan::rules
