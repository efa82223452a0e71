#include "receipts/operation_receipt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "receipts/support/json_writer.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::receipts {
namespace {

using Outcome = OperationReceipt::Outcome;

void write_symbol(JsonWriter& json, const Symbol& symbol, std::string_view kind) {
  json.begin_object().field("namespace", "ordinary_lexical");
  json.key("origin").begin_object();
  std::string_view rest = symbol.path;
  if (symbol.in_package) {
    json.key("package").begin_object().field("library", rest.substr(0, rest.find('.')));
    rest.remove_prefix(rest.find('.') + 1);
  }
  json.key(symbol.in_package ? "module_path" : "module").begin_array();
  for (size_t dot = 0; (dot = rest.find('.')) != std::string_view::npos; rest.remove_prefix(dot + 1)) {
    json.value(rest.substr(0, dot));
  }
  json.end_array().end_object();
  if (symbol.in_package) json.end_object();
  json.field("declaration_name", rest).field("kind", kind).key("scope_discriminant").null();
  json.key("declaration_span").begin_object().field("start", symbol.start).field("end", symbol.end).end_object();
  json.end_object();
}

void write_span(JsonWriter& json, const SourceSpan& span) {
  json.begin_object().field("file", span.file).field("start", span.start).field("end", span.end).end_object();
}

/// A grant only names its capability, so just the one in use has a known span and origin.
void write_grants(JsonWriter& json, const std::vector<std::string>& names, const Symbol& in_use) {
  json.begin_array();
  for (const std::string& name : names) write_symbol(json, name == in_use.path ? in_use : Symbol{name}, "capability");
  json.end_array();
}

void write_authority(JsonWriter& json, const OperationReceipt& receipt) {
  write_symbol(json.begin_object().key("capability"), receipt.capability, "capability");
  json.field("mode", receipt.governed ? "governed" : "observe").key("outcome");
  if (receipt.outcome == Outcome::Denied) {
    json.begin_object().field("denied", receipt.denial).end_object();
  } else {
    json.value("allowed");
  }
  json.key("grant").begin_object().key("requested_scope").begin_array();
  for (const auto& [dimension, value] : receipt.requested_scope) {
    json.begin_array().value(dimension).value(value).end_array();
  }
  write_grants(json.end_array().key("effective_grants"), receipt.effective_grants, receipt.capability);
  if (receipt.ceiling) {
    write_grants(json.key("ceiling"), *receipt.ceiling, receipt.capability);
  } else {
    json.key("ceiling").null();
  }
  write_symbol(json.end_object().key("provenance").begin_object().key("operation"), receipt.operation, "function");
  write_span(json.key("request_span"), receipt.call);
  json.field("suggested_grant", receipt.capability.path).end_object().end_object();
}

void write_attribute(JsonWriter& json, const Attribute& attribute) {
  json.begin_object().field("key", attribute.key);
  if (attribute.value) {
    json.field("value", *attribute.value).field("sensitivity", "public");
  } else {
    json.key("value").null().field("sensitivity", "secret");
  }
  json.end_object();
}

}  // namespace

bool OperationReceipt::withholds() const {
  return std::ranges::any_of(attributes, [](const Attribute& attribute) { return !attribute.value; });
}

std::string_view OperationReceipt::status() const {
  if (outcome != Outcome::Completed) return outcome == Outcome::Failed ? "failed" : "denied";
  if (withholds()) return "redacted";
  return governed ? "allowed" : "observed";
}

std::string to_json(const OperationReceipt& receipt) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("schema_version", 1).field("sequence_id", receipt.sequence_id);
  write_symbol(json.key("capability"), receipt.capability, "capability");
  write_symbol(json.key("operation"), receipt.operation, "function");
  json.field("operation_kind", receipt.kind).field("status", receipt.status());
  write_authority(json.key("authority"), receipt);
  write_span(json.key("source_span"), receipt.call);
  json.key("parent_context").null().key("attributes").begin_array();
  for (const Attribute& attribute : receipt.attributes) write_attribute(json, attribute);
  json.end_array();
  if (receipt.outcome == Outcome::Denied) {
    json.field("replay", "unavailable").key("events").begin_array().value("denied");
  } else {
    json.field("replay", receipt.withholds() ? "redacted" : "external").key("events").begin_array().value("invoked");
    json.value(receipt.outcome == Outcome::Failed ? "failed" : "completed").value("released");
  }
  return json.end_array().end_object().text();
}

Receipt paired_receipt(const Receipt& run, std::string_view status, uint64_t sequence_id) {
  Selection selection = run.selection;
  selection.reason = Reason::ExplicitRequest;
  selection.shadow_requested = true;
  return issue_receipt(run.compiler_version, identified(selection),
                       ShadowUnavailable{"the legacy backend has no hosts for provider operations"},
                       identity_of(fmt::format("{}\1{}\1{}", selection.source_identity, status, sequence_id)));
}

}  // namespace incan::receipts
