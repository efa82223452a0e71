#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "receipts/support/id.hpp"

namespace incan::incnsem {

using TypeId = Id<struct TypeTag>;

/// Every type that exists at run time. Tuples, models, classes and newtypes are records; `Option`, `Result` and unions
/// are enums; `bytes` is a list of `u8`; a set is a dict of units; frozen types are their ordinary forms.
enum class TypeKind : uint8_t {
  Unit,
  Bool,
  I8,
  I16,
  I32,
  I64,
  I128,
  ISize,
  U8,
  U16,
  U32,
  U64,
  U128,
  USize,
  F32,    ///< Always finite.
  F64,    ///< Always finite.
  Float,  ///< May be infinite or NaN.
  Decimal,
  Str,
  List,       ///< arguments: element
  Dict,       ///< arguments: key, value
  Record,     ///< variants: exactly one
  Enum,       ///< variants: any number
  Function,   ///< arguments: parameters, then the result
  Generator,  ///< arguments: item. Copies share one frame.
  Cell,       ///< arguments: content. Copies share one value, or the lack of one.
};

constexpr TypeKind kLastTypeKind = TypeKind::Cell;

constexpr bool is_nominal(TypeKind kind) { return kind == TypeKind::Record || kind == TypeKind::Enum; }
constexpr bool is_signed(TypeKind kind) { return kind >= TypeKind::I8 && kind <= TypeKind::ISize; }
constexpr bool is_unsigned(TypeKind kind) { return kind >= TypeKind::U8 && kind <= TypeKind::USize; }
constexpr bool is_integer(TypeKind kind) { return is_signed(kind) || is_unsigned(kind); }
constexpr bool is_float(TypeKind kind) { return kind >= TypeKind::F32 && kind <= TypeKind::Float; }
constexpr bool is_number(TypeKind kind) { return is_integer(kind) || is_float(kind); }

/// Pointer-sized integers have 64 bits on every machine, so that packages are portable.
constexpr unsigned bit_width(TypeKind number) {
  switch (number) {
    case TypeKind::I8:
    case TypeKind::U8: return 8;
    case TypeKind::I16:
    case TypeKind::U16: return 16;
    case TypeKind::I32:
    case TypeKind::U32:
    case TypeKind::F32: return 32;
    case TypeKind::I128:
    case TypeKind::U128: return 128;
    default: return 64;
  }
}

/// The source spelling of a kind up to `Str`: "None", "int", "u8", "float".
constexpr std::string_view scalar_name(TypeKind kind) {
  constexpr std::string_view kNames[] = {"None", "bool", "i8",   "i16",   "i32", "int", "i128",  "isize",   "u8", "u16",
                                         "u32",  "u64",  "u128", "usize", "f32", "f64", "float", "decimal", "str"};
  return kNames[static_cast<size_t>(kind)];
}

constexpr uint8_t kMaxDecimalPrecision = 38;

/// `Option` and `Result` number their variants so.
constexpr uint32_t kNoneVariant = 0;
constexpr uint32_t kSomeVariant = 1;
constexpr uint32_t kOkVariant = 0;
constexpr uint32_t kErrVariant = 1;

struct Type {
  TypeKind kind = TypeKind::Unit;
  /// Records and enums: the identity of the declaration (`main::Point`, `Option`, `tuple`, `union`). The same name
  /// with the same arguments is the same type.
  std::string name;
  std::vector<TypeId> arguments;
  std::vector<bool> lent;  ///< Functions: for each parameter, whether it is a `mut` place.
  uint8_t precision = 0;   ///< Decimals.
  uint8_t scale = 0;

  auto operator<=>(const Type&) const = default;
};

using Fields = std::vector<TypeId>;

/// Interns types, so that equal types have equal ids.
class TypeTable {
 public:
  /// Starts with each kind from `Unit` to `Str` (`Decimal` as `decimal[38, 0]`) at the id that `scalar` gives.
  TypeTable();
  static constexpr TypeId scalar(TypeKind kind) { return TypeId(static_cast<size_t>(kind)); }

  TypeId intern(const Type& type);
  /// Nothing if the type was never interned.
  TypeId find(const Type& type) const;
  /// Gives a record or enum its fields, once. It is apart from `intern` because they may mention the type itself.
  void define(TypeId id, std::vector<Fields> variants);

  const Type& operator[](TypeId id) const { return entries_[id].type; }
  const std::vector<Fields>& variants(TypeId id) const { return entries_[id].variants; }
  size_t size() const { return entries_.size(); }
  /// Whether a value can own heap memory, so that copying it is more than copying bits. A record or enum that
  /// contains itself is boxed, and so is managed.
  bool is_managed(TypeId id) const { return entries_[id].managed; }
  std::string display(TypeId id) const;

 private:
  struct Entry {
    Type type;
    std::vector<Fields> variants;
    // A record or enum counts as managed until all its fields are known not to be, which a cycle never is.
    bool managed = true;
    size_t managed_fields = 0;
    std::vector<TypeId> containers;
  };
  void mark_unmanaged(TypeId id);

  Arena<TypeId, Entry> entries_;
  std::map<Type, TypeId> ids_;
};

}  // namespace incan::incnsem
