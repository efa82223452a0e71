#pragma once

#include <span>

#include "vm/values/store.hpp"

// Arguments are borrowed and results are owned, unless a comment says otherwise.
namespace incan::vm::strings {

String* make(Store& store, std::string_view text);
/// `part` lies within `whole`.
String* make_part(Store& store, const String* whole, std::string_view part);
String* concat(Store& store, std::span<String* const> parts);
/// Grows `text` in place when nothing shares it.
void append(Store& store, String*& text, std::span<String* const> parts);
String* join(Store& store, String* separator, List* parts);
List* split(Store& store, const Layout& list, String* text, String* separator);

String* scalar_at(Store& store, String* text, int64_t index);
String* range(Store& store, String* text, int64_t start, int64_t stop);

uint32_t compute_hash(const String* string);

inline uint32_t hash(String* text) {
  if (text->hash == 0) text->hash = compute_hash(text);
  return text->hash;
}

/// The first bytes, padded with zeros, as a number that orders strings as their text does wherever it differs.
inline Word leading_word(const String* text) {
  const Word word = __builtin_bswap64(load<Word>(contents(text)));
  return text->size >= kWord ? word : word & ~(~Word{0} >> 8 * text->size);
}

inline bool equal(const String* left, const String* right) {
  const size_t size = left->size;
  if (size != right->size) return false;
  if (size > kWord) return left == right || std::memcmp(left->data(), right->data(), size) == 0;
  // Every string has room for a word, so a short one is compared at once, with what lies past its end shifted out.
  const Word difference = load<Word>(contents(left)) ^ load<Word>(contents(right));
  return size == 0 || difference << (8 * (kWord - size)) == 0;
}

}  // namespace incan::vm::strings
