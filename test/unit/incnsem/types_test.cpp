#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

#include "incnsem/index_set.hpp"
#include "test/unit/incnsem/sample_module.hpp"

namespace incan::incnsem::testing {
namespace {

TEST_CASE("a record is managed if a field is, or if it contains itself") {
  TypeTable types;
  const auto declare = [&](const char* name) { return types.intern({.kind = TypeKind::Record, .name = name}); };
  const TypeId outer = declare("Outer");
  const TypeId inner = declare("Inner");
  const TypeId named = declare("Named");
  const TypeId cycle = declare("Cycle");
  types.define(outer, {{inner, inner}});
  types.define(inner, {{kInt}});
  types.define(named, {{inner, kStr}});
  types.define(cycle, {{kInt, cycle}});
  CHECK(declare("Outer") == outer);
  CHECK_FALSE(types.is_managed(outer));
  CHECK(types.is_managed(named));
  CHECK(types.is_managed(cycle));
}

TEST_CASE("types display as source spells them, within a bound") {
  Sample sample;
  CHECK(sample.types.display(sample.callback) == "(mut list[int]) -> None");
  CHECK(sample.types.display(sample.counts) == "dict[str, int]");
  TypeId doubled = kInt;
  for (int i = 0; i < 64; ++i) doubled = sample.types.intern({.kind = TypeKind::Dict, .arguments = {doubled, doubled}});
  CHECK(sample.types.display(doubled).size() < 4000);
}

TEST_CASE("intrinsics accept instances of their signatures") {
  Sample sample;
  const auto fits = [&](Intrinsic intrinsic, const std::vector<TypeId>& arguments, TypeId result) {
    return accepts(sample.types, intrinsic, arguments, result);
  };
  CHECK(fits(Intrinsic::ListPush, {sample.ints, kInt}, kUnit));
  CHECK_FALSE(fits(Intrinsic::ListPush, {sample.ints, kStr}, kUnit));
  CHECK_FALSE(fits(Intrinsic::ListPush, {sample.ints}, kUnit));
  CHECK(fits(Intrinsic::DictNew, {}, sample.counts));
  CHECK_FALSE(fits(Intrinsic::WrappingAdd, {kBool, kBool}, kBool));
  CHECK_FALSE(fits(Intrinsic::ScalarDisplay, {kStr}, kStr));
  CHECK_FALSE(fits(Intrinsic::FunctionName, {kInt}, kStr));
  CHECK_FALSE(fits(Intrinsic::ListSort, {sample.types.intern({TypeKind::List, {}, {sample.ints}})}, kUnit));
  CHECK(result_of(sample.types, Intrinsic::ListRepeat, std::vector{kInt, kInt}) == sample.types[sample.ints]);
  CHECK(std::ranges::equal(parameters_of(Intrinsic::ListPush), std::vector{Passing::Lent, Passing::Owned}));
  for (size_t i = 0; i < intrinsic_count(); ++i) CHECK(find_intrinsic(name_of(Intrinsic(i))) == Intrinsic(i));
  CHECK(!find_intrinsic("missing"));
}

TEST_CASE("index sets that share storage behave as separate sets") {
  std::mt19937 random(1);
  std::vector<IndexSet> sets(4);
  std::vector<std::set<uint32_t>> models(4);
  for (int turn = 0; turn < 3000; ++turn) {
    const size_t a = random() % 4;
    const size_t b = (a + 1 + random() % 3) % 4;
    const uint32_t index = random() % 60 * 37;
    switch (random() % 12) {
      case 0: sets[a] = sets[b], models[a] = models[b]; break;
      case 1: sets[a].unite(sets[b]), models[a].insert(models[b].begin(), models[b].end()); break;
      case 2:
        sets[a].intersect(sets[b]);
        std::erase_if(models[a], [&](uint32_t each) { return !models[b].contains(each); });
        break;
      case 3:
      case 4:
      case 5: sets[a].erase(index), models[a].erase(index); break;
      default: sets[a].insert(index), models[a].insert(index);
    }
    std::vector<uint32_t> difference;
    std::ranges::set_difference(models[b], models[a], std::back_inserter(difference));
    REQUIRE((sets[b].without(sets[a]) == difference && std::ranges::equal(sets[a].members(), models[a]) &&
             sets[a].empty() == models[a].empty() && sets[b].contains(index) == models[b].contains(index)));
  }
}

}  // namespace
}  // namespace incan::incnsem::testing
