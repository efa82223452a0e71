#include "vm/values/dicts.hpp"

#include <algorithm>

#include "vm/values/equality.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm::dicts {
namespace {

constexpr size_t kFirstCapacity = 4;
constexpr uint32_t kVacant = UINT32_MAX;

/// A string of less than a word is its own hash, with its size in the lowest byte. No other hash has that byte so low.
bool is_short(const String* text) { return text->size < kWord; }
Word hash_text(String* text) {
  return is_short(text) ? strings::leading_word(text) | text->size : Word{strings::hash(text)} << 8 | 0xFF;
}

Word hash_words(Address key, Offset bytes) {
  Word state = 0;
  for (Offset offset = 0; offset < bytes; offset += kWord) state = mix(state, at<Word>(key, offset));
  return state;
}

Word hash_key(Store& store, const Layout& layout, Address key) {
  if (layout.is_own_hash()) return at<Word>(key);
  if (layout.kind == TypeKind::Str) return hash_text(at<String*>(key));
  return layout.plain ? hash_words(key, layout.size) : hash_value(store, layout, key);
}

/// A view of a dict's entries and of its table, which is never more than half full. A cell has an entry's number in its
/// low bits and a part of the hash in the rest, so that a search seldom looks at a wrong entry.
class Table {
 public:
  Table(const Layout& layout, const Dict* dict)
      : entries_(contents(dict)),
        stride_(layout.stride),
        cells_(&at<uint32_t>(entries_ + dict->capacity * stride_)),
        mask_(dict->capacity * 2 - 1) {}

  Address entry(size_t number) const { return entries_ + number * stride_; }

  /// The first entry with this hash that `accept` takes, given its number and what follows the hash. Entries with one
  /// hash come in insertion order.
  template <class Accept>
  int64_t search(Word hash, Accept accept) const {
    const uint32_t code = code_of(hash);
    for (uint32_t cell = code & mask_; cells_[cell] != kVacant; cell = after(cell, code)) {
      const uint32_t number = cells_[cell] ^ (code & ~mask_);
      if (number <= mask_ && at<Word>(entry(number)) == hash && accept(number, entry(number) + kWord)) return number;
    }
    return kNoEntry;
  }

  void enter(uint32_t number) {
    const uint32_t code = code_of(at<Word>(entry(number)));
    uint32_t cell = code & mask_;
    while (cells_[cell] != kVacant) cell = after(cell, code);
    cells_[cell] = (code & ~mask_) | number;
  }

  size_t probes(uint32_t number) const {
    const uint32_t code = code_of(at<Word>(entry(number)));
    size_t count = 1;
    for (uint32_t cell = code & mask_; (cells_[cell] & mask_) != number; cell = after(cell, code)) ++count;
    return count;
  }

  void clear() { std::fill_n(cells_, size_t{mask_} + 1, kVacant); }

 private:
  /// Only the bits that the table is too small for are scrambled, so neighbouring integers take neighbouring cells.
  uint32_t code_of(Word hash) const { return (hash & mask_) + mix(0, hash & ~Word{mask_}); }
  /// Steps of one would have to cross such a run of cells.
  uint32_t after(uint32_t cell, uint32_t code) const { return (cell + (mix(0, code) | 1)) & mask_; }

  Address entries_;
  size_t stride_;
  uint32_t* cells_;
  uint32_t mask_;
};

void grow(Store& store, const Layout& layout, Dict*& dict) {
  const size_t capacity = std::max(kFirstCapacity, dict->capacity * 2);
  dict = static_cast<Dict*>(store.heap().grow(dict, sizeof(Dict) + collection_bytes(layout, dict->capacity),
                                              sizeof(Dict) + collection_bytes(layout, capacity)));
  dict->capacity = capacity;
  Table table(layout, dict);
  table.clear();
  for (size_t number = 0; number < dict->size; ++number) table.enter(number);
}

}  // namespace

Dict* make(Store& store, const Layout& layout) {
  Dict* dict = store.allocate<Dict>(layout.id, 0);
  dict->size = dict->capacity = 0;
  return dict;
}

int64_t find(Store& store, Dict* dict, Address key) {
  if (dict->size == 0) return kNoEntry;
  const Layout& layout = store.layout_of(dict);
  const Table table(layout, dict);
  const Layout& type = *layout.key;
  if (type.kind == TypeKind::Str) {
    String* text = at<String*>(key);
    return table.search(hash_text(text), [=](int64_t, Address other) {
      return is_short(text) || strings::equal(text, at<String*>(other));
    });
  }
  if (type.is_own_hash()) return table.search(at<Word>(key), [](int64_t, Address) { return true; });
  if (type.plain) {
    return table.search(hash_words(key, type.size), [&](int64_t, Address other) {
      Word difference = 0;
      for (Offset offset = 0; offset < type.size; offset += kWord)
        difference |= at<Word>(key, offset) ^ at<Word>(other, offset);
      return difference == 0;
    });
  }
  return table.search(hash_value(store, type, key),
                      [&](int64_t, Address other) { return values_equal(store, type, key, other); });
}

int64_t probe(Store& store, Dict* dict, Address key, int64_t after) {
  if (dict->size == 0) return kNoEntry;
  const Layout& layout = store.layout_of(dict);
  return Table(layout, dict).search(hash_key(store, *layout.key, key), [=](int64_t number, Address) {
    return number > after;
  });
}

void push(Store& store, Dict*& dict, Address key, Address value) {
  const Layout& layout = store.layout_of(store.unique(dict));
  if (dict->size == dict->capacity) grow(store, layout, dict);
  Table table(layout, dict);
  Address entry = table.entry(dict->size);
  at<Word>(entry) = hash_key(store, *layout.key, key);
  copy_words(entry + layout.key_offset(), key, layout.key->size);
  copy_words(entry + layout.value_offset(), value, layout.item->size);
  table.enter(dict->size++);
}

size_t count_probes(Store& store, Dict* dict) {
  const Table table(store.layout_of(dict), dict);
  size_t probes = 0;
  for (size_t number = 0; number < dict->size; ++number) probes += table.probes(number);
  return probes;
}

}  // namespace incan::vm::dicts
