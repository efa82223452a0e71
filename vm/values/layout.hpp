#pragma once

#include <vector>

#include "incnsem/types.hpp"
#include "vm/values/objects.hpp"

namespace incan::vm {

using incnsem::TypeId;
using incnsem::TypeKind;

struct Layout;

struct Member {
  Offset offset;
  const Layout* layout;
};

/// A word of an inline enum that is a counted pointer in some variants.
struct TaggedPointer {
  Offset tag;
  Offset pointer;
  Word variants;  ///< A bit for each.

  bool is_in(Address value) const { return (variants >> at<Word>(value, tag) & 1) != 0; }
};

/// Where the counted pointers are, in a value or a frame.
struct Shape {
  std::vector<Offset> pointers;
  std::vector<TaggedPointer> tagged;
  /// Inline enums that are too intricate for `tagged`, and records with too many pointers to list again.
  std::vector<Member> enums;

  bool empty() const { return pointers.empty() && tagged.empty() && enums.empty(); }
  void add(const Layout& part, Offset offset);
};

/// The fields of a record or of one variant. Offsets count from the value, or from the contents of its box.
struct Variant {
  std::vector<Member> fields;
  Shape shape;
};

/// A record is its fields in order, and an enum is a tag word followed by its largest payload.
struct Layout {
  TypeId id;
  TypeKind kind = TypeKind::Unit;
  Offset size = 0;  ///< Of a value, so one word for anything on the heap.
  Shape shape;
  bool on_heap = false;
  bool plain = false;      ///< Whether two values are equal exactly when their words are.
  Offset inline_size = 0;  ///< Records and enums: the size of the fields, boxed or not.
  std::vector<Variant> variants;
  const Layout* key = nullptr;   ///< Dicts.
  const Layout* item = nullptr;  ///< A list's element, a dict's value or a cell's content.
  Offset stride = 0;             ///< From one element or entry to the next.

  bool managed() const { return !shape.empty(); }
  bool boxed() const { return on_heap && (kind == TypeKind::Record || kind == TypeKind::Enum); }
  /// Such a value takes one byte in a list, and so is reached by the byte wherever it may be a list's element.
  bool narrow() const { return kind == TypeKind::Bool || kind == TypeKind::U8; }
  /// Records and enums: the variant that these fields hold.
  const Variant& variant_at(Address fields) const { return variants[kind == TypeKind::Enum ? at<Word>(fields) : 0]; }
  /// Such a key needs no hash beside it in a dict's entry.
  bool is_own_hash() const { return plain && size == kWord; }
  Offset key_offset() const { return key->is_own_hash() ? 0 : kWord; }
  Offset value_offset() const { return key_offset() + key->size; }
};

/// A decimal is its 128-bit coefficient, then its written scale.
constexpr Offset kDecimalScale = 2 * kWord;

/// Lays out every type, indexed by its id. Raises if one is too large or nested too deeply.
std::vector<Layout> lay_out(const incnsem::TypeTable& types);

}  // namespace incan::vm
