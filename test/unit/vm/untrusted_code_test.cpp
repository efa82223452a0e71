// Bytecode that no compiler emits. The verifier must refuse it, or else it must run without harm. `./dev sanitize`
// shows the harm that an ordinary build may survive.
#include "test/unit/vm/program.hpp"
#include "vm/providers/port.hpp"

namespace incan::vm::testing {
namespace {

using doctest::Contains;
using enum Opcode;
using enum Passing;
using Does = incnsem::Intrinsic;

struct Untrusted : Program {
  TypeId list_of(TypeId item) { return types.intern({TypeKind::List, {}, {item}}); }
  TypeId record_of(incnsem::Fields fields) {
    const TypeId id = types.intern({TypeKind::Record, "R" + std::to_string(types.size())});
    types.define(id, {std::move(fields)});
    return id;
  }
  /// A record of 2^levels of that type.
  TypeId doubled(TypeId type, int levels) { return levels == 0 ? type : doubled(record_of({type, type}), levels - 1); }

  doctest::String refusal() const { return incnsem::verify(*this).value_or("accepted").c_str(); }
  doctest::String refusal(std::vector<TypeId> registers, std::vector<Instruction> code) {
    define(std::move(registers), {}, std::move(code));
    doctest::String reason = refusal();
    functions.pop_back();
    return reason;
  }

  std::optional<Failure::Kind> ending(const Options& options) {
    Capture out;
    const Outcome outcome = run(out, options);
    return outcome.failure ? std::optional(outcome.failure->kind) : std::nullopt;
  }

