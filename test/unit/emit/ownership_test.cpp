#include "compiler/ir/printer.hpp"
#include "test/unit/emit/fixture.hpp"

namespace incan::emit::testing {
namespace {

TEST_CASE_FIXTURE(Fixture, "a parameter is borrowed unless the function needs it") {
  const auto forward_to = [&](const char* name, uint32_t callee) {
    return define(name, kUnitType, [&](Builder& b) { b.perform(Op::Call, {read(b.parameter(ints))}, callee); });
  };
  const uint32_t reads = forward_to("reads", size);
  const uint32_t recurs = forward_to("recurs", reads + 1);
  const uint32_t passes_on = forward_to("passes_on", recurs + 2);
  const uint32_t keeps = forward_to("keeps", same);
  const uint32_t writes = define("writes", kUnitType, [&](Builder& b) {
    b.perform(Intrinsic::ListPush, {lend(place_of(b.parameter(ints))), int_constant(1)});
  });
  const uint32_t clones = define("clones", kUnitType, [&](Builder& b) {
    const LocalId list = b.parameter(ints);
    b.perform(Op::Call, {read(list)}, same);
    b.perform(Op::Call, {read(list)}, size);
    b.perform(Op::Drop, {read(list)});
  });
  const uint32_t generates = forward_to("generates", size);
  body_of(generates).kind = BodyKind::Generator;
  body_of(generates).result = stream;
  compile();
  for (const uint32_t function : {size, reads, recurs, clones}) {
    CHECK_MESSAGE(body_of(function).locals[0].passing == Passing::Borrowed, body_of(function).name);
  }
  for (const uint32_t function : {same, passes_on, keeps, writes, generates}) {
    CHECK_MESSAGE(body_of(function).locals[0].passing == Passing::Owned, body_of(function).name);
  }
  const std::string once = print(program);
  infer_ownership(program);
  CHECK(print(program) == once);
}

TEST_CASE_FIXTURE(Fixture, "a closure owns its parameters and borrows its captures") {
  const uint32_t closure = define("closure", ints, [&](Builder& b) {
    const LocalId capture = b.parameter(ints);
    b.parameter(ints);
    b.body().capture_count = 1;
    b.return_value(read(capture));
  });
  const TypeId type = program.types.intern({TypeKind::Function, {}, {ints, ints}, {false}});
  define("make", type, [&](Builder& b) {
    b.return_value(read(b.compute(Op::MakeClosure, type, {read(b.parameter(ints))}, closure)));
  });
  CHECK(compile().functions[closure].parameters == std::vector{Passing::Borrowed, Passing::Owned});
}

TEST_CASE_FIXTURE(Fixture, "a value moves at its last use, which in a loop comes before its next write") {
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId renewed = b.parameter(ints);
          const LocalId kept = b.parameter(ints);
          b.loop([&](uint32_t) {
            b.loop([&](uint32_t inner) {
              b.perform(Op::Call, {read(kept)}, same);
              b.break_out(inner);
            });
            b.emit(Op::Call, place_of(renewed), {read(renewed)}, same);
          });
        }) == "r2 = call same(r1); drop move r2; r0 = call same(move r0); jump -> 0");
}

TEST_CASE_FIXTURE(Fixture, "a string that is not needed again grows in place") {
  CHECK(code(kStrType, [&](Builder& b) {
          const LocalId text = b.parameter(kStrType);
          b.emit(Op::Concat, place_of(text), {read(text), str_constant("!")});
          b.return_value(read(b.compute(Op::Concat, kStrType, {read(text), read(text)})));
        }) == "r0 = concat move r0, \"!\"; r1 = concat borrow r0, borrow r0; drop move r0; return move r1");
}

TEST_CASE_FIXTURE(Fixture, "a dead temporary does not keep a list shared") {
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId list = b.parameter(ints, {}, Passing::Lent);
          const LocalId alias = b.copy(ints, read(list));
          const LocalId length = b.compute(Op::Length, kIntType, {read(alias)});
          b.perform(Intrinsic::ListPush, {lend(place_of(list)), read(length)});
          b.perform(Op::Drop, {read(alias)});
        }) == "r1 = assign r0; r2 = length borrow r1; drop move r1; intrinsic list_push(lend r0, r2); return None");
}

TEST_CASE_FIXTURE(Fixture, "a dying record is dropped before its field is passed on") {
  CHECK(code(ints, [&](Builder& b) {
          const LocalId list = b.parameter(ints);
          const LocalId both = b.compute(Op::MakeRecord, pair, {read(list), read(list)});
          b.return_value(read(b.compute(Op::Call, ints, {read(field_of(place_of(both), 0))}, same)));
        }) == "r1 = make_record r0, r0; r3 = assign r1.0; drop move r1; r2 = call same(move r3); return move r2");
}

TEST_CASE_FIXTURE(Fixture, "whatever holds a generator waits for its Drop") {
  const TypeId streams = program.types.intern({TypeKind::List, {}, {stream}});
  CHECK(code(kUnitType, [&](Builder& b) {
          const LocalId holder = b.compute(Op::MakeList, streams, {});
          b.perform(Intrinsic::PrintLine, {str_constant("x")});
          b.perform(Op::Drop, {read(holder)});
        }) == "r0 = make_list; intrinsic print_line(\"x\"); drop move r0; return None");
}

TEST_CASE_FIXTURE(Fixture, "a static is copied for a callee that could change it") {
  const uint32_t empty =
      define("empty", ints, [&](Builder& b) { b.return_value(read(b.compute(Op::MakeList, ints, {}))); });
  const StaticId variable = program.statics.add({"variable", ints, FunctionId(empty)});
  const StaticId constant = program.statics.add({"constant", ints, FunctionId(empty), true});
  CHECK(code(kUnitType,
             [&](Builder& b) {
               b.compute(Op::Length, kIntType, {read(place_of(variable))});
               b.perform(Op::Call, {read(place_of(constant))}, size);
               b.perform(Op::Call, {read(place_of(variable))}, size);
             }) ==
        "r0 = length borrow @variable; call size(borrow @constant); "
        "r1 = assign @variable; call size(borrow r1); drop move r1; return None");
}

TEST_CASE_FIXTURE(Fixture, "an argument is copied only if it may overlap a lent place") {
  const uint32_t function = define("overlaps", kUnitType, [&](Builder& b) {
    const Place both = place_of(b.parameter(pair, {}, Passing::Lent));
    for (const uint32_t field : {1, 0})
      b.perform(Op::Call, {lend(field_of(both, 0)), read(field_of(both, field))}, extend);
  });
  infer_ownership(program);
  const Block& calls = body_of(function).statements;
  CHECK(std::get<Read>(calls[0].operands[1]).ownership == Ownership::Borrow);
  CHECK(std::get<Read>(calls[1].operands[1]).ownership == Ownership::Clone);
  CHECK(!incnsem::verify(emit(program, SourceMap())));
}

}  // namespace
}  // namespace incan::emit::testing
