#include "cli/driver/native/shadow.hpp"

#include <doctest/doctest.h>

#include "cli/driver/console.hpp"
#include "cli/driver/native/oven.hpp"
#include "cli/driver/native/shadow_values.hpp"
#include "compiler/rust/emitter.hpp"
#include "receipts/support/files.hpp"
#include "test/unit/receipts/scratch_folder.hpp"

namespace incan::driver {
namespace {

using incnsem::Type;
using incnsem::TypeKind;

const Type kMoney{.kind = TypeKind::Decimal, .precision = 6, .scale = 4};

bool decodes(const Type& type, const std::string& payload) {
  std::string fault;
  const std::string file = "incan-shadow-result-v2:" + result_kind(type) + ':' + payload;
  return decode_result(type, file, fault) == payload;
}

std::string spelling(const Type& type, std::string_view text) {
  return parse_argument(type, text).value_or(ShadowArgument{.spelling = "refused"}).spelling;
}

TEST_CASE("a result is decoded only from the canonical text of its exact type") {
  struct Row {
    Type type;
    std::vector<std::string> good;
    std::vector<std::string> bad;
  };
  for (const auto& [type, good, bad] : {
           Row{{TypeKind::I64}, {"0", "-9223372036854775808"}, {"", "-0", "+1", "01", " 1", "9223372036854775808"}},
           Row{{TypeKind::U8}, {"255"}, {"256", "-1", "1.0"}},
           Row{{TypeKind::U128}, {"340282366920938463463374607431768211455"}, {std::string(40, '9')}},
           Row{{TypeKind::Float}, {"1.0", "1e+16", "nan"}, {"1", "1e16", "NaN"}},
           Row{{TypeKind::F32}, {"1", "0.1"}, {"1.0", "0.10000000149011612", "inf"}},
           Row{kMoney, {"1.50", "-0.0001", "99"}, {"100", "1.00000", ".5", "1.", ".-5"}},
           Row{{TypeKind::Bool}, {"true"}, {"True", "true\n"}},
           Row{{TypeKind::Str}, {"", "a:b\n"}, {"\xff"}},
           Row{{TypeKind::Unit}, {""}, {"None"}},
       }) {
    for (const std::string& payload : good) CHECK_MESSAGE(decodes(type, payload), payload);
    for (const std::string& payload : bad) CHECK_MESSAGE(!decodes(type, payload), payload);
  }
}

TEST_CASE("arguments enter the profile's identity with their exact types") {
  CHECK(spelling({TypeKind::I64}, "-7") == "-7");
  CHECK(spelling({TypeKind::I8}, "-1") == "i8:signed:-1");
  CHECK(spelling({TypeKind::F32}, "1") == "f32:bits:3f800000");
  CHECK(spelling({TypeKind::F64}, "-2") == "f64:bits:c000000000000000");
  CHECK(spelling({TypeKind::F64}, "nan") == "refused");
  CHECK(spelling(kMoney, "1.50") == "decimal[6,4]:coefficient=150:literal_scale=2");
}

TEST_CASE("the first class that fits a failure wins") {
  CHECK(receipts::failed("ValueError: cannot convert 'x\nAssertionError' to int") == "failed(conversion-int)");
  CHECK(receipts::failed("AssertionError: attempt to add with overflow") == "failed(assertion-failed)");
  CHECK(receipts::failed("logged first\nattempt to negate with overflow") == "failed(arithmetic-overflow)");
  CHECK(!receipts::failed("KeyError: 'ZeroDivisionError' not found in dict"));
}

TEST_CASE("a context for another source, or with no providers, runs neither route") {
  const testing::ScratchFolder folder;
  write_file_atomically(folder / "module.incn", "def one() -> int:\n    return 1\n");
  const ShadowCall call = prepare_call({{.path = folder / "module.incn"}, "one"});
  ShadowContext context{call.source_identity, build_unit_inputs()};
  std::string wanted = "another source";
  SUBCASE("another source") { context.source_identity += '0'; }
  SUBCASE("no providers") {
    context.build_unit_inputs.erase("provider-plan");
    wanted = "no provider plan";
  }
  const ShadowReport report = compare(call, context);
  CHECK(std::get<receipts::ShadowUnavailable>(report.outcome).reason.ends_with(wanted));
  CHECK(!report.replacement);
  CHECK(folder.entry_count() == 1);
}

TEST_CASE("Oven compiles only the bytes that a receipt authorises, by the plan of its build unit") {
  const testing::ScratchFolder home;
  setenv("INCAN_HOME", home.path().c_str(), 1);
  const Store store;
  unsetenv("INCAN_HOME");
  const OvenProject project{"demo", "1.0.0"};
  receipts::OvenReceipt receipt = authorise(project, build_unit({"rustc 1", "host"}, kDebug, project), "fn main() {}");
  const Plan plan{.build_unit_identity = receipt.build_unit_identity};
  CHECK_THROWS_WITH(compile(store, plan, receipt, "fn main() { }"), doctest::Contains("does not authorise"));
  CHECK_THROWS_WITH(compile(store, {}, receipt, "fn main() {}"), doctest::Contains("another build unit"));
  receipt.project_name = "other";
  CHECK_THROWS_AS(compile(store, plan, receipt, "fn main() {}"), receipts::InvalidReceipt);
}

TEST_CASE("code that the Rust backend was not given is refused at the user's call") {
  Session session;
  auto analysis = session.analyse({.code = "def main() -> None:\n    println(abs(-1))\n"}).value_or(Analysis());
  for (ir::Function& function : analysis.program.functions) function.imported = function.body.name == "abs";
  CHECK(!rust::emit(analysis.program, session.sources(), session.diagnostics()));
  REQUIRE(session.diagnostics().size() == 1);
  CHECK(session.diagnostics().sorted()[0].code == Code::Unsupported);
  CHECK(session.sources().text(session.diagnostics().sorted()[0].span) == "abs(-1)");
}

}  // namespace
}  // namespace incan::driver
