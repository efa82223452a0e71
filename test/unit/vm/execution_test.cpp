#include <set>
#include <thread>

#include "test/unit/vm/program.hpp"

namespace incan::vm::testing {
namespace {

/// `depth(n)` recurses n times, and `main` prints what it gives.
Program recursion(int64_t depth) {
  Program p;
  const uint32_t self = p.next_function();
  p.define({kInt, kBool, kInt, kInt, kInt}, {Passing::Owned},
           {op(Opcode::Equal, r(1), {copy(r(0)), p.number(0)}), branch(Opcode::JumpUnless, {copy(r(1))}, {3}),
            op(Opcode::Return, {}, {p.number(0)}), op(Opcode::Subtract, r(2), {copy(r(0)), p.one}),
            op(Opcode::Call, r(3), {copy(r(2))}, self), op(Opcode::Add, r(4), {copy(r(3)), p.one}),
            op(Opcode::Return, {}, {copy(r(4))})},
           kInt);
  p.define({kInt}, {},
           {op(Opcode::Call, r(0), {p.number(depth)}, self), op(Opcode::Call, {}, {copy(r(0))}, p.show), p.done});
  return p;
}

TEST_CASE("calls nest deeply, and endless recursion is a failure with a folded traceback") {
  CHECK(recursion(200'000).output() == "200000\n");
  Capture out;
  const Outcome outcome = recursion(-1).run(out);
  REQUIRE(outcome.failure);
  CHECK(outcome.failure->message == "RecursionError: maximum recursion depth exceeded");
  REQUIRE(outcome.failure->traceback.size() == 2);
  CHECK(outcome.failure->traceback[1].repeats > 200'000);
}

TEST_CASE("handlers do not grow the C++ stack") {
  struct Depths : Writer {
    std::set<const void*> seen;
    std::optional<std::string> write(std::string_view) override {
      seen.insert(__builtin_frame_address(0));
      return std::nullopt;
    }
  } depths;
  Program p;
  const uint32_t source = p.define({}, {}, {op(Opcode::Yield, {}, {p.text}), branch(Opcode::Jump, {}, {0})}, p.words);
  const uint32_t grow =
      p.define({p.ints}, {Passing::Lent}, {intrinsic(Intrinsic::ListPush, {}, {lend(r(0)), p.one}), p.done});
  // Each turn takes fast and slow paths, natives, calls, closures and a generator.
  p.define({kInt, p.ints, p.words, p.callback, kStr, kInt, p.ints}, {},
           {op(Opcode::MakeList, r(1), {}), op(Opcode::Call, r(2), {}, source), op(Opcode::MakeClosure, r(3), {}, grow),
            branch(Opcode::RangeEnter, {p.number(0), p.number(100), p.one}, {14}, r(0)),
            op(Opcode::CallValue, {}, {borrow(r(3)), lend(r(1))}), op(Opcode::Assign, r(6), {copy(r(1))}),
            op(Opcode::Modulo, r(5), {copy(r(0)), p.number(-2)}), op(Opcode::Assign, r(1, {element(5)}), {copy(r(0))}),
            drop(6), branch(Opcode::Next, {borrow(r(2))}, {14}, r(4)), print(borrow(r(4))), drop(4),
            op(Opcode::Call, {}, {lend(r(1))}, grow), branch(Opcode::RangeNext, {p.number(100), p.one}, {4}, r(0)),
            drop(1), drop(2), drop(3), p.done});
  const Outcome outcome = p.run(depths);
  CHECK_FALSE(outcome.failure);
  CHECK(depths.seen.size() == 1);
}

TEST_CASE("a write makes its own path unique, and leaves copies alone") {
  Program p;
  p.define({p.ints, p.pair, p.pair, kInt}, {},
           {op(Opcode::MakeList, r(0), {p.one, p.number(2)}), op(Opcode::MakeRecord, r(1), {copy(r(0)), copy(r(0))}),
            op(Opcode::Assign, r(2), {copy(r(1))}), op(Opcode::Assign, r(3), {p.number(-1)}),
            op(Opcode::Assign, r(1, {field(1), element(3)}), {p.number(9)}),
            op(Opcode::Call, {}, {copy(r(1, {field(1), element(3)}))}, p.show),
            op(Opcode::Call, {}, {copy(r(1, {field(0), element(3)}))}, p.show),
            op(Opcode::Call, {}, {copy(r(2, {field(1), element(3)}))}, p.show), drop(0), drop(1), drop(2), p.done});
  CHECK(p.output() == "9\n2\n2\n");
}

TEST_CASE("a record may be rebuilt from its own fields") {
  Program p;
  const TypeId point = p.types.intern({TypeKind::Record, "Point"});
  p.types.define(point, {{kInt, kInt}});
  p.define({point}, {},
           {op(Opcode::MakeRecord, r(0), {p.one, p.number(2)}),
            op(Opcode::MakeRecord, r(0), {copy(r(0, {field(1)})), copy(r(0, {field(0)}))}),
            op(Opcode::Call, {}, {copy(r(0, {field(0)}))}, p.show),
            op(Opcode::Call, {}, {copy(r(0, {field(1)}))}, p.show), p.done});
  CHECK(p.output() == "2\n1\n");
}

TEST_CASE("lending one byte of a list leaves its neighbours alone") {
  Program p;
  const TypeId byte = incnsem::TypeTable::scalar(TypeKind::U8);
  const TypeId bytes = p.types.intern({TypeKind::List, {}, {byte}});
  const uint32_t bump = p.define({byte, byte}, {Passing::Lent},
                                 {op(Opcode::Add, r(1), {copy(r(0)), p.constant({byte, Int128{1}})}),
                                  op(Opcode::Assign, r(0), {copy(r(1))}), p.done});
  p.define(
      {bytes, kInt, kStr}, {},
      {op(Opcode::Assign, r(0), {p.constant({bytes, "aaa"})}), op(Opcode::Assign, r(1), {p.one}),
       op(Opcode::Call, {}, {lend(r(0, {element(1)}))}, bump),
       intrinsic(Intrinsic::Utf8DecodeLossy, r(2), {borrow(r(0))}), print(borrow(r(2))), drop(0), drop(2), p.done});
  CHECK(p.output() == "aba\n");
}

TEST_CASE("a value a million levels deep is compared, hashed and freed") {
  Program p;
  const TypeId chain = p.types.intern({TypeKind::Enum, "Chain"});
  p.types.define(chain, {{}, {kInt, chain}});
  p.define({chain, kInt, kBool, kInt}, {},
           {op(Opcode::MakeVariant, r(0), {}, 0),
            branch(Opcode::RangeEnter, {p.number(0), p.number(1'000'000), p.one}, {4}, r(1)),
            op(Opcode::MakeVariant, r(0), {copy(r(1)), moved(r(0))}, 1),
            branch(Opcode::RangeNext, {p.number(1'000'000), p.one}, {2}, r(1)),
            intrinsic(Intrinsic::ValueHash, {}, {borrow(r(0))}),
            intrinsic(Intrinsic::ValueEqual, r(2), {borrow(r(0)), borrow(r(0))}), op(Opcode::Cast, r(3), {copy(r(2))}),
            op(Opcode::Call, {}, {copy(r(3))}, p.show), drop(0), p.done});
  CHECK(p.output() == "1\n");
}

TEST_CASE("a request for too much memory is a failure") {
  Program p;
  p.define({p.ints}, {},
           {intrinsic(Intrinsic::ListRepeat, r(0), {p.one, p.number(1'000'000'000'000)}), drop(0), p.done});
  Capture out;
  CHECK(p.run(out).failure.value().message == "MemoryError: out of memory");
}

TEST_CASE("a type that doubles sixty times is refused") {
  Program p;
  TypeId type = kInt;
  for (int level = 0; level < 60; ++level) {
    const TypeId half = std::exchange(type, p.types.intern({TypeKind::Record, "tuple", {type, type}}));
    p.types.define(type, {{half, half}});
  }
  p.define({}, {}, {p.done});
  CHECK(p.output() == "MemoryError: a value of type tuple takes more than 1 MiB");
}

TEST_CASE("two runs of one module share nothing") {
  Program p = recursion(50'000);
  Capture first;
  Capture second;
  const std::vector executed = p.run(first).executed;
  CHECK(executed.size() == 4);  // The statics' initialiser, `main`, `depth` and `show`.
  std::thread other([&] { vm::run(p, second, second); });
  vm::run(p, first, first);
  other.join();
  CHECK(first.text == "50000\n50000\n");
  CHECK(second.text == "50000\n");
}

}  // namespace
}  // namespace incan::vm::testing
