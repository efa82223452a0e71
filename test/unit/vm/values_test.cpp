#include <doctest/doctest.h>

#include "test/unit/incnsem/sample_module.hpp"
#include "vm/values/dicts.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm {
namespace {

using namespace incnsem::testing;

Address address_of(auto& value) { return reinterpret_cast<Address>(&value); }

TEST_CASE("only the declared type of a cycle is boxed") {
  incnsem::TypeTable types;
  const TypeId node = types.intern({TypeKind::Record, "Node"});
  const TypeId next = types.intern({TypeKind::Enum, "Option", {node}});
  const TypeId list = types.intern({TypeKind::Record, "Chain"});
  types.define(next, {{}, {node}});
  types.define(node, {{kInt, kUnit, next}});
  types.define(list, {{next, incnsem::TypeTable::scalar(TypeKind::I128)}});
  const std::vector<Layout> layouts = lay_out(types);
  CHECK(layouts[node.index].boxed());
  CHECK(layouts[node.index].inline_size == 24);
  CHECK(layouts[next.index].size == 16);
  CHECK(layouts[list.index].size == 32);
  for (const Layout& layout : layouts) CHECK(layout.managed() == types.is_managed(layout.id));
}

TEST_CASE("appending to a string rarely moves it, and never changes a copy") {
  const Sample sample;
  Store store(sample.types);
  String* piece = strings::make(store, "é1");
  String* text = retained(piece);
  size_t growths = 0;
  for (int turn = 0; turn < 100'000; ++turn) {
    const uint32_t capacity = text->capacity;
    strings::append(store, text, {&piece, 1});
    growths += text->capacity != capacity ? 1 : 0;
  }
  CHECK(growths < 20);
  CHECK(text->scalars == 200'002);
  CHECK(piece->view() == "é1");
}

TEST_CASE("non-ASCII text is indexed by scalar") {
  const Sample sample;
  Store store(sample.types);
  String* text = strings::make(store, "aé€😀z");
  const std::string_view scalars[] = {"a", "é", "€", "😀", "z"};
  for (const int index : {0, 1, 2, 3, 4, 2, 1, 4, 0, 3}) {
    CHECK(strings::scalar_at(store, text, index)->view() == scalars[index]);
    CHECK(strings::scalar_at(store, text, index - 5)->view() == scalars[index]);
  }
  CHECK(strings::range(store, text, 1, 4)->view() == "é€😀");
  CHECK(strings::range(store, text, 4, -9)->view().empty());
  CHECK_THROWS_AS(strings::scalar_at(store, text, 5), Raised);
  CHECK(strings::scalar_at(store, text, 0) == strings::make(store, "a"));
}

TEST_CASE("indexing long non-ASCII text takes a few steps, in any order and while it grows") {
  const Sample sample;
  Store store(sample.types);
  const std::string_view scalars[] = {"é", "a", "€", "😀", "z"};
  constexpr size_t kCount = 5000;
  String* text = strings::make(store, "");
  size_t wrong = 0;
  const auto look_at = [&](size_t index) {
    String* scalar = strings::scalar_at(store, text, static_cast<int64_t>(index));
    wrong += scalar->view() == scalars[index % 5] ? 0 : 1;
    store.release(scalar);
  };
  for (size_t index = 0; index < kCount; ++index) {
    String* piece = strings::make(store, scalars[index % 5]);
    strings::append(store, text, {&piece, 1});
    store.release(piece);
    for (const size_t position : {index, index / 2, index * 7919 % (index + 1)}) look_at(position);
  }
  for (size_t index = 0; index < kCount; ++index) {
    for (const size_t position : {index, kCount - 1 - index}) look_at(position);
  }
  CHECK(wrong == 0);
  CHECK(text->scalars == kCount);
  CHECK(store.scanned_bytes < 5 * kCount * 20);
  store.release(text);
  store.release_kept();
  CHECK(store.heap().live_blocks() == 0);
}

TEST_CASE("a string's hash ignores its spare capacity") {
  const Sample sample;
  Store store(sample.types);
  String* parts[] = {strings::make(store, "ab"), strings::make(store, "0123456789")};
  store.release(strings::make(store, "leftover bytes!!"));
  CHECK(strings::hash(strings::concat(store, parts)) == strings::hash(strings::make(store, "ab0123456789")));
}

TEST_CASE("a shared list is copied once, at its first write") {
  const Sample sample;
  Store store(sample.types);
  int64_t value = 7;
  List* original = lists::repeat(store, store.layout(sample.ints), address_of(value), 3);
  List* copy = retained(original);
  for (value = 0; value < 1000; ++value) lists::push(store, copy, address_of(value));
  CHECK(store.copies() == 1);
  CHECK(original->size == 3);
  lists::pop(store, copy, address_of(value));
  CHECK(value == 999);
  store.release(original);
  store.release(copy);
  CHECK(store.heap().live_blocks() == 0);
}

TEST_CASE("dict keys that are multiples of a large power of two do not pile up") {
  Sample sample;
  const TypeId type = sample.types.intern({TypeKind::Dict, {}, {kInt, kInt}});
  Store store(sample.types);
  constexpr int64_t kCount = 8192;
  for (const int shift : {0, 10, 20, 32, 48}) {
    Dict* dict = dicts::make(store, store.layout(type));
    for (int64_t index = 0; index < kCount; ++index) {
      int64_t key = index << shift;
      dicts::push(store, dict, address_of(key), address_of(index));
    }
    int64_t key = int64_t{4321} << shift;
    CHECK(dicts::find(store, dict, address_of(key)) == 4321);
    key = -1;
    CHECK(dicts::find(store, dict, address_of(key)) == dicts::kNoEntry);
    CHECK(dicts::count_probes(store, dict) < 2 * kCount);
  }
}

TEST_CASE("runs of neighbouring dict keys do not pile up where they overlap") {
  Sample sample;
  const TypeId type = sample.types.intern({TypeKind::Dict, {}, {kInt, kUnit}});
  Store store(sample.types);
  constexpr int64_t kCount = 8192;
  for (const int64_t run : {kCount, kCount / 2, int64_t{100}}) {
    Dict* dict = dicts::make(store, store.layout(type));
    for (int64_t index = 0; index < kCount; ++index) {
      int64_t key = index / run * 1'000'003 + index % run - 50;
      dicts::push(store, dict, address_of(key), nullptr);
    }
    CHECK(dicts::count_probes(store, dict) < 2 * kCount);
  }
}

TEST_CASE("string keys that differ only in length or in zero bytes are distinct") {
  const Sample sample;
  Store store(sample.types);
  Dict* dict = dicts::make(store, store.layout(sample.counts));
  for (const bool adding : {true, false}) {
    for (int64_t size = 0; size < 20; ++size) {
      String* key = strings::make(store, std::string(size, '\0'));
      CHECK(dicts::find(store, dict, address_of(key)) == (adding ? dicts::kNoEntry : size));
      if (adding) dicts::push(store, dict, address_of(key), address_of(size));
    }
  }
}

TEST_CASE("a compound key is found by its contents") {
  Sample sample;
  const TypeId tuple = sample.types.intern({TypeKind::Record, "tuple", {kInt, kStr}});
  sample.types.define(tuple, {{kInt, kStr}});
  const TypeId type = sample.types.intern({TypeKind::Dict, {}, {tuple, kUnit}});
  Store store(sample.types);
  Dict* dict = dicts::make(store, store.layout(type));
  struct Key {
    int64_t number;
    String* text;
  };
  for (Key key : {Key{1, strings::make(store, "one")}, Key{1, strings::make(store, "two")}}) {
    dicts::push(store, dict, address_of(key), nullptr);
  }
  Key key{1, strings::make(store, "two")};
  CHECK(dicts::find(store, dict, address_of(key)) == 1);
  key.number = 2;
  CHECK(dicts::find(store, dict, address_of(key)) == dicts::kNoEntry);
}

TEST_CASE("dicts are equal whatever their order") {
  const Sample sample;
  Store store(sample.types);
  const Layout& layout = store.layout(sample.counts);
  const auto make = [&](std::initializer_list<std::pair<const char*, int64_t>> entries) {
    Dict* dict = dicts::make(store, layout);
    for (auto [name, value] : entries) {
      String* key = strings::make(store, name);
      dicts::push(store, dict, address_of(key), address_of(value));
    }
    return dict;
  };
  const auto equal = [&](Dict* left, Dict* right) {
    return values_equal(store, layout, address_of(left), address_of(right));
  };
  CHECK(equal(make({{"one", 1}, {"two", 2}}), make({{"two", 2}, {"one", 1}})));
  CHECK_FALSE(equal(make({{"one", 1}, {"two", 2}}), make({{"two", 1}, {"one", 2}})));
  CHECK_FALSE(equal(make({{"one", 1}}), make({{"two", 1}})));
}

}  // namespace
}  // namespace incan::vm
