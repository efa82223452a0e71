#pragma once

#include "compiler/checked/types.hpp"

namespace incan::check {

/// The types of one body that are not known yet, and what has been learnt about them.
class Inference {
 public:
  explicit Inference(sem::Types& types) : types_(types) {}

  /// `fallback` is its type if nothing else settles it.
  sem::TypeId fresh(sem::TypeId fallback = {});
  std::vector<sem::TypeId> fresh_types(size_t count);
  /// The type with everything known so far put in.
  sem::TypeId resolve(sem::TypeId type) {
    return type && types_.mentions(type, sem::TypeKind::Variable) ? resolve_variables(type) : type;
  }
  /// Makes the two equal, or else changes nothing.
  bool unify(sem::TypeId a, sem::TypeId b);
  void apply_fallbacks();

  size_t mark() const { return trail_.size(); }
  /// Forgets what was learnt since `mark`.
  void rollback(size_t mark);

 private:
  struct Variable {
    sem::TypeId value;
    sem::TypeId fallback;
  };

  sem::TypeId resolve_variables(sem::TypeId type);
  bool unify_parts(sem::TypeId a, sem::TypeId b);
  bool unify_members(const sem::Type& a, const sem::Type& b);
  bool bind(sem::TypeId variable, sem::TypeId value);
  bool occurs(sem::TypeId variable, sem::TypeId type) const;

  sem::Types& types_;
  std::vector<Variable> variables_;
  std::vector<uint32_t> trail_;
};

}  // namespace incan::check
