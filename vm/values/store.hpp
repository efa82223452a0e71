#pragma once

#include <array>
#include <type_traits>
#include <vector>

#include "vm/values/heap.hpp"
#include "vm/values/layout.hpp"

namespace incan::vm {

class Meter;

template <class T>
T* retained(T* object) {
  ++object->count;
  return object;
}

void retain_enums(const Shape& shape, Address value);

inline void retain(const Shape& shape, Address value) {
  for (const Offset offset : shape.pointers) ++at<Object*>(value, offset)->count;
  for (const TaggedPointer& each : shape.tagged) {
    if (each.is_in(value)) ++at<Object*>(value, each.pointer)->count;
  }
  if (!shape.enums.empty()) retain_enums(shape, value);
}

/// Owns one machine's values: it allocates them, and frees each when its last reference goes.
class Store {
 public:
  explicit Store(const incnsem::TypeTable& types);

  const Layout& layout(TypeId id) const { return layouts_[id.index]; }
  const Layout& layout_of(const Object* object) const { return layouts_[object->type]; }
  /// Lays out the types that the table has gained.
  void add_layouts(const incnsem::TypeTable& types);
  Heap& heap() { return heap_; }

  /// An object with a count of one, and `extra` bytes after its header. The caller fills in the rest.
  template <class T>
  T* allocate(TypeId type, size_t extra) {
    auto* object = static_cast<T*>(heap_.allocate(sizeof(T) + extra));
    object->count = 1;
    object->type = type.index;
    if constexpr (std::is_base_of_v<Shared, T>) {
      object->previous = &shared_;
      object->next = shared_.next;
      shared_.next = shared_.next->previous = object;
    }
    return object;
  }

  void release(Object* object) {
    if (--object->count == 0) destroy(object);
  }
  void release(const Shape& shape, Address value) {
    for (const Offset offset : shape.pointers) release(at<Object*>(value, offset));
    for (const TaggedPointer& each : shape.tagged) {
      if (each.is_in(value)) release(at<Object*>(value, each.pointer));
    }
    if (!shape.enums.empty()) release_enums(shape, value);
  }
  /// Frees an object that nothing refers to any more.
  void destroy(Object* object) {
    if (object->type != incnsem::TypeTable::scalar(TypeKind::Str).index) return destroy_container(object);
    auto* text = static_cast<String*>(object);
    if (text->index != nullptr) [[unlikely]]
      return destroy_indexed(text);
    heap_.free(text, sizeof(String) + text->capacity);
  }

  /// Replaces a shared list, dict or box by a copy that may be written.
  void unshare(Object*& object);
  template <class T>
  T* unique(T*& object) {
    if (object->count != 1) unshare(reinterpret_cast<Object*&>(object));
    return object;
  }

  /// Takes over a reference until `release_kept`.
  template <class T>
  T* keep(T* object) {
    kept_.push_back(object);
    return object;
  }
  void release_kept();
  /// Empties every cell and generator, which frees the cycles among them. None may be running.
  void break_cycles();
  /// The head of the ring of live cells and generators. The oldest is its `previous`.
  const Shared& shared() const { return shared_; }
  /// The shared string of one ASCII character, or null while nothing has needed it.
  String*& character(char ascii) { return characters_[static_cast<unsigned char>(ascii)]; }

  /// How many shared values were copied so that they could be written.
  size_t copies() const { return copies_; }

  /// How many bytes of non-ASCII text were stepped over to find scalars.
  size_t scanned_bytes = 0;
  /// If set, it is charged for long walks over values.
  Meter* meter = nullptr;

 private:
  void destroy_container(Object* object);
  void destroy_indexed(String* text);
  void release_enums(const Shape& shape, Address value);
  size_t release_contents(Object* object, const Layout& layout);
  void empty(Shared* object, const Layout& layout);

  Heap heap_;
  std::vector<Layout> layouts_;
  std::vector<std::vector<Layout>> earlier_layouts_;  ///< Threaded code may still point to them.
  unsigned destroy_depth_ = 0;
  std::vector<Object*> deferred_;  ///< Dead objects that lay too deep to free by recursion.
  std::vector<Object*> kept_;
  Shared shared_{{}, &shared_, &shared_};
  std::array<String*, 128> characters_{};
  size_t copies_ = 0;
};

/// The bytes that follow the header of a list or dict.
inline size_t collection_bytes(const Layout& layout, size_t capacity) {
  return capacity * (layout.stride + (layout.kind == TypeKind::Dict ? 2 * sizeof(uint32_t) : 0));
}

/// Counts one more reference to everything that these elements or entries hold.
void retain_items(const Layout& collection, Address items, size_t count);

}  // namespace incan::vm
