#include "test/unit/vm/program.hpp"

// `Program::output` checks that no value is left alive.
namespace incan::vm::testing {
namespace {

/// Yields a fresh string twice while it holds a list, and then fails.
uint32_t define_failing_generator(Program& p) {
  return p.define(
      {kStr, p.ints, kStr}, {Passing::Borrowed},
      {op(Opcode::MakeList, r(1), {p.one}), op(Opcode::Concat, r(2), {borrow(r(0)), p.text}),
       op(Opcode::Yield, {}, {copy(r(2))}), op(Opcode::Yield, {}, {moved(r(2))}), op(Opcode::Fail, {}, {borrow(r(0))})},
      p.words);
}

TEST_CASE("a failure releases the copies that its instruction had already taken") {
  Program p;
  const TypeId rows = p.types.intern({TypeKind::List, {}, {p.ints}});
  p.define({p.ints, rows, kInt, p.pair}, {},
           {op(Opcode::MakeList, r(0), {p.one}), op(Opcode::MakeList, r(1), {copy(r(0))}),
            op(Opcode::Assign, r(2), {p.number(-2)}),
            op(Opcode::MakeRecord, r(3), {copy(r(0)), copy(r(1, {element(2)}))}), drop(0), drop(1), drop(3), p.done});
  CHECK(p.output() == "IndexError: index -2 out of range for list of length 1");
}

TEST_CASE("a catching call releases the frames above it, and the program goes on") {
  Program p;
  const uint32_t inner = p.define({p.ints, p.ints}, {Passing::Owned, Passing::Owned}, {op(Opcode::Fail, {}, {p.text})});
  const uint32_t outer = p.define(
      {p.ints, p.ints}, {Passing::Owned},
      {op(Opcode::MakeList, r(1), {p.one}), op(Opcode::Call, {}, {copy(r(0)), moved(r(1))}, inner), drop(0), p.done});
  p.define({p.ints, p.maybe}, {},
           {op(Opcode::MakeList, r(0), {p.one}), op(Opcode::CallCatching, r(1), {copy(r(0))}, outer),
            print(borrow(r(1, {payload(1, 0)}))), drop(0), drop(1), p.done});
  CHECK(p.output() == "text\n");
}

TEST_CASE("a generator releases what it holds, however far it got") {
  const std::string expected[] = {"", "texttext\n", "texttext\ntexttext\n", "texttext\ntexttext\ntext"};
  for (int64_t pulls = 0; pulls < 4; ++pulls) {
    Program p;
    const uint32_t source = define_failing_generator(p);
    p.define({p.words, kInt, kStr}, {},
             {op(Opcode::Call, r(0), {p.text}, source),
              branch(Opcode::RangeEnter, {p.number(0), p.number(pulls), p.one}, {6}, r(1)),
              branch(Opcode::Next, {borrow(r(0))}, {6}, r(2)), print(borrow(r(2))), drop(2),
              branch(Opcode::RangeNext, {p.number(pulls), p.one}, {2}, r(1)), drop(0), p.done});
    CHECK(p.output() == expected[pulls]);
  }
}

TEST_CASE("a generator that failed is exhausted") {
  Program p;
  const uint32_t source = define_failing_generator(p);
  const uint32_t drain = p.define(
      {p.words, kStr}, {Passing::Borrowed},
      {branch(Opcode::Next, {borrow(r(0))}, {3}, r(1)), drop(1), branch(Opcode::Jump, {}, {0}), print(p.text), p.done});
  p.define({p.words, p.maybe}, {},
           {op(Opcode::Call, r(0), {p.text}, source), op(Opcode::CallCatching, r(1), {borrow(r(0))}, drain),
            op(Opcode::Call, {}, {borrow(r(0))}, drain), drop(0), drop(1), p.done});
  CHECK(p.output() == "text\n");
}

TEST_CASE("a generator cannot resume itself, and generators cannot nest without end") {
  for (const bool itself : {true, false}) {
    Program p;
    const uint32_t source = p.next_function();
    const Instruction get = itself ? op(Opcode::Assign, r(0), {copy(global(2))}) : op(Opcode::Call, r(0), {}, source);
    p.define({p.words, kStr}, {}, {get, branch(Opcode::Next, {borrow(r(0))}, {3}, r(1)), drop(1), drop(0), p.done},
             p.words);
    p.statics.push_back({"shared", p.words, incnsem::FunctionId(source)});
    p.initialization.emplace_back(2);
    p.define({p.words, kStr}, {}, p.functions[source].code);
    CHECK(p.output() ==
          (itself ? "ValueError: generator already executing" : "RecursionError: maximum recursion depth exceeded"));
  }
}

TEST_CASE("a lent static cannot be touched until the call ends, even by a failure") {
  Program p;
  const uint32_t touch = p.define({p.ints, kInt}, {Passing::Lent},
                                  {op(Opcode::Length, r(1), {borrow(global(Program::kVariable))}), p.done});
  p.define({p.maybe, kInt}, {},
           {op(Opcode::CallCatching, r(0), {lend(global(Program::kVariable))}, touch),
            print(borrow(r(0, {payload(1, 0)}))), op(Opcode::Length, r(1), {borrow(global(Program::kVariable))}),
            op(Opcode::Call, {}, {copy(r(1))}, p.show), drop(0), p.done});
  CHECK(p.output() == "RuntimeError: a static was used while a call was changing it\n1\n");
}

TEST_CASE("a static that has no value yet cannot be read") {
  Program p;
  p.initialization.clear();
  p.define({kInt}, {}, {op(Opcode::Length, r(0), {borrow(global(Program::kConstant))}), p.done});
  CHECK(p.output() == "RuntimeError: a static was used before it had a value");
}

TEST_CASE("a payload is read only from its own variant") {
  Program p;
  p.define({p.maybe}, {},
           {op(Opcode::MakeVariant, r(0), {}, 0), print(borrow(r(0, {payload(1, 0)}))), drop(0), p.done});
  CHECK(p.output() == "ValueError: the matched value changed its variant");
}

TEST_CASE("a writer's refusal ends the run, and cannot be caught") {
  struct Closed : Writer {
    std::optional<std::string> write(std::string_view) override { return "broken pipe"; }
  } closed;
  Program p;
  p.define({p.maybe}, {}, {op(Opcode::CallCatching, r(0), {p.one}, p.show), drop(0), p.done});
  const Outcome outcome = p.run(closed);
  CHECK(outcome.failure.value().kind == Failure::Kind::Stream);
  CHECK(outcome.failure.value().message == "broken pipe");
  CHECK(outcome.leaked_values == 0);
}

TEST_CASE("a traceback shows inlined frames and skips hidden ones") {
  Program p;
  p.sources = {"main.incn"};
  const auto line = [](uint32_t number) { return incnsem::Location{incnsem::SourceId(0), number, 1}; };
  Instruction fail = op(Opcode::Fail, {}, {p.text});
  fail.location = line(30);
  fail.inlined = incnsem::InlinedId(1);
  const uint32_t helper = p.define({}, {}, {fail});
  p.functions[helper].hidden = true;
  p.functions[helper].inlined = {{"callback", false, line(10)}, {"library", true, line(20), incnsem::InlinedId(0)}};
  Instruction call = op(Opcode::Call, {}, {}, helper);
  call.location = line(5);
  p.functions[p.define({}, {}, {call, p.done})].name = "main";
  Capture out;
  const std::vector frames = p.run(out).failure.value().traceback;
  REQUIRE(frames.size() == 2);
  CHECK(frames[0].function == "main");
  CHECK(frames[0].file == "main.incn");
  CHECK(frames[0].location.line == 5);
  CHECK(frames[1].function == "callback");
  CHECK(frames[1].location.line == 20);
}

}  // namespace
}  // namespace incan::vm::testing
