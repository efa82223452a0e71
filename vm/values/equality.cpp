#include "vm/values/equality.hpp"

#include <boost/container/small_vector.hpp>

#include "incnsem/number_rules.hpp"
#include "vm/interpreter/meter.hpp"
#include "vm/values/dicts.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm {
namespace {

bool is_wide(TypeKind kind) { return kind == TypeKind::I128 || kind == TypeKind::U128; }
bool is_plain(const Layout& layout) { return incnsem::is_integer(layout.kind) || layout.kind == TypeKind::Bool; }
Address fields_of(const Layout& layout, Address value) { return layout.on_heap ? contents(at<Object*>(value)) : value; }

/// The first byte mostly decides, which saves a call.
int compare_texts(std::string_view left, std::string_view right) {
  if (left.empty() || right.empty() || left[0] == right[0]) return left.compare(right);
  return static_cast<unsigned char>(left[0]) - static_cast<unsigned char>(right[0]);
}

/// A record of strings and plain values. Most compound keys are, and they need no walk.
bool is_flat(const Layout& layout) {
  if (layout.kind != TypeKind::Record || layout.on_heap) return false;
  for (const Member& field : layout.variants[0].fields) {
    if (!field.layout->plain && field.layout->kind != TypeKind::Str) return false;
  }
  return true;
}

/// Calls `visit(offset, is_string)` for each word of a flat record, while it says yes.
template <class Visit>
bool all_words(const Layout& layout, Visit visit) {
  auto pointer = layout.shape.pointers.begin();
  for (Offset offset = 0; offset < layout.size; offset += kWord) {
    const bool is_string = pointer != layout.shape.pointers.end() && *pointer == offset;
    pointer += is_string ? 1 : 0;
    if (!visit(offset, is_string)) return false;
  }
  return true;
}

/// Values of one layout that lie side by side and still await a visit. Hashing uses only `left`.
struct Run {
  const Layout* layout;
  Address left;
  Address right;
  size_t count;
};

class Walk {
 public:
  explicit Walk(Store& store) : meter_(store.meter) {}

  void add(const Layout& layout, Address left, Address right, size_t count = 1) {
    if (count > 0 && layout.size > 0) runs_.push_back({&layout, left, right, count});
  }

  /// Visits until none is left, or until `visit` says no.
  template <class Visit>
  bool drain(Visit visit) {
    for (uint64_t visits = 1; !runs_.empty(); ++visits) {
      if (visits % kVisitsPerCharge == 0 && meter_ != nullptr) meter_->charge(kVisitsPerCharge);
      const Run next = runs_.back();
      runs_.pop_back();
      add(*next.layout, next.left + next.layout->size, next.right + next.layout->size, next.count - 1);
      if (!visit(*next.layout, next.left, next.right)) return false;
    }
    return true;
  }

 private:
  /// A value that shares its parts can have exponentially many, so a long walk counts as steps.
  static constexpr uint64_t kVisitsPerCharge = 256;

  Meter* meter_;
  boost::container::small_vector<Run, 8> runs_;
};

class Comparer {
 public:
  Comparer(Store& store, bool comparing_keys) : store_(store), comparing_keys_(comparing_keys), walk_(store) {}

  bool equal(const Layout& layout, Address left, Address right) {
    return visit(layout, left, right) &&
           walk_.drain([this](const Layout& part, Address a, Address b) { return visit(part, a, b); });
  }

 private:
  bool visit(const Layout& layout, Address left, Address right) {
    switch (layout.kind) {
      case TypeKind::Unit: return true;
      case TypeKind::F32:
      case TypeKind::F64:
      case TypeKind::Float: return at<double>(left) == at<double>(right);
      case TypeKind::Str: return strings::equal(at<String*>(left), at<String*>(right));
      case TypeKind::List: return visit_lists(layout, at<List*>(left), at<List*>(right));
      case TypeKind::Dict: return visit_dicts(layout, at<Dict*>(left), at<Dict*>(right));
      case TypeKind::Record:
      case TypeKind::Enum: return visit_fields(layout, fields_of(layout, left), fields_of(layout, right));
      case TypeKind::Function:
      case TypeKind::Cell:
      case TypeKind::Generator: return false;
      default: return compare_scalars(layout.kind, left, right) == 0;
    }
  }

  bool visit_lists(const Layout& layout, const List* left, const List* right) {
    if (left->size != right->size) return false;
    if (is_plain(*layout.item)) return std::memcmp(contents(left), contents(right), left->size * layout.stride) == 0;
    walk_.add(*layout.item, contents(left), contents(right), left->size);
    return true;
  }

  bool visit_dicts(const Layout& layout, Dict* left, Dict* right) {
    if (left->size != right->size) return false;
    if (comparing_keys_) raise("TypeError: a dict cannot be part of a key");
    for (size_t number = 0; number < left->size; ++number) {
      Address entry = contents(left) + number * layout.stride;
      Address other = entry_with_key(layout, right, entry + layout.key_offset());
      if (other == nullptr) return false;
      walk_.add(*layout.item, entry + layout.value_offset(), other + layout.value_offset());
    }
    return true;
  }

