#include "vm/values/cells.hpp"

#include "vm/values/lists.hpp"

namespace incan::vm::cells {

Cell* make(Store& store, const Layout& layout, Address value) {
  auto* cell = store.allocate<Cell>(layout.id, layout.item->size);
  cell->heir = nullptr;
  cell->full = true;
  copy_words(contents(cell), value, layout.item->size);
  return cell;
}

void bequeath(Store& store, Cell* cell, Cell* heir) {
  if (Cell* former = std::exchange(cell->heir, retained(heir))) store.release(former);
}

void release_contents(Store& store, Cell* cell) {
  Cell* heir = std::exchange(cell->heir, nullptr);
  const bool full = std::exchange(cell->full, false);
  if (full && heir != nullptr && heir->full) {
    lists::push(store, at<List*>(contents(heir)), contents(cell));
  } else if (full) {
    store.release(store.layout_of(cell).item->shape, contents(cell));
  }
  if (heir != nullptr) store.release(heir);
}

}  // namespace incan::vm::cells
