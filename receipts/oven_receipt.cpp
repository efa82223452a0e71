#include "receipts/oven_receipt.hpp"

#include <fmt/core.h>

#include "receipts/support/sha256.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::receipts {
namespace {

void write_digests(JsonWriter& json, std::string_view name, const Digests& digests) {
  json.key(name).begin_object();
  for (const auto& [key, digest] : digests) json.field(key, digest);
  json.end_object();
}

void write_intent_and_compatibility(JsonWriter& json, const BuildIntent& intent) {
  json.key("intent").begin_object().field("target", intent.target).field("toolchain", intent.toolchain);
  json.field("profile", intent.profile).key("features").array(intent.features).end_object();
  json.key("compatibility").begin_object().field("kind", kOvenCompatibilityKind);
  json.field("cargo_input_only", false).end_object();
}

/// The fields that follow the identities.
void write_content(JsonWriter& json, const OvenReceipt& receipt) {
  json.key("project").begin_object().field("name", receipt.project_name);
  json.field("version", receipt.project_version).end_object();
  json.key("sources").begin_object();
  if (!receipt.supplemental_digests.empty()) write_digests(json, "supplemental_digests", receipt.supplemental_digests);
  if (!receipt.unit.inputs.empty()) write_digests(json, "build_unit_inputs", receipt.unit.inputs);
  json.end_object();
  write_intent_and_compatibility(json, receipt.unit.intent);
}

void require_identity(std::string_view subject, const std::string& claimed, const std::string& actual) {
  if (claimed == actual) return;
  throw InvalidReceipt(
      fmt::format("the {} identity is {}, but its content gives {}", subject, debug_quote(claimed), actual));
}

}  // namespace

std::string compute_identity(const BuildUnit& unit) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("schema_version", kOvenSchemaVersion);
  write_intent_and_compatibility(json, unit.intent);
  write_digests(json, "inputs", unit.inputs);
  return identity_of(json.end_object().text());
}

std::string compute_identity(const OvenReceipt& receipt) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("schema_version", kOvenSchemaVersion);
  write_content(json, receipt);
  return identity_of(json.end_object().text());
}

void verify(const OvenReceipt& receipt) {
  require_identity("receipt", receipt.identity, compute_identity(receipt));
  require_identity("build unit", receipt.build_unit_identity, compute_identity(receipt.unit));
}

void write_json(JsonWriter& json, const OvenReceipt& receipt) {
  json.begin_object().field("schema_version", kOvenSchemaVersion).field("identity", receipt.identity);
  json.field("build_unit_identity", receipt.build_unit_identity);
  write_content(json, receipt);
  json.end_object();
}

std::string to_json(const OvenReceipt& receipt) {
  JsonWriter json;
  write_json(json, receipt);
  return json.text() + '\n';
}

}  // namespace incan::receipts
