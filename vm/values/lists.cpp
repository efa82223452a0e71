#include "vm/values/lists.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "incnsem/number_rules.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm::lists {
namespace {

constexpr size_t kFirstCapacity = 4;

Address element(const Layout& layout, const List* list, size_t position) {
  return contents(list) + position * layout.stride;
}

void write_element(const Layout& layout, Address to, Address value) {
  if (layout.stride == 1) {
    *to = *value;
  } else {
    copy_words(to, value, layout.stride);
  }
}

/// Makes the list unique, with at least this capacity, in one copy at most.
void ensure_capacity(Store& store, List*& list, size_t capacity) {
  const Layout& layout = store.layout_of(list);
  if (list->size == 0 && list->count != 1) {
    --std::exchange(list, allocate(store, layout, capacity))->count;
    list->size = 0;
  }
  if (capacity <= store.unique(list)->capacity) return;
  capacity = std::max(capacity, list->capacity * 2);
  const size_t bytes = room_for(store, layout, capacity);
  list =
      static_cast<List*>(store.heap().grow(list, sizeof(List) + list->capacity * layout.stride, sizeof(List) + bytes));
  list->capacity = capacity;
}

template <class T, class Less = std::less<>>
void sort_as(List* list, Less less = {}) {
  T* first = &at<T>(contents(list));
  std::stable_sort(first, first + list->size, less);
}

template <size_t Words>
void sort_wide(const Layout& item, List* list) {
  using Wide = std::array<Word, Words>;
  sort_as<Wide>(list, [&](Wide left, Wide right) {
    return compare_scalars(item.kind, reinterpret_cast<Address>(&left), reinterpret_cast<Address>(&right)) < 0;
  });
}

/// With each string's first word beside it, most comparisons follow no pointer.
void sort_strings(List* list) {
  using Keyed = std::pair<Word, String*>;
  const std::span texts(&at<String*>(contents(list)), list->size);
  std::vector<Keyed> keyed;
  keyed.reserve(texts.size());
  for (String* text : texts) keyed.emplace_back(strings::leading_word(text), text);
  std::ranges::sort(keyed, [](const Keyed& left, const Keyed& right) {
    return left.first != right.first ? left.first < right.first : left.second->view() < right.second->view();
  });
  std::ranges::transform(keyed, texts.begin(), &Keyed::second);
}

}  // namespace

List* from_bytes(Store& store, const Layout& layout, std::string_view bytes) {
  List* list = allocate(store, layout, bytes.size());
  bytes.copy(reinterpret_cast<char*>(contents(list)), bytes.size());
  return list;
}

List* from_values(Store& store, const Layout& layout, Address values, size_t count) {
  List* list = allocate(store, layout, count);
  if (layout.stride != 1) {
    copy_words(contents(list), values, count * layout.stride);
  } else {
    for (size_t index = 0; index < count; ++index) contents(list)[index] = values[index * kWord];
  }
  return list;
}

size_t position_of(const List* list, int64_t index) {
  const uint64_t position = static_cast<uint64_t>(index) + (index < 0 ? list->size : 0);
  if (position >= list->size) raise(incnsem::list_index_message(index, list->size));
  return position;
}

void reserve(Store& store, List*& list, int64_t additional) {
  if (additional > 0) ensure_capacity(store, list, list->size + additional);
}

void make_room(Store& store, List*& list) { ensure_capacity(store, list, std::max(list->size + 1, kFirstCapacity)); }

void push(Store& store, List*& list, Address value) {
  if (list->count != 1 || list->size == list->capacity) make_room(store, list);
  const Layout& layout = store.layout_of(list);
  write_element(layout, element(layout, list, list->size++), value);
}

void pop(Store& store, List*& list, Address result) {
  if (list->size == 0) raise(incnsem::kEmptyPopMessage);
  const Layout& layout = store.layout_of(store.unique(list));
  Address last = element(layout, list, --list->size);
  if (layout.stride == 1) {
    at<Word>(result) = at<uint8_t>(last);
  } else {
    copy_words(result, last, layout.stride);
  }
}

void remove(Store& store, List*& list, int64_t index) {
  const size_t position = position_of(list, index);
  const Layout& layout = store.layout_of(store.unique(list));
  Address removed = element(layout, list, position);
  store.release(layout.item->shape, removed);
  std::memmove(removed, removed + layout.stride, (--list->size - position) * layout.stride);
}

void swap_elements(Store& store, List*& list, int64_t first, int64_t second) {
  const size_t left = position_of(list, first);
  const size_t right = position_of(list, second);
  const Layout& layout = store.layout_of(store.unique(list));
  Address one = element(layout, list, left);
  Address other = element(layout, list, right);
  if (layout.stride == 1) return std::swap(*one, *other);
  for (Offset offset = 0; offset < layout.stride; offset += kWord)
    std::swap(at<Word>(one, offset), at<Word>(other, offset));
}

void extend(Store& store, List*& list, List* other) {
  if (other->size == 0) return;
  ensure_capacity(store, list, list->size + other->size);
  const Layout& layout = store.layout_of(list);
  std::memcpy(element(layout, list, list->size), contents(other), other->size * layout.stride);
  retain_items(layout, contents(other), other->size);
  list->size += other->size;
}

List* range(Store& store, List* list, int64_t start, int64_t stop) {
  const auto size = static_cast<int64_t>(list->size);
  const int64_t first = std::clamp<int64_t>(start, 0, size);
  const int64_t count = std::clamp(stop, first, size) - first;
  const Layout& layout = store.layout_of(list);
  List* part = allocate(store, layout, count);
  std::memcpy(contents(part), element(layout, list, first), count * layout.stride);
  retain_items(layout, contents(part), count);
  return part;
}

List* repeat(Store& store, const Layout& layout, Address value, int64_t count) {
  if (count < 0) raise(incnsem::list_repeat_message(count));
  List* list = allocate(store, layout, count);
  if (layout.stride == 0) return list;
  for (size_t index = 0; index < list->size; ++index) write_element(layout, element(layout, list, index), value);
  retain_items(layout, contents(list), list->size);
  return list;
}

void sort(Store& store, List*& list) {
  const Layout& item = *store.layout_of(store.unique(list)).item;
  if (item.narrow()) return sort_as<uint8_t>(list);
  if (item.kind == TypeKind::Decimal) return sort_wide<3>(item, list);
  if (item.size == 2 * kWord) return sort_wide<2>(item, list);
  if (item.kind == TypeKind::Str) return sort_strings(list);
  if (incnsem::is_float(item.kind)) {
    // NaN goes last, since the sort needs a consistent order.
    return sort_as<double>(list, [](double left, double right) { return !std::isnan(left) && !(left >= right); });
  }
  if (incnsem::is_signed(item.kind)) return sort_as<int64_t>(list);
  sort_as<uint64_t>(list);
}

}  // namespace incan::vm::lists
