#include "incnsem/verifier.hpp"

#include <doctest/doctest.h>

#include "test/unit/incnsem/sample_module.hpp"

namespace incan::incnsem::testing {
namespace {

using doctest::Contains;
using enum Opcode;
using enum Passing;

struct Fixture : Sample {
  /// The verdict on the module with one more function.
  doctest::String verdict(std::vector<TypeId> registers, std::vector<Passing> parameters,
                          std::vector<Instruction> code) {
    add(std::move(registers), std::move(parameters), std::move(code));
    doctest::String result = verify(*this).value_or("accepted").c_str();
    functions.pop_back();
    return result;
  }

  /// The verdict on one instruction, where `r0` is an `int` and the other registers are parameters too.
  doctest::String verdict(Instruction instruction, TypeId other = kBool, Passing passing = Lent) {
    return verdict({kInt, other}, {Owned, passing}, {std::move(instruction), op(Fail, {}, {text})});
  }

  doctest::String verdict_after(void (*change)(Fixture&)) const {
    Fixture changed = *this;
    change(changed);
    return verify(changed).value_or("accepted").c_str();
  }
};

TEST_CASE_FIXTURE(Fixture, "a fault names its function and instruction") {
  CHECK(verdict(op(Add, r(0), {one, one})) == "accepted");
  CHECK(verdict(op(Add, r(0), {one, text})) == "f2, instruction 0 (`r0 = add 1, \"text\"`): expected int, found str");
}

TEST_CASE_FIXTURE(Fixture, "every index is checked") {
  CHECK(verdict(op(Opcode(200), {}, {})) == Contains("no such opcode"));
  CHECK(verdict(op(Assign, r(2), {one})) == Contains("no such register"));
  CHECK(verdict(op(Assign, global(2), {one})) == Contains("no such static"));
  CHECK(verdict(op(Assign, r(0), {{Mode::Constant, {}, ConstantId(99)}})) == Contains("no such constant"));
  CHECK(verdict(op(Call, {}, {}, 9)) == Contains("no such function"));
  CHECK(verdict(op(Intrinsic, {}, {}, 9999)) == Contains("no such intrinsic"));
  CHECK(verdict(op(Length, r(0), {borrow(r(1, {field(2)}))}), pair) == Contains("no such field"));
  CHECK(verdict(op(Length, r(0), {borrow(r(1, {payload(0, 0)}))}), maybe) == Contains("no such field"));
  CHECK(verdict(op(Length, r(0), {borrow(r(1, {payload(2, 0)}))}), maybe) == Contains("no such variant"));
  CHECK(verdict(branch(Jump, {}, {2})) == Contains("leaves the function"));
  Instruction traced = op(Assign, r(0), {one});
  traced.inlined = InlinedId(0);
  CHECK(verdict(traced) == Contains("no such inlined frame"));
  traced.location.source = SourceId(0);
  CHECK(verdict(traced) == Contains("names no source"));
}

TEST_CASE_FIXTURE(Fixture, "instructions have the form and types that the table gives") {
  CHECK(verdict(op(Add, r(0), {one})) == Contains("number of operands"));
  CHECK(verdict(op(CallValue, {}, {})) == Contains("number of operands"));
  CHECK(verdict(op(Add, {}, {one, one})) == Contains("target is missing"));
  CHECK(verdict(op(Fail, r(0), {text})) == Contains("takes no target"));
  CHECK(verdict(op(JumpIf, {}, {yes})) == Contains("number of jumps"));
  CHECK(verdict(branch(Switch, {borrow(r(1))}, {1}), maybe) == Contains("number of jumps"));
  CHECK(verdict(op(Divide, r(0), {one, one})) == Contains("expected float, found int"));
  CHECK(verdict(op(BitNot, r(1), {yes}), kBool, Owned) == Contains("does not apply"));
  CHECK(verdict(op(Cast, r(0), {text})) == Contains("no such cast"));
  CHECK(verdict(op(Equal, r(0), {borrow(r(1)), borrow(r(1))}), ints) == Contains("only scalars"));
  CHECK(verdict(op(MakeRecord, r(0), {})) == Contains("expected a record"));
  CHECK(verdict(op(MakeVariant, r(1), {one}, 1), maybe, Owned) == Contains("expected str, found int"));
  CHECK(verdict(op(Tag, r(0), {one})) == Contains("expected an enum"));
  CHECK(verdict(op(Assign, r(0), {copy(r(1, {at(Step::Kind::Element, 1)}))}), ints) == Contains("must be an int"));
  CHECK(verdict(op(Assign, r(0), {copy(r(1, {at(Step::Kind::Value, 0)}))}), ints) == Contains("expected a dict"));
  CHECK(verdict(op(Yield, {}, {text})) == Contains("only a generator"));
  CHECK(verdict(op(Return, {}, {one})) == Contains("expected None, found int"));
}

TEST_CASE_FIXTURE(Fixture, "calls match their callee") {
  const auto pop = static_cast<uint32_t>(Intrinsic::ListPop);
  CHECK(verdict(op(Call, {}, {lend(r(1))}, kExtend), ints) == Contains("number of operands"));
  CHECK(verdict(op(Call, {}, {copy(r(1)), borrow(r(1))}, kExtend), ints) == Contains("must be lent"));
  CHECK(verdict(op(Call, {}, {lend(r(1)), copy(r(1))}, kExtend), ints) == Contains("only be read"));
  CHECK(verdict(op(Call, {}, {}, kMakeInts)) == Contains("needs a target"));
  CHECK(verdict(op(CallValue, {}, {borrow(r(1)), lend(global(kVariable))}), callback) == "accepted");
  CHECK(verdict(op(CallValue, {}, {borrow(r(1)), copy(global(kVariable))}), callback) == Contains("must be lent"));
  CHECK(verdict(op(CallCatching, r(0), {lend(r(1)), borrow(global(kConstant))}, kExtend), ints) == Contains("Option"));
  CHECK(verdict(op(Intrinsic, {}, {lend(r(1))}, pop), ints) == "accepted");
  CHECK(verdict(op(Intrinsic, {}, {lend(r(1))}, pop), kStr) == Contains("do not fit"));
  CHECK(verdict(op(Intrinsic, {}, {lend(r(1))}, pop), types.intern({TypeKind::List, {}, {kStr}})) ==
        Contains("needs a target"));
  add({ints}, {Borrowed}, {done});
  CHECK(verdict(op(MakeClosure, r(1), {}, 2), callback, Owned) == Contains("not passed as"));
}

TEST_CASE_FIXTURE(Fixture, "what is only read cannot be written, and what is lent is not aliased") {
  const Place first = r(1, {field(0)});
  CHECK(verdict(op(Assign, first, {copy(first)}), pair, Borrowed) == Contains("is written"));
  CHECK(verdict(op(Assign, global(kConstant), {copy(r(1))}), ints) == Contains("is written"));
  CHECK(verdict(op(Assign, r(1, {at(Step::Kind::Key, 0)}), {text}), counts) == Contains("key is written"));
  CHECK(verdict(op(Not, r(1), {yes})) == Contains("only assign"));
  CHECK(verdict(op(Call, {}, {lend(first), borrow(r(1, {field(1)}))}, kExtend), pair) == "accepted");
  CHECK(verdict(op(Call, {}, {lend(first), borrow(first)}, kExtend), pair) == Contains("overlaps"));
  CHECK(verdict(op(Call, {}, {lend(first), borrow(global(kVariable))}, kExtend), pair) ==
        Contains("static is borrowed"));
  add({ints, pair}, {Lent, Borrowed}, {done});
  CHECK(verdict(op(Call, {}, {lend(first), borrow(r(1))}, 2), pair) == Contains("overlaps"));
}

TEST_CASE_FIXTURE(Fixture, "a value moves once, from a whole owning register") {
  CHECK(verdict(drop(0)) == Contains("whole owning"));
  CHECK(verdict(drop(1), kStr, Borrowed) == Contains("whole owning"));
  CHECK(verdict(op(Drop, {}, {moved(r(1, {field(0)}))}), pair, Owned) == Contains("whole owning"));
  CHECK(verdict(op(Concat, r(1), {moved(r(1)), text}), kStr, Owned) == "accepted");
  CHECK(verdict(op(Concat, r(1), {borrow(r(1)), moved(r(1))}), kStr, Owned) == Contains("r1 may be empty"));
  CHECK(verdict(op(Concat, r(1), {moved(r(1)), moved(r(1))}), kStr, Owned) == Contains("r1 may be empty"));
  CHECK(verdict(op(Concat, r(1), {borrow(r(1))}), kStr, Owned) == Contains("overwritten"));
  CHECK(verdict({kStr}, {Owned}, {drop(0), drop(0), done}) == Contains("r0 may be empty"));
  CHECK(verdict({kStr}, {Owned}, {done}) == Contains("r0 still holds"));
  CHECK(verdict({pair, ints}, {}, {op(MakeList, r(1), {}), op(Assign, r(0, {field(0)}), {moved(r(1))}), done}) ==
        Contains("r0 may be empty"));
}

TEST_CASE_FIXTURE(Fixture, "register states agree where paths join") {
  const Instruction skip = branch(JumpIf, {yes}, {2});
  const Instruction write = op(Assign, r(0), {one});
  const Instruction read = op(Negate, r(1), {copy(r(0))});
  CHECK(verdict({kInt, kInt}, {}, {skip, write, done}) == "accepted");
  CHECK(verdict({kInt, kInt}, {}, {skip, write, read, done}) == Contains("r0 may be empty"));
  CHECK(verdict({kStr}, {Owned}, {skip, drop(0), done}) == Contains("only some paths"));
  CHECK(verdict({kStr}, {Owned}, {drop(0), branch(JumpIf, {yes}, {0}), done}) == Contains("only some paths"));
  CHECK(verdict({kInt}, {}, {branch(RangeNext, {one, one}, {0}, r(0)), done}) == Contains("r0 may be empty"));
  CHECK(verdict({words, kStr}, {Borrowed}, {branch(Next, {borrow(r(0))}, {2}, r(1)), drop(1), done}) == "accepted");
  CHECK(verdict({kInt}, {}, {write}) == Contains("runs off the end"));
  CHECK(verdict({}, {}, {done, done}) == Contains("unreachable"));
  CHECK(verdict({kInt}, {}, std::vector<Instruction>()) == Contains("no code"));
}

TEST_CASE_FIXTURE(Fixture, "a loop with two entries cannot skip a write") {
  const Instruction write = op(Assign, r(0), {one});
  const Instruction read = op(Negate, r(1), {copy(r(0))});
  const auto jump = [](uint32_t position) { return branch(Jump, {}, {position}); };
  CHECK(verdict({kInt, kInt}, {}, {branch(JumpIf, {yes}, {3}), write, read, jump(2)}) != "accepted");
  CHECK(verdict({kInt, kInt}, {}, {branch(JumpIf, {yes}, {2}), jump(4), write, read, jump(3)}) != "accepted");
}

TEST_CASE_FIXTURE(Fixture, "the module's tables are checked") {
  CHECK(verdict_after([](Fixture& m) { m.types.intern({TypeKind::List}); }) == Contains("malformed"));
  CHECK(verdict_after([](Fixture& m) { m.types.intern({TypeKind::Record, "Undefined"}); }) == Contains("malformed"));
  CHECK(verdict_after([](Fixture& m) {
          m.types.intern({TypeKind::List, {}, {TypeId(m.types.size())}});
        }) == Contains("not an earlier type"));
  CHECK(verdict_after([](Fixture& m) { m.constant({kBool, Int128{2}}); }) == Contains("not a value of type bool"));
  CHECK(verdict_after([](Fixture& m) { m.constant({kStr, "\xFF"}); }) == Contains("not a value of type str"));
  CHECK(verdict_after([](Fixture& m) { m.constant({m.ints, "abc"}); }) == Contains("not a value"));
  CHECK(verdict_after([](Fixture& m) { m.constant({TypeTable::scalar(TypeKind::F32), 0.1}); }) == Contains("f32"));
  CHECK(verdict_after([](Fixture& m) { m.statics[0].type = kStr; }) == Contains("initialiser"));
  CHECK(verdict_after([](Fixture& m) { m.initialization.emplace_back(0); }) == Contains("twice"));
  CHECK(verdict_after([](Fixture& m) { m.entry.main = FunctionId(kExtend); }) == Contains("main takes"));
  CHECK(verdict_after([](Fixture& m) { m.entry = {FunctionId(0), FunctionId(0)}; }) == Contains("describing"));
  CHECK(verdict_after([](Fixture& m) { m.functions[1].identity = "f0"; }) == Contains("two functions"));
  CHECK(verdict_after([](Fixture& m) { m.functions[1].registers.clear(); }) == Contains("more parameters"));
  CHECK(verdict_after([](Fixture& m) { m.functions[1].generator = true; }) == Contains("must give a generator"));
}

TEST_CASE_FIXTURE(Fixture, "held registers are the owning ones that are full") {
  add({kStr, kStr, kInt, kStr}, {Owned, Borrowed, Owned}, {op(Assign, r(3), {text}), drop(0), drop(3), done});
  REQUIRE(!verify(*this));
  CHECK(held_registers(*this, FunctionId(2), 0) == std::vector{Register(0)});
  CHECK(held_registers(*this, FunctionId(2), 1) == std::vector{Register(0), Register(3)});
  CHECK(held_registers(*this, FunctionId(2), 3).empty());
}

}  // namespace
}  // namespace incan::incnsem::testing
