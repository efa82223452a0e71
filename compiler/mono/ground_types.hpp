#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/checked/library.hpp"
#include "compiler/diagnostics/limit.hpp"

namespace incan::mono {

using sem::TypeId;
using TypeList = std::vector<TypeId>;

/// A part of the standard library failed its check, which has been reported.
struct BrokenLibrary : std::exception {};

/// Answers questions about checker types that mention no type parameter.
class GroundTypes {
 public:
  explicit GroundTypes(sem::Library& library) : library_(library), program_(library.program()) {}

  /// With each opaque type replaced by the one behind it.
  TypeId revealed(TypeId type);
  /// Revealed and thawed throughout. The functions below take and give such types.
  TypeId canonical(TypeId type);

  /// The fields of each variant, as the run time numbers them. A tuple, model, class or newtype has one variant, and a
  /// union has one for each member. Other types have none.
  const std::vector<TypeList>& variants(TypeId type);
  /// The variant that holds `member`, if `type` is a union with that member.
  std::optional<uint32_t> member_number(TypeId type, TypeId member);
  bool is_record(TypeId type) const;
  /// Of a list or bytes, a set, or the keys of a dict.
  TypeId element(TypeId type) const;
  /// Of a dict, or unit for a set.
  TypeId mapped(TypeId type) const;

  /// Whether a value of the type is, or has anywhere inside it, a value whose type passes the test. `cleared` keeps
  /// the types that do not, from one search with this test to the next.
  bool holds(TypeId type, const std::function<bool(TypeId)>& test, std::set<TypeId>* cleared = nullptr);

 private:
  TypeId behind(const sem::Type& opaque);
  std::vector<TypeList> compute_variants(TypeId type);

  sem::Library& library_;
  sem::Program& program_;
  std::map<TypeId, TypeId> revealed_;
  std::map<TypeId, TypeId> canonical_;
  std::map<TypeId, std::vector<TypeList>> variants_;
  size_t reveal_depth_ = 0;
};

}  // namespace incan::mono
