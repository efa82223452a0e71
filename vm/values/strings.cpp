#include "vm/values/strings.hpp"

#include <algorithm>

#include "incnsem/number_rules.hpp"
#include "incnsem/string_rules.hpp"
#include "receipts/support/unicode.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/lists.hpp"

namespace incan::vm::strings {
namespace {

constexpr size_t kMaxSize = UINT32_MAX - Heap::kGranule;

/// Most strings are a few bytes long, where a call to `memcpy` costs more than the copy.
[[gnu::always_inline]] inline void copy_bytes(char* to, const char* from, size_t size) {
  if (size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

/// Copies a whole granule at once from a short string, since each has room for one.
[[gnu::always_inline]] inline char* copy_text(char* to, const char* limit, const String* from) {
  if (from->size <= Heap::kGranule && to + Heap::kGranule <= limit) {
    std::memcpy(to, from->data(), Heap::kGranule);
  } else {
    copy_bytes(to, from->data(), from->size);
  }
  return to + from->size;
}

size_t capacity_for(size_t size) {
  if (size > kMaxSize) raise("MemoryError: a string is limited to 4 GiB", Raised::Kind::Exhausted);
  return Heap::rounded(std::max<size_t>(size, 1));
}

[[gnu::always_inline]] inline String* allocate(Store& store, size_t size, size_t scalars) {
  const size_t capacity = capacity_for(size);
  auto* text = store.allocate<String>(incnsem::TypeTable::scalar(TypeKind::Str), capacity);
  text->size = size;
  text->capacity = capacity;
  text->scalars = scalars;
  text->hash = 0;
  text->index = nullptr;
  return text;
}

[[gnu::always_inline]] inline String* make_counted(Store& store, std::string_view bytes, size_t scalars) {
  if (bytes.size() == 1) {
    String*& shared = store.character(static_cast<char>(bytes[0] & 0x7F));
    if (shared == nullptr) {
      shared = store.keep(allocate(store, 1, 1));
      shared->data()[0] = bytes[0];
    }
    return retained(shared);
  }
  String* text = allocate(store, bytes.size(), scalars);
  copy_bytes(text->data(), bytes.data(), bytes.size());
  return text;
}

struct Extent {
  size_t size = 0;
  size_t scalars = 0;
};

Extent extent_of(std::span<String* const> parts) {
  Extent extent;
  for (const String* part : parts) {
    extent.size += part->size;
    extent.scalars += part->scalars;
  }
  return extent;
}

/// The offset that many scalars after `byte`, which must be that of a scalar.
size_t skip_scalars(Store& store, const String* text, size_t byte, size_t count) {
  const size_t start = byte;
  while (count > 0) count -= is_continuation_byte(text->data()[++byte]) ? 0 : 1;
  store.scanned_bytes += byte - start;
  return byte;
}

/// Indexes the text as far as that mark. Appending leaves the index true.
void extend_index(Store& store, String* text, size_t mark) {
  ScalarIndex*& index = text->index;
  const size_t capacity = text->capacity / ScalarIndex::kSpacing + 1;
  if (index == nullptr) {
    index =
        new (store.heap().allocate(ScalarIndex::bytes_for(capacity))) ScalarIndex{1, static_cast<uint32_t>(capacity)};
    index->offsets()[0] = 0;
  } else if (index->capacity < capacity) {
    index = static_cast<ScalarIndex*>(
        store.heap().grow(index, ScalarIndex::bytes_for(index->capacity), ScalarIndex::bytes_for(capacity)));
    index->capacity = capacity;
  }
  for (uint32_t* offsets = index->offsets(); index->size <= mark; ++index->size) {
    offsets[index->size] = skip_scalars(store, text, offsets[index->size - 1], ScalarIndex::kSpacing);
  }
}

size_t byte_of_scalar(Store& store, String* text, size_t position) {
  constexpr size_t kLongestWalk = 32;
  if (position == text->scalars) return text->size;
  if (position < kLongestWalk) return skip_scalars(store, text, 0, position);
  const size_t mark = position / ScalarIndex::kSpacing;
  if (text->index == nullptr || mark >= text->index->size) extend_index(store, text, mark);
  return skip_scalars(store, text, text->index->offsets()[mark], position % ScalarIndex::kSpacing);
}

}  // namespace

String* make(Store& store, std::string_view text) { return make_counted(store, text, count_scalars(text)); }

String* make_part(Store& store, const String* whole, std::string_view part) {
  return make_counted(store, part, whole->is_ascii() ? part.size() : count_scalars(part));
}

String* concat(Store& store, std::span<String* const> parts) {
  const Extent extent = extent_of(parts);
  String* text = allocate(store, extent.size, extent.scalars);
  char* end = text->data();
  for (const String* part : parts) end = copy_text(end, text->data() + text->capacity, part);
  return text;
}

void append(Store& store, String*& text, std::span<String* const> parts) {
  const Extent added = extent_of(parts);
  const size_t size = text->size + added.size;
  String* grown = text;
  if (text->count != 1) {
    grown = allocate(store, size, text->scalars);
    grown->size = text->size;
    copy_text(grown->data(), grown->data() + grown->capacity, text);
    --text->count;
  } else if (size > text->capacity) {
    const size_t capacity = capacity_for(std::max(size, std::min(size_t{text->capacity} * 2, kMaxSize)));
    grown = static_cast<String*>(store.heap().grow(text, sizeof(String) + text->capacity, sizeof(String) + capacity));
    grown->capacity = capacity;
  }
  char* end = grown->data() + grown->size;
  for (const String* part : parts) end = copy_text(end, grown->data() + grown->capacity, part);
  grown->size = size;
  grown->scalars += added.scalars;
  grown->hash = 0;
  text = grown;
}

String* join(Store& store, String* separator, List* parts) {
  const std::span items(&at<String*>(contents(parts)), parts->size);
  const Extent extent = extent_of(items);
  const size_t gaps = items.empty() ? 0 : items.size() - 1;
  String* text = allocate(store, extent.size + gaps * separator->size, extent.scalars + gaps * separator->scalars);
  char* end = text->data();
  const char* limit = end + text->capacity;
  for (size_t index = 0; index < items.size(); ++index) {
    if (index > 0) end = copy_text(end, limit, separator);
    end = copy_text(end, limit, items[index]);
  }
  return text;
}

List* split(Store& store, const Layout& list, String* text, String* separator) {
  const std::string_view whole = text->view();
  if (separator->size != 1) {
    return lists::collect(store, list, incnsem::split(whole, separator->view()),
                          [&](std::string_view part) { return make_part(store, text, part); });
  }
  const char mark = separator->data()[0];
  List* parts = lists::allocate(store, list, std::ranges::count(whole, mark) + 1);
  auto* part = &at<String*>(contents(parts));
  for (const char* start = whole.data();; ++start) {
    const void* found = std::memchr(start, mark, whole.end() - start);
    const char* stop = found != nullptr ? static_cast<const char*>(found) : whole.end();
    const std::string_view piece(start, stop);
    *part++ = make_counted(store, piece, text->is_ascii() ? piece.size() : count_scalars(piece));
    if (found == nullptr) return parts;
    start = stop;
  }
}

String* scalar_at(Store& store, String* text, int64_t index) {
  const auto position = static_cast<uint64_t>(index < 0 ? index + text->scalars : index);
  if (position >= text->scalars) raise(incnsem::kStringIndexMessage);
  if (text->is_ascii()) return make_counted(store, {text->data() + position, 1}, 1);
  const size_t start = byte_of_scalar(store, text, position);
  const size_t end = position + 1 == text->scalars ? text->size : skip_scalars(store, text, start, 1);
  return make_counted(store, {text->data() + start, end - start}, 1);
}

String* range(Store& store, String* text, int64_t start, int64_t stop) {
  const int64_t first = std::clamp<int64_t>(start, 0, text->scalars);
  const int64_t last = std::clamp<int64_t>(stop, first, text->scalars);
  if (last - first == text->scalars) return retained(text);
  if (text->is_ascii()) return make_counted(store, {text->data() + first, text->data() + last}, last - first);
  const size_t first_byte = byte_of_scalar(store, text, first);
  return make_counted(store, {text->data() + first_byte, byte_of_scalar(store, text, last) - first_byte}, last - first);
}

uint32_t compute_hash(const String* string) {
  std::string_view text = string->view();
  Word state = text.size();
  for (; text.size() > kWord; text.remove_prefix(kWord)) {
    Word word = 0;
    std::memcpy(&word, text.data(), kWord);
    state = mix(state, word);
  }
  // The last word is read whole, which a string's capacity allows, and what lies past the end is shifted out.
  Word last = 0;
  std::memcpy(&last, text.data(), kWord);
  last = text.empty() ? 0 : last << (8 * (kWord - text.size()));
  return std::max(static_cast<uint32_t>(mix(mix(0, state), last)), 1U);
}

}  // namespace incan::vm::strings
