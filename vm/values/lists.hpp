#pragma once

#include "vm/values/store.hpp"

// A `List*&` is a place, which is made unique before it is written. Values are passed by their address.
namespace incan::vm::lists {

/// The bytes that so many elements take. Raises if there is no room. A unit takes none, but is judged as one byte so
/// that no length can overflow.
inline size_t room_for(Store& store, const Layout& layout, size_t count) {
  store.heap().require(count, std::max(layout.stride, 1));
  return count * layout.stride;
}

/// A list of `size` elements, which the caller must write.
inline List* allocate(Store& store, const Layout& layout, size_t size) {
  const size_t bytes = room_for(store, layout, size);
  List* list = store.allocate<List>(layout.id, bytes);
  list->size = list->capacity = size;
  return list;
}

/// A list of one-word elements, one for each item.
template <class Items, class Make>
List* collect(Store& store, const Layout& layout, const Items& items, Make make) {
  List* list = allocate(store, layout, items.size());
  auto* element = &at<decltype(make(items[0]))>(contents(list));
  for (const auto& item : items) *element++ = make(item);
  return list;
}

List* from_bytes(Store& store, const Layout& layout, std::string_view bytes);
inline std::string_view bytes_of(const List* list) {
  return {reinterpret_cast<const char*>(contents(list)), list->size};
}

/// Takes over `count` values that lie side by side.
List* from_values(Store& store, const Layout& layout, Address values, size_t count);
/// Counts a negative index from the end, and raises if it is out of range.
size_t position_of(const List* list, int64_t index);

void reserve(Store& store, List*& list, int64_t additional);
/// Makes the list unique, with room for one more element.
void make_room(Store& store, List*& list);
/// Takes over the value.
void push(Store& store, List*& list, Address value);
void pop(Store& store, List*& list, Address result);
void remove(Store& store, List*& list, int64_t index);
void swap_elements(Store& store, List*& list, int64_t first, int64_t second);
void extend(Store& store, List*& list, List* other);
List* range(Store& store, List* list, int64_t start, int64_t stop);
List* repeat(Store& store, const Layout& layout, Address value, int64_t count);
void sort(Store& store, List*& list);

}  // namespace incan::vm::lists
