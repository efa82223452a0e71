#include "incnsem/encoding.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "incnsem/disassembler.hpp"
#include "incnsem/number_rules.hpp"
#include "incnsem/verifier.hpp"
#include "incnsem/wire.hpp"
#include "receipts/support/files.hpp"
#include "test/unit/incnsem/sample_module.hpp"

namespace incan::incnsem::testing {
namespace {

using enum Opcode;

/// Has every kind of constant, step, target and jump.
Sample varied_module() {
  Sample m;
  m.sources = {"/home/app/main.incn", "/home/app/util/text.incn"};
  const TypeId wide = TypeTable::scalar(TypeKind::I128);
  const TypeId single = TypeTable::scalar(TypeKind::F32);
  const TypeId money = m.types.intern({.kind = TypeKind::Decimal, .precision = 6, .scale = 4});
  const TypeId bytes = m.types.intern({TypeKind::List, {}, {TypeTable::scalar(TypeKind::U8)}});
  const TypeId all = m.types.intern({TypeKind::Record, "All"});
  m.types.define(all, {{wide, single, money, bytes}});
  Function& function =
      m.add({m.maybe, m.counts, m.pair, kInt, all}, {Passing::Borrowed, Passing::Borrowed, Passing::Lent},
            {branch(Switch, {borrow(r(0))}, {4, 1}), op(Length, r(3), {borrow(r(0, {payload(1, 0)}))}),
             op(Assign, r(2, {field(1), at(Step::Kind::Element, 3)}), {copy(r(1, {at(Step::Kind::Value, 3)}))}),
             op(Call, {}, {lend(global(Sample::kVariable)), borrow(r(2, {field(0)}))}, Sample::kExtend),
             op(MakeRecord, r(4),
                {m.constant({wide, Int128{-5}}), m.constant({single, 0.5}), m.constant({money, DecimalValue{150, 2}}),
                 m.constant({bytes, "a\xFF"})}),
             drop(4), branch(JumpIf, {m.yes}, {0}), m.done});
  function.code[0].location = {SourceId(0), 9, 5, 300, 310};
  function.code[1].location = {SourceId(1), 2, 1, 20, 21};
  function.code[1].inlined = InlinedId(0);
  function.inlined = {{"size", false, {SourceId(0), 10, 9, 320, 330}}};
  m.entry = {.main = FunctionId(Sample::kMakeInts), .result_type = "list[int]"};
  return m;
}

TEST_CASE("the disassembly shows every operand") {
  const Sample module = varied_module();
  CHECK(disassemble(module, module.functions[2]) == R"(function f2 -> None
  r0: Option[str], borrowed parameter
  r1: dict[str, int], borrowed parameter
  r2: Pair, lent parameter
  r3: int
  r4: All
     0  switch borrow r0 -> 4, 1                                     ; 9:5
     1  r3 = length borrow r0.#1.0                                   ; 2:1 in size
     2  r2.1[r3] = assign r1.value[r3]
     3  call f1(lend @variable, borrow r2.0)
     4  r4 = make_record -5i128, 0.5f32, 1.50d, b"a\xff"
     5  drop move r4
     6  jump_if true -> 0
     7  return None
)");
}

TEST_CASE("decoding gives back the module") {
  const Sample module = varied_module();
  REQUIRE(verify(module).value_or("").empty());
  const std::string bytes = encode(module);
  const Module decoded = decode(bytes);
  CHECK(!verify(decoded));
  CHECK(disassemble(decoded) == disassemble(module));
  CHECK(decoded.functions[2].inlined[0].call.end == 330);
  CHECK(decoded.sources == std::vector<std::string>{"main.incn", "util/text.incn"});
  CHECK(encode(decoded) == bytes);
}

TEST_CASE("numbers have one spelling") {
  WireWriter out;
  out.number(1001);
  out.signed_number(integer_min(TypeKind::I128));
  const std::string bytes = std::move(out).take();
  CHECK(bytes.starts_with("\xE9\x07"));
  WireReader in(bytes);
  CHECK(in.number() == 1001);
  CHECK((in.signed_number() == integer_min(TypeKind::I128)));
  CHECK_THROWS_WITH(WireReader(std::string_view("\x81\x00", 2)).number(), "a number is padded, at byte 2");
  CHECK_THROWS_WITH(WireReader(std::string(30, '\xFF')).number(), "a number is too large, at byte 19");
}

TEST_CASE("damaged bytes are refused by the decoder or the verifier, or are another valid module") {
  const std::string bytes = encode(varied_module());
  for (size_t length = 0; length < bytes.size(); ++length)
    CHECK_THROWS_AS(decode(bytes.substr(0, length)), DecodeError);
  CHECK_THROWS_AS(decode(bytes + '\0'), DecodeError);
  size_t undecodable = 0;
  size_t unverifiable = 0;
  for (size_t offset = 0; offset < bytes.size(); ++offset) {
    for (const int bits : {0x01, 0x02, 0x14, 0x80}) {
      std::string damaged = bytes;
      damaged[offset] = static_cast<char>(damaged[offset] ^ bits);
      try {
        const Module module = decode(damaged);
        if (verify(module)) {
          ++unverifiable;
        } else {
          CHECK(disassemble(decode(encode(module))) == disassemble(module));
        }
      } catch (const DecodeError&) {
        ++undecodable;
      }
    }
  }
  CHECK(undecodable > 0);
  CHECK(unverifiable > 0);
}

TEST_CASE("the manual lists the instruction table") {
  constexpr std::string_view kTargets[] = {"", "register", "optional", "place"};
  constexpr std::string_view kIndices[] = {"", "variant", "function", "intrinsic"};
  constexpr std::string_view kFlows[] = {"", "stop", "jump", "branch", "table"};
  const auto cell = [](std::string_view text) { return text.empty() ? " |" : fmt::format(" {} |", text); };
  std::string listing = "|---|---|---|---|---|---|\n";
  for (size_t opcode = 0; opcode < std::size(kOpcodes); ++opcode) {
    const OpcodeInfo& info = kOpcodes[opcode];
    listing += fmt::format("| {} | `{}` |", opcode, info.name) +
               cell(info.operands.empty() ? "" : fmt::format("`{}`", info.operands)) +
               cell(kTargets[static_cast<size_t>(info.target)]) + cell(kIndices[static_cast<size_t>(info.index)]) +
               cell(kFlows[static_cast<size_t>(info.flow)]) + '\n';
  }
  CHECK_MESSAGE(read_file(INCAN_BYTECODE_MANUAL).find(listing + '\n') != std::string::npos, "expected:\n", listing);
}

}  // namespace
}  // namespace incan::incnsem::testing
