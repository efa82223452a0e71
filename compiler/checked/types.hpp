#pragma once

#include <map>
#include <span>
#include <vector>

#include "incnsem/types.hpp"

namespace incan::sem {

/// Shared with the run-time table, so that one Body IR serves generic and monomorphic code. Which table an id belongs
/// to follows from the stage; the ids of the scalar types are the same in both.
using incnsem::TypeId;
using Scalar = incnsem::TypeKind;

using DeclId = Id<struct DeclTag>;
using FunctionId = Id<struct FunctionTag>;
using GlobalId = Id<struct GlobalTag>;
using ParamId = Id<struct ParamTag>;

enum class TypeKind : uint8_t {
  Scalar,  ///< index: a Scalar from Unit to Str. A decimal has `precision` and `scale`.
  Bytes,
  List,       ///< arguments: element
  Set,        ///< arguments: element
  Dict,       ///< arguments: key, value
  Tuple,      ///< arguments: elements
  Option,     ///< arguments: payload
  Result,     ///< arguments: value, error
  Union,      ///< arguments: two or more members, in order of id, none a union or unit
  Function,   ///< arguments: parameters, then the result
  Generator,  ///< arguments: item. `Iterator[T]` as a type is this too.
  Nominal,    ///< index: a DeclId; arguments: its type arguments. For a trait, only in bounds and adoptions.
  Param,      ///< index: a ParamId
  Opaque,     ///< What function `index`, with these type arguments, returns behind a trait.
  Token,      ///< `Type[T]`, a unit at run time. arguments: T
  Never,      ///< Of an expression that jumps away; a unit at run time.
  Variable,   ///< Still being inferred. Never in a checked body.
  Error,      ///< Already reported; compatible with everything.
};

constexpr uint32_t bit_of(TypeKind kind) { return 1U << static_cast<int>(kind); }

struct Type {
  TypeKind kind = TypeKind::Error;
  uint32_t index = 0;
  std::vector<TypeId> arguments;
  bool frozen = false;           ///< The constant form of a string, bytes, list, set or dict.
  std::vector<bool> marked;      ///< Functions: for each parameter, whether it is a `mut` place.
  bool positional_rest = false;  ///< Functions: has `*args`, as a list parameter at the end or just before `**kwargs`.
  bool keyword_rest = false;
  uint8_t precision = 0;
  uint8_t scale = 0;

  auto operator<=>(const Type&) const = default;
};

constexpr TypeId scalar(Scalar kind) { return incnsem::TypeTable::scalar(kind); }
constexpr TypeId kUnit = scalar(Scalar::Unit);
constexpr TypeId kBool = scalar(Scalar::Bool);
constexpr TypeId kInt = scalar(Scalar::I64);
constexpr TypeId kFloat = scalar(Scalar::Float);
constexpr TypeId kStr = scalar(Scalar::Str);
constexpr TypeId kFrozenStr{kStr.index + 1};
constexpr TypeId kBytes{kStr.index + 2};
constexpr TypeId kNever{kStr.index + 3};
constexpr TypeId kError{kStr.index + 4};

constexpr bool is_integer(TypeId type) { return type <= kStr && incnsem::is_integer(static_cast<Scalar>(type.index)); }
constexpr bool is_float(TypeId type) { return type <= kStr && incnsem::is_float(static_cast<Scalar>(type.index)); }
constexpr bool is_number(TypeId type) { return is_integer(type) || is_float(type); }
constexpr bool is_text(TypeId type) { return type == kStr || type == kFrozenStr; }

/// Interns types, so that equal types have equal ids.
class Types {
 public:
  Types();
  Types(Types&&) = default;
  Types& operator=(Types&&) = default;

  /// Throws LimitExceeded for a type that is too large.
  TypeId intern(const Type& type);
  TypeId make(TypeKind kind, std::vector<TypeId> arguments) { return intern({kind, 0, std::move(arguments)}); }
  TypeId nominal(DeclId decl, std::vector<TypeId> arguments = {}) {
    return intern({TypeKind::Nominal, decl.index, std::move(arguments)});
  }
  TypeId param(ParamId id) { return intern({TypeKind::Param, id.index}); }
  TypeId function(std::vector<TypeId> parameters, TypeId result);
  /// Flattens and orders. One member is that member, and a unit or an `Option` among several makes an `Option`.
  TypeId union_of(const std::vector<TypeId>& members);
  TypeId thawed(TypeId id);

  const Type& operator[](TypeId id) const { return *entries_[id.index].type; }
  TypeKind kind(TypeId id) const { return entries_[id.index].kind; }
  TypeId argument(TypeId id, size_t position = 0) const { return (*this)[id].arguments[position]; }
  bool is_decimal(TypeId id) const;
  /// Whether a type of that kind occurs anywhere in it. Takes constant time.
  bool mentions(TypeId id, TypeKind kind) const { return (kinds_in(id) & bit_of(kind)) != 0; }
  /// The `bit_of` each kind that occurs in it.
  uint32_t kinds_in(TypeId id) const { return entries_[id.index].kinds; }
  /// The number of nodes in the type written out in full.
  uint32_t weight(TypeId id) const { return entries_[id.index].weight; }

  TypeId with_arguments(TypeId id, std::vector<TypeId> arguments);
  /// Replaces each of `params` by the argument at the same position.
  TypeId substitute(TypeId id, std::span<const ParamId> params, std::span<const TypeId> arguments);

 private:
  struct Entry {
    const Type* type = nullptr;  ///< Its key in `ids_`.
    TypeKind kind = TypeKind::Error;
    uint32_t kinds = 0;
    uint32_t weight = 1;
  };
  std::vector<Entry> entries_;
  std::map<Type, TypeId> ids_;
};

}  // namespace incan::sem
