#include <doctest/doctest.h>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/printer.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::ir {
namespace {

/// A program of one function `f(n: int) -> int`.
template <class Fill>
Program program_of(Fill&& fill) {
  Program program;
  Body& body = program.functions[program.functions.add({"f", {.result = kIntType}})].body;
  Builder build(body);
  fill(build, build.parameter(kIntType, "n"));
  return program;
}

template <class Fill>
std::string fault_of(Fill&& fill) {
  std::vector<std::string> faults = validate(program_of(fill));
  REQUIRE(faults.size() == 1);
  return faults[0].substr(faults[0].rfind(": ") + 2);
}

TEST_CASE("the builder nests blocks and leaves out what cannot be reached") {
  Program program = program_of([](Builder& build, LocalId n) {
    build.loop([&](uint32_t label) {
      LocalId small = build.compute(Op::Less, kBoolType, {read(n), int_constant(3)});
      build.if_else(
          read(small), [&] { build.break_out(label); }, [&] { build.fail(str_constant("big\n")); });
      build.continue_loop(label);
    });
    build.return_value(read(n));
    build.return_value(int_constant(0));
  });
  CHECK(validate(program).empty());
  CHECK(print(program) == R"(function f(n%0: int) -> int
  local %1: bool
  loop L0
    %1 = less borrow n%0, 3
    if borrow %1
      break L0
    else
      fail "big\x0a"
  return clone n%0
)");
}

TEST_CASE("the validator finds each kind of fault") {
  CHECK(fault_of([](Builder&, LocalId) {}) == "a path runs off the end");
  CHECK(fault_of([](Builder& build, LocalId) { build.return_value(bool_constant(true)); }) ==
        "expected int, found bool");
  CHECK(fault_of([](Builder& build, LocalId n) { build.return_value(read(field_of(place_of(n), 0))); }) ==
        "has no fields");
  CHECK(fault_of([](Builder& build, LocalId) {
          LocalId sometimes = build.local(kIntType);
          build.if_then(bool_constant(true), [&] { build.assign(place_of(sometimes), int_constant(1)); });
          build.return_value(read(sometimes));
        }) == "%1 may not have been written");
  CHECK(fault_of([](Builder& build, LocalId) { build.block([&](uint32_t label) { build.continue_loop(label); }); }) ==
        "not a loop");
  CHECK(fault_of([](Builder& build, LocalId n) {
          build.for_range(int_constant(0), read(n), int_constant(1),
                          [&](LocalId i, uint32_t) { build.assign(place_of(i), read(n)); });
        }) == "writes a loop's counter");
  CHECK(fault_of([](Builder& build, LocalId n) {
          build.perform(Op::Call, {lend(place_of(n)), read(n)});
        }) == "a lent place overlaps another operand");
}

TEST_CASE("places are apart only in different roots or leading fields") {
  Place root = place_of(LocalId(0));
  Place element = element_of(root, LocalId(1));
  CHECK_FALSE(may_overlap(root, place_of(LocalId(1))));
  CHECK_FALSE(may_overlap(field_of(root, 0), field_of(root, 1)));
  CHECK(may_overlap(root, field_of(root, 1)));
  CHECK(may_overlap(field_of(element, 0), field_of(element, 1)));
}

}  // namespace
}  // namespace incan::ir
