#include "test/unit/vm/program.hpp"

namespace incan::vm::testing {
namespace {

/// Runs `callee` under a catching call, which must not be able to get round a limit.
Outcome run_limited(Program& p, uint32_t callee, const Limits& limits) {
  p.define({p.maybe}, {}, {op(Opcode::CallCatching, r(0), {}, callee), drop(0), p.done});
  Capture out;
  return p.run(out, {.limits = limits});
}

std::optional<Failure::Kind> kind_of(const Outcome& outcome) {
  return outcome.failure ? std::optional(outcome.failure->kind) : std::nullopt;
}

/// Appends to a list so many times.
uint32_t define_filler(Program& p, int64_t count) {
  return p.define(
      {p.ints, kInt}, {},
      {op(Opcode::MakeList, r(0), {}), branch(Opcode::RangeEnter, {p.number(0), p.number(count), p.one}, {4}, r(1)),
       intrinsic(Intrinsic::ListPush, {}, {lend(r(0)), p.one}),
       branch(Opcode::RangeNext, {p.number(count), p.one}, {2}, r(1)), drop(0), p.done});
}

TEST_CASE("the step limit stops a loop, and releases its values") {
  Program enough;
  CHECK_FALSE(run_limited(enough, define_filler(enough, 1000), {.steps = 2100}).failure);
  Program p;
  const Outcome outcome = run_limited(p, define_filler(p, 1000), {.steps = 1900});
  CHECK(kind_of(outcome) == Failure::Kind::StepLimit);
  CHECK(outcome.leaked_values == 0);
}

TEST_CASE("the step limit stops recursion that has no loop") {
  Program p;
  const uint32_t self = p.define({}, {}, {op(Opcode::Call, {}, {}, p.next_function()), p.done});
  CHECK(kind_of(run_limited(p, self, {.steps = 1000})) == Failure::Kind::StepLimit);
}

TEST_CASE("the time limit stops an empty loop and a long sleep") {
  for (const bool sleeps : {false, true}) {
    Program p;
    const std::vector sleep{intrinsic(Intrinsic::Pause, {}, {p.number(INT64_MAX)}), p.done};
    const std::vector spin{branch(Opcode::Jump, {}, {0})};
    const uint32_t callee = p.define({}, {}, sleeps ? sleep : spin);
    CHECK(kind_of(run_limited(p, callee, {.time = std::chrono::milliseconds(5)})) == Failure::Kind::TimeLimit);
  }
}

TEST_CASE("the memory limit covers growth, single requests and the stack") {
  constexpr Limits kLimits{.memory_bytes = 1 << 20};
  Program p;
  std::optional<Failure::Kind> expected = Failure::Kind::MemoryLimit;
  uint32_t callee = 0;
  SUBCASE("a list that fits") {
    callee = define_filler(p, 10'000);
    expected.reset();
  }
  SUBCASE("a list that grows") { callee = define_filler(p, 1'000'000); }
  SUBCASE("one huge list") {
    callee =
        p.define({p.ints}, {}, {intrinsic(Intrinsic::ListRepeat, r(0), {p.one, p.number(INT64_MAX)}), drop(0), p.done});
  }
  SUBCASE("a replacement that squares a string") {
    const Operand text = p.constant({kStr, std::string(300'000, 'a')});
    callee = p.define({kStr}, {},
                      {intrinsic(Intrinsic::StrReplace, r(0), {text, p.constant({kStr, "a"}), text}), drop(0), p.done});
  }
  SUBCASE("recursion") { callee = p.define({}, {}, {op(Opcode::Call, {}, {}, p.next_function()), p.done}); }
  CHECK(kind_of(run_limited(p, callee, kLimits)) == expected);
}

}  // namespace
}  // namespace incan::vm::testing
