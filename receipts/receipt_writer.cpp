#include "receipts/receipt_writer.hpp"

#include <fmt/core.h>

#include "receipts/support/unicode.hpp"

namespace incan::receipts {
namespace {

void write_selection(JsonWriter& json, const Selection& selection) {
  json.begin_object();
  json.field("schema_version", selection.schema_version);
  json.field("identity", selection.identity);
  json.field("selected_backend", spelling(selection.backend).json);
  json.field("implementation_revision", selection.implementation_revision);
  json.field("compatibility_profile", spelling(selection.profile).json);
  json.field("source_identity", selection.source_identity);
  json.field("selection_reason", spelling(selection.reason).json);
  json.key("fallback_policy");
  if (selection.allowed_fallback) {
    json.begin_object().field("allow_to", spelling(*selection.allowed_fallback).json).end_object();
  } else {
    json.value("refuse");
  }
  json.field("shadow_requested", selection.shadow_requested);
  json.end_object();
}

void write_shadow(JsonWriter& json, const ShadowOutcome& shadow) {
  if (const auto* unavailable = std::get_if<ShadowUnavailable>(&shadow)) {
    json.begin_object().key("unavailable").begin_object();
    json.field("reason", unavailable->reason);
    json.end_object().end_object();
  } else if (const auto* compared = std::get_if<ShadowCompared>(&shadow)) {
    json.begin_object().key(compared->verdict().json).begin_object();
    json.field("profile_kind", compared->profile_kind);
    json.field("profile_identity", compared->profile_identity);
    json.field(compared->finding_name(), compared->finding);
    json.end_object().end_object();
  } else {
    json.value("not_requested");
  }
}

void write_fallback(JsonWriter& json, std::optional<Fallback> fallback) {
  if (!fallback) {
    json.value("not_needed");
    return;
  }
  json.begin_object().key("declared").begin_object();
  json.field("from", spelling(fallback->from).json).field("to", spelling(fallback->to).json);
  json.end_object().end_object();
}

std::string describe(const ShadowOutcome& shadow) {
  if (const auto* unavailable = std::get_if<ShadowUnavailable>(&shadow)) return "unavailable: " + unavailable->reason;
  if (const auto* compared = std::get_if<ShadowCompared>(&shadow)) {
    return fmt::format("{}: {}", compared->verdict().json, compared->finding);
  }
  return "not_requested";
}

}  // namespace

void write_json(JsonWriter& json, const SemanticModule& module) {
  json.begin_object();
  json.field("module_id", module.module_id);
  json.field("module_path", module.module_path);
  json.field("source_identity", module.source_identity);
  json.field("semantic_snapshot_identity", module.snapshot_identity);
  json.end_object();
}

void write_json(JsonWriter& json, const Receipt& receipt) {
  json.begin_object();
  json.field("schema_version", receipt.schema_version);
  json.field("identity", receipt.identity);
  json.field("compiler_version", receipt.compiler_version);
  write_selection(json.key("selection"), receipt.selection);
  json.field("executed_backend", spelling(receipt.executed_backend).json);
  write_shadow(json.key("shadow_comparison"), receipt.shadow);
  write_fallback(json.key("fallback_outcome"), receipt.fallback);
  json.field("diagnostic_contract_version", receipt.diagnostic_contract_version);
  json.field("output_identity", receipt.output_identity);
  if (receipt.semantic_module) write_json(json.key("semantic_module"), *receipt.semantic_module);
  json.end_object();
}

std::string to_json(const Receipt& receipt) {
  JsonWriter json;
  write_json(json, receipt);
  return json.text() + '\n';
}

std::string to_text(const Receipt& receipt) {
  std::string text;
  // Someone else may have written the receipt, so its text must not forge rows or steer the terminal.
  const auto row = [&](std::string_view label, std::string_view value) {
    const std::string quoted = debug_quote(value);
    text += fmt::format("{:<22}{}\n", label, std::string_view(quoted).substr(1, quoted.size() - 2));
  };
  const Selection& selection = receipt.selection;
  const auto& allowed = selection.allowed_fallback;
  row("selected backend:", spelling(selection.backend).json);
  row("executed backend:", spelling(receipt.executed_backend).json);
  row("selection reason:", spelling(selection.reason).json);
  row("compatibility:", spelling(selection.profile).json);
  row("fallback policy:", allowed ? fmt::format("allow_to {}", spelling(*allowed).json) : "refuse");
  row("fallback outcome:", receipt.fallback ? "declared" : "not_needed");
  row("shadow comparison:", describe(receipt.shadow));
  row("compiler version:", receipt.compiler_version);
  if (receipt.semantic_module) row("semantic module:", receipt.semantic_module->module_id);
  row("source identity:", selection.source_identity);
  row("output identity:", receipt.output_identity);
  row("selection identity:", selection.identity);
  row("receipt identity:", receipt.identity);
  return text;
}

}  // namespace incan::receipts
