#pragma once

#include <utility>

#include "vm/values/store.hpp"

// Cells: the one kind of value whose copies see each other's writes. `layout` is always the cell's own.
namespace incan::vm::cells {

/// Takes over `value`.
Cell* make(Store& store, const Layout& layout, Address value);

inline void require_content(const Cell* cell) {
  if (!cell->full) raise("RuntimeError: a shared value was used while it was being changed");
}

inline void get(const Layout& layout, Cell* cell, Address result) {
  require_content(cell);
  copy_words(result, contents(cell), layout.item->size);
  retain(layout.item->shape, result);
}

inline void take(const Layout& layout, Cell* cell, Address result) {
  require_content(cell);
  cell->full = false;
  copy_words(result, contents(cell), layout.item->size);
}

/// Takes over `value`.
inline void set(Store& store, const Layout& layout, Cell* cell, Address value) {
  // The cell is empty meanwhile, since what is released may have this very cell as its heir.
  if (std::exchange(cell->full, false)) store.release(layout.item->shape, contents(cell));
  copy_words(contents(cell), value, layout.item->size);
  cell->full = true;
}

void bequeath(Store& store, Cell* cell, Cell* heir);
/// Hands the content to the heir, or else releases it.
void release_contents(Store& store, Cell* cell);

}  // namespace incan::vm::cells
