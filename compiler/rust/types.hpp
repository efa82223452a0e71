#pragma once

#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/rust/text.hpp"
#include "incnsem/types.hpp"

namespace incan::rust {

using incnsem::TypeId;

/// Names something that has no translation.
class Untranslatable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The Rust spelling of each type, and the definitions that the spellings handed out so far need. Records and enums
/// lie inline, with an `Rc` only where a type would otherwise contain itself.
class Types {
 public:
  explicit Types(const incnsem::TypeTable& table) : table_(table) {}

  const std::string& name(TypeId type);
  /// The `dyn Fn` inside a function value.
  std::string code_of(TypeId function);
  bool is_boxed(TypeId owner, TypeId field);
  /// The method that reaches one field of one variant.
  std::string accessor(TypeId owner, uint32_t variant, uint32_t field, bool writes);
  /// Gives the type, and all that it holds, `PartialEq` and `Digest`.
  void require_comparable(TypeId type);

  void write_definitions(Lines& out);

 private:
  using Accessor = std::tuple<TypeId, uint32_t, uint32_t, bool>;

  std::string spell(TypeId type);
  std::string stored_as(TypeId owner, TypeId field);
  const std::set<TypeId>& held_inline(TypeId type, bool through_enums);
  void write_nominal(TypeId type, Lines& out);
  void write_enum_methods(TypeId type, Lines& out);
  void write_digest(TypeId type, Lines& out);

  const incnsem::TypeTable& table_;
  std::map<TypeId, std::string> names_;
  std::vector<TypeId> nominal_;
  std::vector<std::string> aliases_;
  std::set<Accessor> accessors_;
  std::set<TypeId> comparable_;
  std::map<std::pair<TypeId, bool>, std::set<TypeId>> held_inline_;
};

}  // namespace incan::rust