  /// Leaves in the last register a list that holds one list twice, which holds one list twice, and so on.
  std::vector<Instruction> share_deeply(std::vector<TypeId>& registers) {
    registers = {ints};
    std::vector code{op(MakeList, r(0), {one})};
    for (uint32_t level = 1; level <= 60; ++level) {
      registers.push_back(list_of(registers.back()));
      code.push_back(op(MakeList, r(level), {copy(r(level - 1)), copy(r(level - 1))}));
    }
    return code;
  }
};

TEST_CASE_FIXTURE(Untrusted, "a number cannot be passed off as a pointer, nor a pointer as a number") {
  const Instruction make = op(MakeList, r(0), {});
  CHECK(refusal({ints}, {op(Assign, r(0), {number(0x1000)}), drop(0), done}) == Contains("expected int, found list"));
  CHECK(refusal({ints, kInt}, {make, op(Add, r(1), {borrow(r(0)), one}), drop(0), done}) == Contains("does not apply"));
  CHECK(refusal({ints, kInt}, {make, op(Cast, r(1), {borrow(r(0))}), drop(0), done}) == Contains("no such cast"));
  CHECK(refusal({}, {print(one), done}) == Contains("do not fit the intrinsic"));
  CHECK(refusal({}, {op(CallValue, {}, {one}), done}) == Contains("expected a function"));
  CHECK(refusal({callback}, {op(MakeClosure, r(0), {}, show), drop(0), done}) == Contains("expected list[int]"));
}

TEST_CASE_FIXTURE(Untrusted, "a value cannot be used before it is made, or after it has gone") {
  const Instruction make = op(Assign, r(0), {text});
  const Instruction use = print(borrow(r(0)));
  CHECK(refusal({kStr}, {use, done}) == Contains("r0 may be empty"));
  CHECK(refusal({kStr}, {make, drop(0), use, done}) == Contains("r0 may be empty"));
  CHECK(refusal({kStr, kStr}, {make, op(Assign, r(1), {moved(r(0))}), drop(1), use, done}) == Contains("may be empty"));
  CHECK(refusal({kStr}, {make, use, drop(0), branch(Jump, {}, {1})}) == Contains("only some paths"));
  CHECK(refusal({kStr}, {branch(Jump, {}, {2}), make, use, branch(Jump, {}, {1})}) == Contains("may be empty"));
}

TEST_CASE_FIXTURE(Untrusted, "control cannot leave the code") {
  CHECK(refusal({}, {branch(Jump, {}, {1})}) == Contains("leaves the function"));
  CHECK(refusal({}, {branch(Jump, {}, {UINT32_MAX})}) == Contains("leaves the function"));
  CHECK(refusal({}, {branch(JumpIf, {yes}, {0})}) == Contains("runs off the end"));
  CHECK(refusal({maybe}, {op(MakeVariant, r(0), {text}, 1), branch(Switch, {borrow(r(0))}, {2}), drop(0), done}) ==
        Contains("wrong number of jumps"));
}

TEST_CASE_FIXTURE(Untrusted, "one place cannot be lent twice, nor a list with its element") {
  const TypeId table = list_of(ints);
  const uint32_t twice = define({ints, ints}, {Lent, Lent}, {done});
  const uint32_t whole_and_part = define({table, ints}, {Lent, Lent}, {done});
  const auto lending = [&](uint32_t callee, const Place& first, const Place& second) {
    return refusal({table, kInt, kInt}, {op(MakeList, r(0), {}), op(Assign, r(1), {one}), op(Assign, r(2), {one}),
                                         op(Call, {}, {lend(first), lend(second)}, callee), drop(0), done});
  };
  CHECK(lending(twice, global(kVariable), global(kVariable)) == Contains("overlaps"));
  CHECK(lending(twice, r(0, {element(1)}), r(0, {element(2)})) == Contains("overlaps"));
  CHECK(lending(whole_and_part, r(0), r(0, {element(1)})) == Contains("overlaps"));
  CHECK(lending(twice, r(0, {element(1)}), global(kVariable)) == "accepted");
}

TEST_CASE_FIXTURE(Untrusted, "a capture cannot be lent, even to a function that is called directly") {
  const uint32_t replace = define({ints}, {Lent}, {op(Assign, r(0), {copy(global(kConstant))}), done});
  functions[replace].capture_count = 1;
  CHECK(refusal({ints}, {op(MakeList, r(0), {one}), op(Call, {}, {lend(r(0))}, replace), drop(0), done}) ==
        Contains("a capture is lent"));
}

TEST_CASE_FIXTURE(Untrusted, "a large copied argument outlives the place that it was copied from") {
  const TypeId large = record_of({kInt, kInt, kInt, kInt});
  const TypeId list = list_of(large);
  const uint32_t make = define(
      {large, list}, {},
      {op(MakeRecord, r(0), {one, one, one, one}), op(MakeList, r(1), {copy(r(0))}), op(Return, {}, {moved(r(1))})},
      list);
  statics.push_back({"items", list, incnsem::FunctionId(make)});
  initialization.emplace_back(2);
  Place owner = r(0);
  SUBCASE("a place that is lent to the same call") {}
  SUBCASE("a static") { owner = global(2); }
  // The second list takes the memory that the first gave up.
  const Operand zero = number(0);
  const uint32_t callee =
      define({list, large, list, large}, {Lent, Borrowed},
             {op(MakeList, r(2), {}), op(Assign, owner, {moved(r(2))}), op(MakeRecord, r(3), {zero, zero, zero, zero}),
              op(MakeList, r(2), {copy(r(3))}), op(Call, {}, {copy(r(1, {field(3)}))}, show), drop(2), done});
  owner.path = {element(1)};
  define({list, kInt}, {},
         {op(Call, r(0), {}, make), op(Assign, r(1), {zero}), op(Call, {}, {lend(r(0)), copy(owner)}, callee), drop(0),
          done});
  CHECK(output() == "1\n");
}

TEST_CASE_FIXTURE(Untrusted, "a result that a generator ignores stays inside its frame") {
  const TypeId set = types.intern({TypeKind::Dict, {}, {kInt, kUnit}});
  const uint32_t source = define({set}, {Borrowed}, {intrinsic(Does::ValueHash, {}, {borrow(r(0))}), done}, words);
  define({set, words, kStr}, {},
         {intrinsic(Does::DictNew, r(0), {}), op(Call, r(1), {borrow(r(0))}, source),
          branch(Next, {borrow(r(1))}, {4}, r(2)), drop(2), drop(1), drop(0), done});
  CHECK(output().empty());
}

TEST_CASE_FIXTURE(Untrusted, "a generator that finds itself in a cell can neither resume nor free itself") {
  const TypeId cell = types.intern({TypeKind::Cell, {}, {words}});
  const uint32_t idle = define({}, {}, {done}, words);
  const uint32_t source = define({cell, words, kStr}, {Borrowed},
                                 {intrinsic(Does::CellTake, r(1), {borrow(r(0))}),
                                  branch(Next, {borrow(r(1))}, {3}, r(2)), drop(2), drop(1), done},
                                 words);
  define({words, cell, kStr}, {},
         {op(Call, r(0), {}, idle), intrinsic(Does::CellNew, r(1), {moved(r(0))}),
          op(Call, r(0), {borrow(r(1))}, source), intrinsic(Does::CellSet, {}, {borrow(r(1)), copy(r(0))}),
          branch(Next, {borrow(r(0))}, {6}, r(2)), drop(2), drop(0), drop(1), done});
  CHECK(output() == "ValueError: generator already executing");
}

TEST_CASE_FIXTURE(Untrusted, "cycles are emptied when the run ends") {
  SUBCASE("a cell that holds itself, and its heir") {
    const TypeId link = types.intern({TypeKind::Enum, "Link"});
    const TypeId cell = types.intern({TypeKind::Cell, {}, {link}});
    const TypeId links = list_of(link);
    const TypeId heir = types.intern({TypeKind::Cell, {}, {links}});
    types.define(link, {{}, {cell, heir, kStr}});
    define(
        {link, cell, links, heir}, {},
        {op(MakeVariant, r(0), {}, 0), intrinsic(Does::CellNew, r(1), {moved(r(0))}), op(MakeList, r(2), {}),
         intrinsic(Does::CellNew, r(3), {moved(r(2))}), intrinsic(Does::CellBequeath, {}, {borrow(r(1)), borrow(r(3))}),
         op(MakeVariant, r(0), {copy(r(1)), moved(r(3)), text}, 1),
         intrinsic(Does::CellSet, {}, {borrow(r(1)), moved(r(0))}), drop(1), done});
  }
  SUBCASE("a generator that holds itself") {
    const uint32_t source =
        define({words}, {}, {op(Assign, r(0), {copy(global(2))}), op(Yield, {}, {text}), drop(0), done}, words);
    statics.push_back({"itself", words, incnsem::FunctionId(source)});
    initialization.emplace_back(2);
    define({words, kStr}, {},
           {op(Assign, r(0), {copy(global(2))}), branch(Next, {borrow(r(0))}, {3}, r(1)), drop(1), drop(0), done});
  }
  CHECK(output().empty());
}

TEST_CASE_FIXTURE(Untrusted, "names are UTF-8, since they reach messages, strings and JSON") {
  functions[show].inlined.emplace_back();
  exports.push_back({{.main = incnsem::FunctionId(show)}, {""}, {""}});
  for (std::string* name :
       {&statics[0].identity, &functions[0].identity, &functions[0].name, &functions[show].inlined[0].name,
        &entry.result_type, &exports[0].entry.result_type, &exports[0].names[0], &exports[0].parameters[0]}) {
    REQUIRE(refusal() == "accepted");
    const std::string former = std::exchange(*name, "\x80");
    CHECK(refusal() == Contains("not UTF-8"));
    *name = former;
  }
  types.intern({TypeKind::Enum, "\x80"});
  CHECK(refusal() == Contains("not UTF-8"));
}

TEST_CASE_FIXTURE(Untrusted, "a list of units takes no memory, and still cannot grow past the range of its length") {
  const Operand none = constant({kUnit});
  define({list_of(kUnit)}, {},
         {intrinsic(Does::ListRepeat, r(0), {none, number(INT64_MAX)}),
          intrinsic(Does::ListPush, {}, {lend(r(0)), none}), drop(0), done});
  Capture out;
  CHECK(run(out).failure.value_or(Failure()).message == "MemoryError: out of memory");
}

TEST_CASE_FIXTURE(Untrusted, "the step limit stops a walk over a value that shares its parts") {
  std::vector<TypeId> registers;
  std::vector<Instruction> code = share_deeply(registers);
  SUBCASE("comparing") { code.push_back(intrinsic(Does::ValueEqual, {}, {borrow(r(60)), borrow(r(60))})); }
  SUBCASE("hashing") { code.push_back(intrinsic(Does::ValueHash, {}, {borrow(r(60))})); }
  code.push_back(op(Fail, {}, {text}));
  define(registers, {}, code);
  CHECK(ending({.limits = {.steps = 10'000}}) == Failure::Kind::StepLimit);
}

TEST_CASE_FIXTURE(Untrusted, "the memory limit covers a value on its way to the host") {
  struct : ProviderPort {
    bool serves(const incnsem::ProviderOperation&) const override { return true; }
    Value perform(const ProviderCall&) override { return {}; }
  } host;
  std::vector<TypeId> registers;
  std::vector<Instruction> code = share_deeply(registers);
  code.insert(code.end(), {intrinsic(Does::ProviderCall, {}, {text, borrow(r(60))}), op(Fail, {}, {text})});
  define(registers, {}, code);
  CHECK(ending({.limits = {.memory_bytes = 1 << 20}, .providers = &host}) == Failure::Kind::MemoryLimit);
}

TEST_CASE_FIXTURE(Untrusted, "the memory limit covers statics") {
  const TypeId large = doubled(kInt, 16);
  const incnsem::FunctionId never(define({}, {}, {op(Fail, {}, {text})}, large));
  statics.insert(statics.end(), 100, {"large", large, never});
  define({}, {}, {done});
  CHECK(ending({.limits = {.memory_bytes = 4 << 20}}) == Failure::Kind::MemoryLimit);
}

TEST_CASE_FIXTURE(Untrusted, "a generator whose frame would overflow an offset is refused") {
  const TypeId large = doubled(kInt, 17);
  const uint32_t never = define({}, {}, {op(Fail, {}, {text})}, large);
  const uint32_t source =
      define({large, list_of(large)}, {},
             {op(Call, r(0), {}, never), op(MakeList, r(1), std::vector(3000, copy(r(0)))), drop(1), done}, words);
  define({words}, {}, {op(Call, r(0), {}, source), drop(0), done});
  Capture out;
  CHECK(run(out).failure.value_or(Failure()).message == "MemoryError: out of memory");
}

TEST_CASE_FIXTURE(Untrusted, "a record with too many pointers to list is copied and freed whole") {
  const TypeId wide = record_of(incnsem::Fields(100, kStr));
  const TypeId outer = record_of({wide, kInt, wide});
  define({wide, outer, list_of(outer)}, {},
         {op(MakeRecord, r(0), std::vector(100, text)), op(MakeRecord, r(1), {copy(r(0)), one, copy(r(0))}),
          op(MakeList, r(2), {copy(r(1))}), drop(0), op(Fail, {}, {borrow(r(1, {field(2), field(99)}))})});
  CHECK(output() == "text");
}

}  // namespace
}  // namespace incan::vm::testing
