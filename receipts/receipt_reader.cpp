#include "receipts/receipt_reader.hpp"

#include "receipts/json_value.hpp"
#include "receipts/support/versions.hpp"

namespace incan::receipts {
namespace {

std::optional<Backend> read_policy(const JsonValue& policy) {
  if (policy.is("refuse")) return std::nullopt;
  if (const auto backend = policy.variant("allow_to")) return backend->enumerator<Backend>();
  policy.reject("`refuse` or `allow_to`");
}

Selection read_selection(const JsonValue& selection) {
  verify_schema("selection", selection["schema_version"].number());
  return {
      .identity = selection["identity"].text(),
      .backend = selection["selected_backend"].enumerator<Backend>(),
      .implementation_revision = selection["implementation_revision"].number(),
      .profile = selection["compatibility_profile"].enumerator<Profile>(),
      .source_identity = selection["source_identity"].text(),
      .reason = selection["selection_reason"].enumerator<Reason>(),
      .allowed_fallback = read_policy(selection["fallback_policy"]),
      .shadow_requested = selection["shadow_requested"].flag(),
  };
}

ShadowOutcome read_shadow(const JsonValue& shadow) {
  if (shadow.is("not_requested")) return ShadowNotRequested{};
  if (const auto fields = shadow.variant("unavailable")) return ShadowUnavailable{(*fields)["reason"].text()};
  for (const bool matched : {true, false}) {
    ShadowCompared compared{.matched = matched};
    if (const auto fields = shadow.variant(compared.verdict().json)) {
      compared.profile_kind = (*fields)["profile_kind"].text();
      compared.profile_identity = (*fields)["profile_identity"].text();
      compared.finding = (*fields)[compared.finding_name()].text();
      return compared;
    }
  }
  shadow.reject("`not_requested`, `unavailable`, `matched` or `diverged`");
}

std::optional<Fallback> read_fallback(const JsonValue& outcome) {
  if (outcome.is("not_needed")) return std::nullopt;
  if (const auto fields = outcome.variant("declared")) {
    return Fallback{(*fields)["from"].enumerator<Backend>(), (*fields)["to"].enumerator<Backend>()};
  }
  outcome.reject("`not_needed` or `declared`");
}

std::optional<SemanticModule> read_semantic_module(const std::optional<JsonValue>& found) {
  if (!found) return std::nullopt;
  const JsonValue& module = *found;
  return SemanticModule{module["module_id"].text(), module["module_path"].text(), module["source_identity"].text(),
                        module["semantic_snapshot_identity"].text()};
}

JsonValue parse(simdjson::dom::parser& parser, std::string_view json) {
  simdjson::dom::element document;
  if (const auto error = parser.parse(json.data(), json.size()).get(document)) {
    throw InvalidReceipt(fmt::format("it is not JSON: {}", simdjson::error_message(error)));
  }
  return {document, ""};
}

}  // namespace

OvenReceipt read_oven_receipt(std::string_view json) {
  simdjson::dom::parser parser;
  const JsonValue root = parse(parser, json);
  if (const uint64_t version = root["schema_version"].number(); version != kOvenSchemaVersion) {
    throw InvalidReceipt("its schema has " + unsupported_version(version, kOvenSchemaVersion));
  }
  const JsonValue compatibility = root["compatibility"];
  if (!compatibility["kind"].is(kOvenCompatibilityKind) || compatibility["cargo_input_only"].flag()) {
    compatibility.reject("that of a generated Incan project");
  }
  OvenReceipt receipt;
  receipt.identity = root["identity"].text();
  receipt.build_unit_identity = root["build_unit_identity"].text();
  receipt.project_name = root["project"]["name"].text();
  receipt.project_version = root["project"]["version"].text();
  if (const auto found = root["sources"].find("supplemental_digests")) receipt.supplemental_digests = found->digests();
  if (const auto found = root["sources"].find("build_unit_inputs")) receipt.unit.inputs = found->digests();
  BuildIntent& intent = receipt.unit.intent;
  intent.target = root["intent"]["target"].text();
  intent.toolchain = root["intent"]["toolchain"].text();
  intent.profile = root["intent"]["profile"].text();
  intent.features = root["intent"]["features"].texts();
  verify(receipt);
  return receipt;
}

Receipt read_receipt(std::string_view json) {
  simdjson::dom::parser parser;
  const JsonValue root = parse(parser, json);
  // Before any other field, since another schema may have other fields.
  verify_schema("receipt", root["schema_version"].number());
  Receipt receipt;
  receipt.identity = root["identity"].text();
  receipt.compiler_version = root["compiler_version"].text();
  receipt.selection = read_selection(root["selection"]);
  receipt.executed_backend = root["executed_backend"].enumerator<Backend>();
  receipt.shadow = read_shadow(root["shadow_comparison"]);
  receipt.fallback = read_fallback(root["fallback_outcome"]);
  receipt.diagnostic_contract_version = root["diagnostic_contract_version"].number();
  receipt.output_identity = root["output_identity"].text();
  receipt.semantic_module = read_semantic_module(root.find("semantic_module"));
  verify(receipt);
  return receipt;
}

}  // namespace incan::receipts
