#include "vm/values/dicts.hpp"

#include <algorithm>

#include "vm/values/equality.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm::dicts {
namespace {

constexpr size_t kFirstCapacity = 4;
constexpr uint32_t kVacant = UINT32_MAX;

/// A view of a dict's entries and of its table, which is never more than half full.
class Table {
 public:
  Table(const Layout& layout, const Dict* dict)
      : entries_(contents(dict)),
        stride_(layout.stride),
        cells_(&at<uint32_t>(entries_ + dict->capacity * stride_)),
        mask_(dict->capacity * 2 - 1) {}

  Address entry(size_t number) const { return entries_ + number * stride_; }

  /// The first entry with this hash that `accept` takes. Entries with one hash come in insertion order.
  template <class Accept>
  int64_t search(Word hash, Accept accept) const {
    for (size_t cell = hash & mask_; cells_[cell] != kVacant; cell = (cell + 1) & mask_) {
      Address candidate = entry(cells_[cell]);
      if (at<Word>(candidate) == hash && accept(cells_[cell], candidate + kWord)) return cells_[cell];
    }
    return kNoEntry;
  }

  void enter(size_t number) { cells_[cell_of(number, kVacant)] = number; }
  size_t probes(size_t number) const { return ((cell_of(number, number) - at<Word>(entry(number))) & mask_) + 1; }
  void clear() { std::fill_n(cells_, mask_ + 1, kVacant); }

 private:
  size_t cell_of(size_t number, uint32_t content) const {
    size_t cell = at<Word>(entry(number)) & mask_;
    while (cells_[cell] != content) cell = (cell + 1) & mask_;
    return cell;
  }

  Address entries_;
  size_t stride_;
  uint32_t* cells_;
  size_t mask_;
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
  const auto search = [&](Word hash, auto equals) {
    if (store.recent_entry < dict->size) {
      Address recent = table.entry(store.recent_entry);
      if (at<Word>(recent) == hash && equals(recent + kWord)) return static_cast<int64_t>(store.recent_entry);
    }
    const int64_t found = table.search(hash, [&](int64_t, Address other) { return equals(other); });
    store.recent_entry = found;
    return found;
  };
  if (layout.key->kind == TypeKind::Str) {
    String* text = at<String*>(key);
    return search(strings::hash(text), [=](Address other) { return strings::equal(text, at<String*>(other)); });
  }
  if (layout.key->kind == TypeKind::I64) {
    const Word number = at<Word>(key);
    return search(hash_word(number), [=](Address other) { return at<Word>(other) == number; });
  }
  return search(hash_value(store, *layout.key, key),
                [&](Address other) { return values_equal(store, *layout.key, key, other); });
}

int64_t probe(Store& store, Dict* dict, Address key, int64_t after) {
  if (dict->size == 0) return kNoEntry;
  const Layout& layout = store.layout_of(dict);
  return Table(layout, dict).search(hash_value(store, *layout.key, key), [=](int64_t number, Address) {
    return number > after;
  });
}

void push(Store& store, Dict*& dict, Address key, Address value) {
  const Layout& layout = store.layout_of(store.unique(dict));
  if (dict->size == dict->capacity) grow(store, layout, dict);
  Table table(layout, dict);
  Address entry = table.entry(dict->size);
  at<Word>(entry) = hash_value(store, *layout.key, key);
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
