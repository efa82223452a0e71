#include "test/unit/emit/fixture.hpp"

namespace incan::emit::testing {
namespace {

TEST_CASE_FIXTURE(Fixture, "the branch that does not move a value drops it") {
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId list = b.parameter(ints);
          b.if_then(read(b.parameter(kBoolType)), [&] { b.compute(Op::Call, ints, {read(list)}, same); });
        }) == "jump_unless r1 -> 4; r2 = call same(move r0); drop move r2; return None; drop move r0; return None");
}

TEST_CASE_FIXTURE(Fixture, "a branch that only fails drops nothing") {
  CHECK(code(ints, [&](Builder& b) {
          const LocalId list = b.parameter(ints);
          b.if_then(read(b.parameter(kBoolType)), [&] { b.fail(str_constant("no")); });
          b.return_value(read(list));
        }) == "jump_unless r1 -> 2; fail \"no\"; return move r0");
}

TEST_CASE_FIXTURE(Fixture, "a loop's test comes last") {
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId n = b.parameter(kIntType);
          b.loop([&](uint32_t label) {
            b.if_else(
                read(b.compute(Op::Less, kBoolType, {read(n), int_constant(9)})), [] {}, [&] { b.break_out(label); });
            b.emit(Op::Add, place_of(n), {read(n), int_constant(1)});
          });
        }) == "jump -> 2; r0 = add r0, 1; r1 = less r0, 9; jump_if r1 -> 1; return None");
}

TEST_CASE_FIXTURE(Fixture, "an empty endless loop is one jump") {
  CHECK(code(kUnitType, [&](Builder& b) {
          b.loop([&](uint32_t label) { b.if_then(bool_constant(false), [&] { b.break_out(label); }); });
        }) == "jump -> 0");
}

TEST_CASE_FIXTURE(Fixture, "a range keeps its bound when the body changes the variable") {
  CHECK(code(kUnitType,
             [&](Builder& b) {
               const LocalId stop = b.parameter(kIntType);
               const LocalId step = b.parameter(kIntType);
               b.for_range(int_constant(0), read(stop), read(step),
                           [&](LocalId counter, uint32_t) { b.assign(place_of(stop), read(counter)); });
             }) ==
        "r3 = assign r0; r2 = range_enter 0, r3, r1 -> 4; r0 = assign r2; r2 = range_next r3, r1 -> 2; return None");
}

TEST_CASE_FIXTURE(Fixture, "an exhausted generator leaves the loop without its item") {
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId source = b.parameter(stream);
          b.loop([&](uint32_t label) {
            b.perform(Op::Call, {read(b.next(read(source), ints, [&] { b.break_out(label); }))}, size);
          });
        }) == "r1 = next borrow r0 -> 4; call size(borrow r1); drop move r1; jump -> 0; return None");
}

TEST_CASE_FIXTURE(Fixture, "a result goes through a register when its target is not free") {
  CHECK(code(kStrType,
             [&](Builder& b) {
               const LocalId text = b.parameter(kStrType);
               const LocalId count = b.parameter(kIntType, {}, Passing::Lent);
               b.emit(Op::Intrinsic, place_of(text), {read(text)}, static_cast<uint32_t>(Intrinsic::StrUpper));
               b.emit(Op::Negate, place_of(count), {read(count)});
               b.return_value(read(text));
             }) ==
        "r2 = intrinsic str_upper(borrow r0); drop move r0; r0 = assign move r2; r3 = negate r1; r1 = assign r3; "
        "return move r0");
}

TEST_CASE_FIXTURE(Fixture, "a discarded result is dropped") {
  CHECK(code(kUnitType, [&](Builder& b) {
          b.perform(Intrinsic::ListRepeat, {bool_constant(true), int_constant(2)});
        }) == "r0 = intrinsic list_repeat(true, 2); drop move r0; return None");
}

TEST_CASE_FIXTURE(Fixture, "equal constants are shared, but the two zeros are not") {
  const TypeId real = incnsem::TypeTable::scalar(TypeKind::Float);
  const size_t before = compile().constants.size();
  define("zeros", kUnitType, [&](Builder& b) {
    for (const double zero : {0.0, -0.0, 0.0}) b.copy(real, Constant{real, zero});
  });
  CHECK(compile().constants.size() == before + 2);
}

TEST_CASE_FIXTURE(Fixture, "a function may have any number of live registers") {
  constexpr int kCount = 5000;
  const TypeId texts = program.types.intern({TypeKind::List, {}, {kStrType}});
  const uint32_t function = define("large", texts, [&](Builder& b) {
    const LocalId flag = b.parameter(kBoolType);
    std::vector<Operand> items;
    for (int i = 0; i < kCount; ++i) {
      items.push_back(read(b.copy(kStrType, str_constant(std::to_string(i)))));
      b.if_then(read(flag), [&] { b.fail(str_constant("no")); });
    }
    b.return_value(read(b.compute(Op::MakeList, texts, items)));
  });
  CHECK(compile().functions[function].code.size() == 3 * kCount + 2);
}

}  // namespace
}  // namespace incan::emit::testing