  /// This is the one recursion, and it goes one level deep.
  Address entry_with_key(const Layout& layout, Dict* dict, Address key) {
    for (int64_t number = dicts::kNoEntry; (number = dicts::probe(store_, dict, key, number)) != dicts::kNoEntry;) {
      Address entry = contents(dict) + number * layout.stride;
      if (Comparer(store_, true).equal(*layout.key, key, entry + layout.key_offset())) return entry;
    }
    return nullptr;
  }

  bool visit_fields(const Layout& layout, Address left, Address right) {
    const Variant& variant = layout.variant_at(left);
    if (&variant != &layout.variant_at(right)) return false;
    for (const auto& [offset, field] : variant.fields) {
      if (field->kind != TypeKind::I64) {
        walk_.add(*field, left + offset, right + offset);
      } else if (at<Word>(left, offset) != at<Word>(right, offset)) {
        return false;
      }
    }
    return true;
  }

  Store& store_;
  bool comparing_keys_;
  Walk walk_;
};

class Hasher {
 public:
  explicit Hasher(Store& store) : walk_(store) {}

  Word hash(const Layout& layout, Address value) {
    visit(layout, value);
    walk_.drain([this](const Layout& part, Address next, Address) {
      visit(part, next);
      return true;
    });
    return mix(0, state_);
  }

 private:
  void add(Word word) { state_ = mix(state_, word); }
  void add_wide(Int128 value) {
    add(static_cast<Word>(value));
    add(static_cast<Word>(value >> 64));
  }

  void visit(const Layout& layout, Address value) {
    switch (layout.kind) {
      case TypeKind::Unit:
      case TypeKind::Function:
      case TypeKind::Cell:
      case TypeKind::Generator: return;
      case TypeKind::I128:
      case TypeKind::U128: return add_wide(load<Int128>(value));
      case TypeKind::F32:
      case TypeKind::F64:
      case TypeKind::Float: return add(at<double>(value) == 0 ? 0 : at<Word>(value));
      case TypeKind::Decimal: return visit_decimal(value);
      case TypeKind::Str: return add(strings::hash(at<String*>(value)));
      case TypeKind::List: return visit_list(layout, at<List*>(value));
      case TypeKind::Dict: return add(at<Dict*>(value)->size);
      case TypeKind::Record:
      case TypeKind::Enum: return visit_fields(layout, fields_of(layout, value));
      default: return add(at<Word>(value));
    }
  }

  void visit_decimal(Address value) {
    auto coefficient = load<Int128>(value);
    auto scale = static_cast<unsigned>(at<Word>(value, kDecimalScale));
    incnsem::normalize_decimal(coefficient, scale);
    add_wide(coefficient);
    add(scale);
  }

  void visit_list(const Layout& layout, const List* list) {
    add(list->size);
    if (!layout.item->narrow()) return walk_.add(*layout.item, contents(list), contents(list), list->size);
    for (const char byte : lists::bytes_of(list)) add(static_cast<unsigned char>(byte));
  }

  void visit_fields(const Layout& layout, Address fields) {
    if (layout.kind == TypeKind::Enum) add(at<Word>(fields));
    for (const auto& [offset, field] : layout.variant_at(fields).fields) {
      if (field->kind == TypeKind::I64) {
        add(at<Word>(fields, offset));
      } else {
        walk_.add(*field, fields + offset, fields + offset);
      }
    }
  }

  Word state_ = 0;
  Walk walk_;
};

}  // namespace

Int128 read_integer(TypeKind kind, Address value) {
  if (is_wide(kind)) return load<Int128>(value);
  return incnsem::is_signed(kind) ? Int128{at<int64_t>(value)} : Int128{at<uint64_t>(value)};
}

void write_integer(TypeKind kind, Address to, Int128 value) {
  if (is_wide(kind)) return store(to, value);
  at<Word>(to) = static_cast<Word>(value);
}

int compare_scalars(TypeKind kind, Address left, Address right) {
  if (kind == TypeKind::Str) return compare_texts(at<String*>(left)->view(), at<String*>(right)->view());
  if (kind != TypeKind::Decimal)
    return incnsem::compare_integers(read_integer(kind, left), read_integer(kind, right), kind);
  return incnsem::compare_decimals(load<Int128>(left), at<Word>(left, kDecimalScale), load<Int128>(right),
                                   at<Word>(right, kDecimalScale));
}

bool values_equal(Store& store, const Layout& layout, Address left, Address right) {
  if (!is_flat(layout)) return Comparer(store, false).equal(layout, left, right);
  return all_words(layout, [&](Offset offset, bool is_string) {
    return is_string ? strings::equal(at<String*>(left, offset), at<String*>(right, offset))
                     : at<Word>(left, offset) == at<Word>(right, offset);
  });
}

Word hash_value(Store& store, const Layout& layout, Address value) {
  if (layout.kind == TypeKind::Str) return strings::hash(at<String*>(value));
  if (is_plain(layout) && !is_wide(layout.kind)) return hash_word(at<Word>(value));
  if (!is_flat(layout)) return Hasher(store).hash(layout, value);
  Word state = 0;
  all_words(layout, [&](Offset offset, bool is_string) {
    state = mix(state, is_string ? strings::hash(at<String*>(value, offset)) : at<Word>(value, offset));
    return true;
  });
  return mix(0, state);
}

}  // namespace incan::vm
