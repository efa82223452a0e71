#pragma once

#include "receipts/support/int128.hpp"
#include "vm/values/store.hpp"

// Comparing and hashing values field by field. However deep a value is, neither recurses on the C++ stack.
namespace incan::vm {

/// Folds a word into a hash, so that every bit of it reaches the low bits that a table uses.
inline Word mix(Word state, Word word) {
  const UInt128 product = static_cast<UInt128>(state ^ word ^ 0xA0761D6478BD642F) * 0x9E3779B97F4A7C15;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}
/// What `hash_value` gives for an integer of one word.
inline Word hash_word(Word word) { return mix(0, mix(0, word)); }

/// An integer or bool of any kind, as the number rules take it.
Int128 read_integer(TypeKind kind, Address value);
void write_integer(TypeKind kind, Address to, Int128 value);

/// Negative, zero or positive, for two integers, bools, decimals or strings.
int compare_scalars(TypeKind kind, Address left, Address right);
bool values_equal(Store& store, const Layout& layout, Address left, Address right);
Word hash_value(Store& store, const Layout& layout, Address value);

}  // namespace incan::vm
