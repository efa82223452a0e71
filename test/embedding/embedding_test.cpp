// The public header, on the package in probe/. test_embedding.py bakes it and says where.
#include <doctest/doctest.h>

#include <cstdlib>
#include <incan_vm.hpp>
#include <thread>

namespace incan::embed {
namespace {

using Kind = Failure::Kind;
using Mode = Authority::Mode;
using Texts = std::vector<std::string>;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

const Package& probe() {
  static const Package kPackage(setting("PROBE"));
  return kPackage;
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// The message of a failure, which must be of that kind.
std::string failure_of(const Outcome& outcome, Kind kind) {
  const Failure failure = outcome.failure.value_or(Failure());
  REQUIRE(outcome.failure);
  CHECK_MESSAGE(failure.kind == kind, failure.message);
  CHECK(outcome.receipt.empty());
  return failure.message;
}

Value result_of(const Outcome& outcome) {
  REQUIRE_MESSAGE(!outcome.failure, outcome.failure.value_or(Failure()).message);
  return outcome.result;
}

/// A host for `send` that notes what it is asked to do.
struct Mailer {
  Mailer() {
    const auto invoke = [this](const Value::List& arguments) {
      events.push_back("invoke " + arguments[0].as<std::string>());
      return answer();
    };
    environment.hosts["probe.send"] = {"mail.send", invoke, [this] { events.emplace_back("release"); }};
  }
  Outcome notify(const char* address = "ada") const { return probe().call("notify", {address}, environment); }

  Environment environment;
  Texts events;
  std::function<Value()> answer = [] { return Value(true); };
};

TEST_CASE("arguments and results keep their exact types") {
  CHECK(result_of(probe().call("narrow", {255})) == Value(255));
  CHECK(probe().call("narrow", {0}).result_type == "u8");
  const Value largest = Value::Integer{false, ~__uint128_t{0}};
  CHECK(result_of(probe().call("wide", {largest})) == largest);
  CHECK(result_of(probe().call("exact", {0.1})) == Value(double{0.1F}));
  const Outcome priced = probe().call("price", {Value::Decimal{150, 2}});
  CHECK(result_of(priced) == Value(Value::Decimal{150, 2}));
  CHECK(priced.result_type == "decimal[6, 4]");
}

TEST_CASE("models, collections and enums cross in both directions") {
  const Value tags = Value::List{"a", "é"};
  const Value by = Value::List{Value::List{"x", -3}, Value::List{"y", 1}, Value::List{"x", 9}};
  const auto shifted = [&](bool flag) {
    return result_of(probe().call("shifted", {Value::List{1, tags}, by, Value::List{false, flag}}));
  };
  CHECK(shifted(true) == Value::ok(Value::List{Value::List{-2, tags}, Value::some(2)}));
  CHECK(shifted(false) == Value::err("off"));
}

TEST_CASE("an unfit argument is rejected before anything runs") {
  const auto refusal = [](const char* function, const Value::List& arguments) {
    return failure_of(probe().call(function, arguments), Kind::Refused);
  };
  CHECK(has(refusal("narrow", {256}), "out of range for `u8`"));
  CHECK(has(refusal("narrow", {-1}), "out of range for `u8`"));
  CHECK(has(refusal("narrow", {1.0}), "expected `u8`"));
  CHECK(has(refusal("narrow", {true}), "expected `u8`"));
  CHECK(has(refusal("narrow", {}), "takes 1 argument"));
  CHECK(has(refusal("exact", {1e39}), "out of range for `f32`"));
  CHECK(has(refusal("price", {Value::Decimal{100, 0}}), "out of range"));
  CHECK(has(refusal("notify", {"\xff"}), "not UTF-8"));
  CHECK(has(refusal("absent", {}), "absent"));
  CHECK_THROWS_AS(Package(setting("PROBE") + "/absent"), std::runtime_error);
}

TEST_CASE("output goes to the lent writer a line at a time, and runs that share it stay apart") {
  Texts writes;
  const Environment environment{.out = [&](std::string_view bytes) { return writes.emplace_back(bytes).size(); }};
  const Outcome first = probe().call("speak", {Value::List{"a", "b\nc"}, false}, environment);
  const Outcome second = probe().call("speak", {Value::List{"d", ""}, false}, environment);
  CHECK(writes == Texts{"a\n", "b\nc\n", "d\n", "\n"});
  CHECK(first.stdout_bytes == "a\nb\nc\n");
  CHECK(first.printed_lines == Texts{"a", "b\nc"});
  CHECK(second.stdout_bytes == "d\n\n");
  CHECK(first.output_identity != second.output_identity);
  CHECK(first.operation_receipts.empty());
}

TEST_CASE("accepted bytes outlive a failure of the program, the writer or the evidence") {
  const Value lines = Value::List{"one", "two"};
  const Outcome failed = probe().call("speak", {lines, true});
  CHECK(has(failure_of(failed, Kind::Program), "AssertionError"));
  CHECK(failed.stdout_bytes == "one\ntwo\n");

  const Outcome cut =
      probe().call("speak", {lines, false}, {.out = [](std::string_view bytes) { return bytes == "one\n" ? 4 : 2; }});
  failure_of(cut, Kind::Stream);
  CHECK(cut.stdout_bytes == "one\ntw");
  CHECK(cut.printed_lines == Texts{"one"});

  const Outcome unstored =
      probe().call("speak", {lines, false}, {.evidence_folder = setting("PROBE") + "/loaf.toml/x"});
  failure_of(unstored, Kind::Evidence);
  CHECK(unstored.stdout_bytes == "one\ntwo\n");
}

TEST_CASE_FIXTURE(Mailer, "a host stands in for the body, and is released once") {
  const Outcome outcome = notify();
  CHECK(result_of(outcome) == Value(true));
  CHECK(outcome.stdout_bytes == "before\n");
  CHECK(events == Texts{"invoke ada", "release"});
  REQUIRE(outcome.operation_receipts.size() == 1);
  const std::string& receipt = outcome.operation_receipts[0];
  CHECK(has(receipt, R"("operation_kind":"mail.send","status":"redacted")"));
  CHECK(has(receipt, R"({"key":"text","value":null,"sensitivity":"secret"})"));
  CHECK(has(receipt, R"("events":["invoked","completed","released"])"));
  CHECK(has(receipt, R"("origin":{"package":{"library":"probe","module_path":[]}},"declaration_name":"send")"));
  CHECK(!has(receipt, "top secret"));
}

TEST_CASE_FIXTURE(Mailer, "a missing host is refused before any output, and only where it is needed") {
  const Outcome outcome = probe().call("notify", {"ada"});
  CHECK(has(failure_of(outcome, Kind::Refused), "`probe.send`"));
  CHECK(outcome.stdout_bytes.empty());
  CHECK(has(failure_of(probe().call("pings", {}, environment), Kind::Refused), "`probe.ping`"));
  environment.hosts["probe.send"].capability = "probe.audit";
  failure_of(notify(), Kind::Refused);
  CHECK(events.empty());
}

TEST_CASE_FIXTURE(Mailer, "a host that throws or answers wrongly fails the run, and is still released") {
  SUBCASE("throws") {
    answer = []() -> Value { throw std::runtime_error("no stamps"); };
  }
  SUBCASE("answers wrongly") {
    answer = [] { return Value(1); };
  }
  const Outcome outcome = notify();
  CHECK(has(failure_of(outcome, Kind::Provider), "`mail.send` failed"));
  CHECK(events == Texts{"invoke ada", "release"});
  CHECK(has(outcome.operation_receipts.at(0), R"("events":["invoked","failed","released"])"));
}

TEST_CASE_FIXTURE(Mailer, "having a host is not permission") {
  const Grant audit{"probe.audit"};
  const Grant to_ada{"probe.mail", {{"address", "ada"}}};
  const auto denial = [&](Authority authority, const char* address) {
    environment.authority = std::move(authority);
    const Outcome outcome = notify(address);
    failure_of(outcome, Kind::Denied);
    CHECK(outcome.stdout_bytes == "before\n");
    CHECK(has(outcome.operation_receipts.at(0), R"("attributes":[],"replay":"unavailable","events":["denied"])"));
    return outcome.operation_receipts.at(0);
  };
  CHECK(has(denial({Mode::Governed}, "ada"), R"({"denied":"not_granted"})"));
  CHECK(has(denial({Mode::Governed, {to_ada}}, "ada"), R"({"denied":"not_granted"})"));
  CHECK(has(denial({Mode::Governed, {to_ada, audit}}, "bob"), R"({"denied":"out_of_scope"})"));
  CHECK(has(denial({Mode::Governed, {to_ada, audit}, std::vector{audit}}, "ada"), R"({"denied":"outside_ceiling"})"));
  CHECK(events.empty());
  environment.authority = {Mode::Governed, {to_ada, audit}, std::vector{audit, Grant{"probe.mail"}}};
  CHECK(result_of(notify()) == Value(true));
}

TEST_CASE("the mode decides what receipts say") {
  const auto receipts = [](Authority authority) {
    Environment environment{.authority = std::move(authority)};
    environment.hosts["probe.ping"] = {"audit.ping", [](const Value::List&) { return Value(21); }};
    const Outcome outcome = probe().call("pings", {}, environment);
    CHECK(result_of(outcome) == Value(42));
    return outcome.operation_receipts;
  };
  CHECK(receipts({Mode::Permissive}).empty());
  CHECK(has(receipts({}).at(0), R"("status":"observed")"));
  CHECK(has(receipts({}).at(1), R"("sequence_id":1)"));
  CHECK(has(receipts({Mode::Governed, {Grant{"probe.audit"}}}).at(0), R"("status":"allowed")"));
}

TEST_CASE("there is no file system unless the embedder lends it") {
  const Value path = setting("PROBE") + "/loaf.toml";
  CHECK(has(failure_of(probe().call("load", {path}), Kind::Refused), "`fs.read`"));
  const Value loaded = result_of(probe().call("load", {path}, {.system = true}));
  CHECK(has(loaded.as<Value::Variant>().fields.at(0).as<std::string>(), "[project]"));
}

TEST_CASE("a limit stops a runaway call") {
  failure_of(probe().call("spin", {}, {.limits = {.steps = 1000}}), Kind::Limit);
}

TEST_CASE("calls on two threads give the same identity") {
  std::string other;
  std::thread thread([&] { other = probe().call("wide", {7}).output_identity; });
  const std::string identity = probe().call("wide", {7}).output_identity;
  thread.join();
  CHECK(identity == other);
  CHECK(identity.starts_with("sha256:"));
}

TEST_CASE_FIXTURE(Mailer, "a recorded call is stored for the command line to replay") {
  environment.evidence_folder = setting("PROBE") + "/records";
  environment.record = true;
  const Outcome outcome = notify();
  CHECK(result_of(outcome) == Value(true));
  FILE* file = std::fopen((setting("PROBE") + "/receipt.json").c_str(), "w");
  REQUIRE(file != nullptr);
  CHECK(std::fputs(outcome.receipt.c_str(), file) >= 0);
  CHECK(std::fclose(file) == 0);
}

}  // namespace
}  // namespace incan::embed
