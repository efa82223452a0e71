#include "compiler/check/inference.hpp"

#include <doctest/doctest.h>

namespace incan::check {

using namespace sem;

TEST_CASE("unifying fills in variables at any depth") {
  Types types;
  Inference inference(types);
  const TypeId item = inference.fresh();
  REQUIRE(inference.unify(types.make(TypeKind::List, {item}), types.make(TypeKind::List, {kInt})));
  CHECK(inference.resolve(item) == kInt);
}

TEST_CASE("a failed unification learns nothing") {
  Types types;
  Inference inference(types);
  const TypeId first = inference.fresh();
  CHECK_FALSE(inference.unify(types.make(TypeKind::Tuple, {first, kStr}), types.make(TypeKind::Tuple, {kInt, kBool})));
  CHECK(inference.resolve(first) == first);
}

TEST_CASE("a variable cannot contain itself") {
  Types types;
  Inference inference(types);
  const TypeId item = inference.fresh();
  CHECK_FALSE(inference.unify(item, types.make(TypeKind::List, {item})));
}

TEST_CASE("rolling back forgets, and a fallback fills what stays open") {
  Types types;
  Inference inference(types);
  const TypeId side = inference.fresh(kUnit);
  const size_t mark = inference.mark();
  REQUIRE(inference.unify(side, kStr));
  inference.rollback(mark);
  inference.apply_fallbacks();
  CHECK(inference.resolve(side) == kUnit);
}

TEST_CASE("a variable in a union takes the members that are left") {
  Types types;
  Inference inference(types);
  const TypeId rest = inference.fresh();
  REQUIRE(inference.unify(types.union_of({rest, kStr}), types.union_of({kInt, kStr, kBool})));
  CHECK(inference.resolve(rest) == types.union_of({kBool, kInt}));
}

TEST_CASE("unions are flat and unordered, and one with None is an Option") {
  Types types;
  const TypeId pair = types.union_of({kStr, kInt});
  CHECK(types.union_of({kInt, pair, kStr}) == pair);
  CHECK(types.union_of({kInt, kUnit, kStr}) == types.make(TypeKind::Option, {pair}));
}

}  // namespace incan::check
