#pragma once

#include "vm/values/store.hpp"

// Insertion-ordered, open-addressed dicts. Entries are numbered from zero, and kNoEntry is none.
namespace incan::vm::dicts {

constexpr int64_t kNoEntry = -1;

Dict* make(Store& store, const Layout& layout);
int64_t find(Store& store, Dict* dict, Address key);
/// The first entry after `after` whose key hashes as `key` does.
int64_t probe(Store& store, Dict* dict, Address key, int64_t after);
/// Takes over the key and the value, without looking for an equal key.
void push(Store& store, Dict*& dict, Address key, Address value);
/// How many cells of the table the searches for all of the dict's keys would visit.
size_t count_probes(Store& store, Dict* dict);

}  // namespace incan::vm::dicts
