#include "vm/values/store.hpp"

#include <utility>

#include "vm/interpreter/routine.hpp"
#include "vm/values/cells.hpp"

namespace incan::vm {
namespace {

constexpr unsigned kMaxDestroyDepth = 48;

/// Visits each element, key and value that may hold a reference: as an object where it is no more than one.
template <class VisitObject, class VisitValue>
void for_each_managed(const Layout& collection, Address items, size_t count, VisitObject object, VisitValue value) {
  const auto visit_column = [&](const Layout& column, Offset offset) {
    const Offset stride = collection.stride;
    if (column.on_heap) {
      for (size_t index = 0; index < count; ++index) object(at<Object*>(items + index * stride, offset));
    } else if (column.managed()) {
      for (size_t index = 0; index < count; ++index) value(column.shape, items + index * stride + offset);
    }
  };
  if (collection.kind == TypeKind::List) return visit_column(*collection.item, 0);
  visit_column(*collection.key, collection.key_offset());
  visit_column(*collection.item, collection.value_offset());
}

}  // namespace

void retain_enums(const Shape& shape, Address value) {
  for (const auto& [offset, layout] : shape.enums) retain(layout->variant_at(value + offset).shape, value + offset);
}

void retain_items(const Layout& collection, Address items, size_t count) {
  for_each_managed(collection, items, count, retained<Object>,
                   [](const Shape& shape, Address value) { retain(shape, value); });
}

Store::Store(const incnsem::TypeTable& types) : layouts_(lay_out(types)) {}

void Store::add_layouts(const incnsem::TypeTable& types) {
  if (types.size() != layouts_.size()) earlier_layouts_.push_back(std::exchange(layouts_, lay_out(types)));
}

void Store::release_enums(const Shape& shape, Address value) {
  for (const auto& [offset, layout] : shape.enums) release(layout->variant_at(value + offset).shape, value + offset);
}

void Store::destroy_indexed(String* text) {
  heap_.free(text->index, ScalarIndex::bytes_for(text->index->capacity));
  heap_.free(text, sizeof(String) + text->capacity);
}

void Store::destroy_container(Object* object) {
  if (destroy_depth_ == kMaxDestroyDepth) return deferred_.push_back(object);
  ++destroy_depth_;
  for (;;) {
    heap_.free(object, release_contents(object, layout_of(object)));
    if (deferred_.empty() || destroy_depth_ > 1) break;
    object = deferred_.back();
    deferred_.pop_back();
  }
  --destroy_depth_;
}

/// Returns the object's size.
[[gnu::always_inline]] inline size_t Store::release_contents(Object* object, const Layout& layout) {
  if (layout.kind == TypeKind::List || layout.kind == TypeKind::Dict) {
    auto* collection = static_cast<Collection*>(object);
    for_each_managed(
        layout, contents(collection), collection->size, [this](Object* item) { release(item); },
        [this](const Shape& shape, Address value) { release(shape, value); });
    return sizeof(Collection) + collection_bytes(layout, collection->capacity);
  }
  if (layout.kind == TypeKind::Function) {
    auto* closure = static_cast<Closure*>(object);
    release(closure->routine->captures, contents(closure));
    return sizeof(Closure) + closure->routine->signature.capture_bytes;
  }
  if (layout.kind == TypeKind::Generator || layout.kind == TypeKind::Cell) {
    empty(static_cast<Shared*>(object), layout);
    if (layout.kind == TypeKind::Cell) return sizeof(Cell) + layout.item->size;
    return sizeof(Generator) + static_cast<Generator*>(object)->routine->generator_bytes;
  }
  release(layout.variant_at(contents(object)).shape, contents(object));
  return sizeof(Object) + layout.inline_size;
}

/// Leaves it outside the ring, and holding nothing.
void Store::empty(Shared* object, const Layout& layout) {
  object->previous->next = object->next;
  object->next->previous = object->previous;
  object->previous = object->next = object;
  if (layout.kind == TypeKind::Cell) return cells::release_contents(*this, static_cast<Cell*>(object));
  auto* generator = static_cast<Generator*>(object);
  Routine& routine = *generator->routine;
  release(routine.held_while_suspended(std::exchange(generator->resume, routine.finish)), contents(generator));
}

void Store::break_cycles() {
  while (shared_.next != &shared_) {
    Shared* object = retained(shared_.next);
    empty(object, layout_of(object));
    release(object);
  }
}

void Store::unshare(Object*& object) {
  const Layout& layout = layout_of(object);
  Object* copy = nullptr;
  if (layout.boxed()) {
    copy = allocate<Object>(layout.id, layout.inline_size);
    copy_words(contents(copy), contents(object), layout.inline_size);
    retain(layout.variant_at(contents(copy)).shape, contents(copy));
  } else {
    const auto* original = static_cast<Collection*>(object);
    const size_t capacity = layout.kind == TypeKind::List ? original->size : original->capacity;
    auto* collection = allocate<Collection>(layout.id, collection_bytes(layout, capacity));
    collection->size = original->size;
    collection->capacity = capacity;
    std::memcpy(contents(collection), contents(original), collection_bytes(layout, capacity));
    retain_items(layout, contents(collection), collection->size);
    copies_ += original->size > 0 ? 1 : 0;
    copy = collection;
  }
  --object->count;
  object = copy;
}

void Store::release_kept() {
  for (Object* object : kept_) release(object);
  kept_.clear();
  characters_ = {};
}

}  // namespace incan::vm
