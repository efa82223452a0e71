#include <doctest/doctest.h>

#include "receipts/receipt_reader.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::receipts {
namespace {

// The vector that every toolchain of this schema agrees on.
constexpr std::string_view kVector = R"({
  "schema_version": 2,
  "identity": "sha256:00233e54519fb046683dd53e093f74037e2245d4f942941bf711c84020f75de6",
  "compiler_version": "0.6.0",
  "selection": {
    "schema_version": 2,
    "identity": "sha256:45b4f9a9ad49f342bc76f19e3bc67fac608e4e878d8182e98a558e797195602d",
    "selected_backend": "replacement",
    "implementation_revision": 1,
    "compatibility_profile": "partial",
    "source_identity": "sha256:6177caee9645a0afc3dfeac56678b1fcdc4ba80edeecab42ab8b6645af27056a",
    "selection_reason": "explicit_request",
    "fallback_policy": "refuse",
    "shadow_requested": true
  },
  "executed_backend": "replacement",
  "shadow_comparison": {
    "unavailable": {
      "reason": "no \"plan\"\n"
    }
  },
  "fallback_outcome": "not_needed",
  "diagnostic_contract_version": 2,
  "output_identity": "sha256:b8410856c059223a19a4436faeda6611567f51f696c63f54d7e4f7614de943b5",
  "semantic_module": {
    "module_id": "module:main",
    "module_path": "main",
    "source_identity": "sha256:6177caee9645a0afc3dfeac56678b1fcdc4ba80edeecab42ab8b6645af27056a",
    "semantic_snapshot_identity": "sha256:e604f8c97caaadb4c15db94f28d54802722aeba64e375071e4d1eeb1a3cc68fa"
  }
}
)";

Receipt sealed(Receipt receipt) {
  receipt.selection.identity = compute_identity(receipt.selection);
  receipt.identity = compute_identity(receipt);
  return receipt;
}

std::string vector_with(std::string_view before, std::string_view after) {
  std::string text(kVector);
  const size_t at = text.find(before);
  REQUIRE(at != std::string::npos);
  return text.replace(at, before.size(), after);
}

std::string fault_of(std::string_view json) {
  try {
    read_receipt(json);
  } catch (const InvalidReceipt& fault) {
    return fault.what();
  }
  return "accepted";
}

TEST_CASE("a receipt made from the vector's facts is the vector, to the byte") {
  const std::string source = identity_of("def main() -> int:\n    println(\"hi\")\n    return 42\n");
  Receipt receipt;
  receipt.compiler_version = "0.6.0";
  receipt.selection = {.backend = Backend::Replacement,
                       .source_identity = source,
                       .reason = Reason::ExplicitRequest,
                       .shadow_requested = true};
  receipt.executed_backend = Backend::Replacement;
  receipt.shadow = ShadowUnavailable{"no \"plan\"\n"};
  receipt.output_identity = "sha256:b8410856c059223a19a4436faeda6611567f51f696c63f54d7e4f7614de943b5";
  receipt.semantic_module = {"module:main", "main", source, identity_of("sem")};
  CHECK(to_json(sealed(receipt)) == kVector);
}

TEST_CASE("reading keeps every field, and ignores unknown keys") {
  CHECK(to_json(read_receipt(kVector)) == kVector);
  CHECK(to_json(read_receipt(vector_with("\"compiler_version\"", "\"new\": [1], \"compiler_version\""))) == kVector);
}

TEST_CASE("a change to any hashed field is caught") {
  using Change = std::pair<std::string_view, std::string_view>;
  for (const Change& change : {Change{"\"replacement\"", "\"legacy\""},
                               {"revision\": 1", "revision\": 2"},
                               {"partial", "full"},
                               {"sha256:6177", "sha256:6178"},
                               {"explicit_request", "default"},
                               {"\"refuse\"", R"({"allow_to": "legacy"})"},
                               {"true", "false"},
                               {"sha256:45b4", "sha256:45b5"}}) {
    CAPTURE(change.second);
    CHECK(fault_of(vector_with(change.first, change.second)).starts_with("the selection identity is"));
  }
  for (const Change& change : {Change{"0.6.0", "0.6.1"},
                               {"executed_backend\": \"replacement", "executed_backend\": \"legacy"},
                               {"no \\\"plan", "no plan"},
                               {"\"not_needed\"", R"({"declared": {"from": "replacement", "to": "legacy"}})"},
                               {"contract_version\": 2", "contract_version\": 1"},
                               {"sha256:b841", "sha256:b842"},
                               {"module:main", "module:other"},
                               {"\"main\"", "\"other\""},
                               {"sha256:e604", "sha256:e605"},
                               {"semantic_module", "unknown_module"},
                               {"sha256:0023", "sha256:0024"}}) {
    CAPTURE(change.second);
    CHECK(fault_of(vector_with(change.first, change.second)).starts_with("the receipt identity is"));
  }
}

