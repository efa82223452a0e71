#include "receipts/receipt.hpp"

#include <fmt/core.h>

#include "receipts/support/sha256.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::receipts {
namespace {

template <class... Parts>
std::string lines(const Parts&... parts) {
  return (fmt::format("{}\n", parts) + ...);
}

std::string hashed_policy(std::optional<Backend> allowed) {
  return allowed ? fmt::format("AllowTo({})", spelling(*allowed).hashed) : "Refuse";
}

std::string hashed_fallback(std::optional<Fallback> fallback) {
  if (!fallback) return "NotNeeded";
  return fmt::format("Declared {{ from: {}, to: {} }}", spelling(fallback->from).hashed, spelling(fallback->to).hashed);
}

std::string hashed_shadow(const ShadowOutcome& shadow) {
  if (const auto* unavailable = std::get_if<ShadowUnavailable>(&shadow)) {
    return fmt::format("Unavailable {{ reason: {} }}", debug_quote(unavailable->reason));
  }
  if (const auto* compared = std::get_if<ShadowCompared>(&shadow)) {
    return fmt::format("{} {{ profile_kind: {}, profile_identity: {}, {}: {} }}", compared->verdict().hashed,
                       debug_quote(compared->profile_kind), debug_quote(compared->profile_identity),
                       compared->finding_name(), debug_quote(compared->finding));
  }
  return "NotRequested";
}

template <class Record>
void verify_record(std::string_view subject, const Record& record) {
  verify_schema(subject, record.schema_version);
  if (const std::string actual = compute_identity(record); actual != record.identity) {
    throw InvalidReceipt(
        fmt::format("the {} identity is {}, but its content gives {}", subject, debug_quote(record.identity), actual));
  }
}

void verify_fallback(const Receipt& receipt) {
  const Backend selected = receipt.selection.backend;
  const Backend executed = receipt.executed_backend;
  if (executed == selected) {
    if (receipt.fallback) throw InvalidReceipt("it declares a fallback, though the selected backend ran");
  } else if (receipt.selection.allowed_fallback != executed || receipt.fallback != Fallback{selected, executed}) {
    throw InvalidReceipt(fmt::format("the {} backend ran in place of {}, with no fallback both allowed and declared",
                                     spelling(executed).json, spelling(selected).json));
  }
}

}  // namespace

std::string compute_identity(const Selection& selection) {
  return identity_of(lines(spelling(selection.backend).hashed, selection.implementation_revision,
                           spelling(selection.profile).hashed, selection.source_identity,
                           spelling(selection.reason).hashed, hashed_policy(selection.allowed_fallback),
                           selection.shadow_requested));
}

std::string compute_identity(const Receipt& receipt) {
  std::string text =
      lines(receipt.selection.identity, receipt.compiler_version, spelling(receipt.executed_backend).hashed,
            hashed_shadow(receipt.shadow), hashed_fallback(receipt.fallback), receipt.diagnostic_contract_version,
            receipt.output_identity);
  if (const auto& module = receipt.semantic_module) {
    text += lines("semantic-module", module->module_id, module->module_path, module->source_identity,
                  module->snapshot_identity);
  }
  return identity_of(text);
}

Selection identified(Selection selection) {
  selection.identity = compute_identity(selection);
  return selection;
}

Receipt issue_receipt(std::string_view compiler_version, const Selection& selection, ShadowOutcome shadow,
                      std::string output_identity, std::optional<SemanticModule> semantic_module) {
  Receipt receipt;
  receipt.compiler_version = compiler_version;
  receipt.selection = selection;
  receipt.executed_backend = selection.backend;
  receipt.shadow = std::move(shadow);
  receipt.output_identity = std::move(output_identity);
  receipt.semantic_module = std::move(semantic_module);
  receipt.identity = compute_identity(receipt);
  return receipt;
}

void verify_schema(std::string_view subject, uint64_t version) {
  if (version == kSchemaVersion) return;
  throw InvalidReceipt(
      fmt::format("the {} has schema version {}, and this toolchain reads only {}", subject, version, kSchemaVersion));
}

void verify(const Receipt& receipt) {
  verify_record("selection", receipt.selection);
  verify_record("receipt", receipt);
  verify_fallback(receipt);
}

}  // namespace incan::receipts