TEST_CASE("other schemas are refused by number") {
  CHECK(fault_of(R"({"schema_version": 3})") == "the receipt has schema version 3, and this toolchain reads only 2");
  CHECK(fault_of(vector_with("    \"schema_version\": 2", "\"schema_version\": 1")) ==
        "the selection has schema version 1, and this toolchain reads only 2");
}

TEST_CASE("a malformed receipt is refused with the place of the fault") {
  CHECK(fault_of("").starts_with("it is not JSON"));
  CHECK(fault_of(kVector.substr(0, 300)).starts_with("it is not JSON"));
  CHECK(fault_of(std::string(100'000, '[')).starts_with("it is not JSON"));
  CHECK(fault_of("[]") == "it must be an object");
  CHECK(fault_of(vector_with("shadow_comparison", "shadow")) == "`shadow_comparison` is missing");
  CHECK(fault_of(vector_with("true", "1")) == "`selection.shadow_requested` must be true or false");
  CHECK(fault_of(vector_with("partial", "Partial")) == "`selection.compatibility_profile` must be `full` or `partial`");
  CHECK(fault_of(vector_with("\"not_needed\"", "{}")) == "`fallback_outcome` must be `not_needed` or `declared`");
  CHECK(fault_of(vector_with("\"fallback_outcome\"", R"("output_identity": "x", "fallback_outcome")")) ==
        "`output_identity` must be given only once");
}

TEST_CASE("another backend may run only where that was both allowed and declared") {
  Receipt receipt = read_receipt(kVector);
  const auto verifies = [&] { return fault_of(to_json(sealed(receipt))) == "accepted"; };
  receipt.fallback = Fallback{Backend::Replacement, Backend::Legacy};
  CHECK_FALSE(verifies());
  receipt.executed_backend = Backend::Legacy;
  CHECK_FALSE(verifies());
  receipt.selection.allowed_fallback = Backend::Legacy;
  CHECK(verifies());
  receipt.fallback = Fallback{Backend::Legacy, Backend::Replacement};
  CHECK_FALSE(verifies());
  receipt.fallback.reset();
  CHECK_FALSE(verifies());
}

TEST_CASE("the forms that the vector lacks hash in their own spellings") {
  Receipt receipt;
  receipt.selection = {.profile = Profile::Full, .source_identity = "s", .allowed_fallback = Backend::Legacy};
  CHECK(compute_identity(receipt.selection) == identity_of("Legacy\n1\nFull\ns\nDefault\nAllowTo(Legacy)\nfalse\n"));

  receipt.selection.identity = "id";
  receipt.compiler_version = "v";
  receipt.output_identity = "o";
  const auto hashed = [](const std::string& middle) { return identity_of("id\nv\nLegacy\n" + middle + "\n2\no\n"); };
  CHECK(compute_identity(receipt) == hashed("NotRequested\nNotNeeded"));
  receipt.shadow = ShadowCompared{true, "k", "p", "a\tb"};
  CHECK(compute_identity(receipt) ==
        hashed("Matched { profile_kind: \"k\", profile_identity: \"p\", observable: \"a\\tb\" }\nNotNeeded"));
  receipt.shadow = ShadowCompared{false, "k", "p", "\x1b"};
  receipt.fallback = Fallback{};
  CHECK(compute_identity(receipt) == hashed("Diverged { profile_kind: \"k\", profile_identity: \"p\", detail: "
                                            "\"\\u{1b}\" }\nDeclared { from: Replacement, to: Legacy }"));
}

TEST_CASE("comparisons survive writing and reading") {
  for (const bool matched : {true, false}) {
    Receipt receipt;
    receipt.shadow = ShadowCompared{matched, "kind", "identity", "finding"};
    const std::string json = to_json(sealed(receipt));
    CHECK(json.find(matched ? "\"observable\"" : "\"detail\"") != std::string::npos);
    CHECK(json.find("semantic_module") == std::string::npos);
    CHECK(to_json(read_receipt(json)) == json);
  }
}

TEST_CASE("the text form shows control characters escaped") {
  const std::string text = to_text(read_receipt(kVector));
  CHECK(text.find(R"(unavailable: no \"plan\"\n)") != std::string::npos);
}

}  // namespace
}  // namespace incan::receipts
