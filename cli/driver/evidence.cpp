#include "cli/driver/evidence.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "cli/driver/execution.hpp"
#include "receipts/operation_receipt.hpp"
#include "receipts/receipt_reader.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using receipts::EvidenceReader;
using receipts::LoggedOperation;
using receipts::LoggedTaskEvent;

/// Prints what `render` makes of each item of a sequence, with `separator` between them.
template <class Read, class Render>
void print_items(const Evidence& evidence, const receipts::Sequence& sequence, Read read, std::string_view separator,
                 Render render, const Console& console) {
  std::string_view before;
  for (const std::string& chunk : evidence.reader.chunks(sequence)) {
    std::string text;
    for (const auto& item : std::invoke(read, evidence.reader, chunk)) {
      text += std::exchange(before, separator);
      text += render(item);
    }
    console.print(text);
  }
}

/// Someone else may have written the evidence, or the package that ran, so its text must not forge rows or steer the
/// terminal.
std::string shown(const std::string& text) {
  const std::string quoted = debug_quote(text);
  return quoted.size() == text.size() + 2 ? text : quoted;
}

std::string event_line(const LoggedTaskEvent& event) {
  return fmt::format("  task {:<5} {:<16} {}..{}\n", event.task, shown(event.event), event.start, event.end);
}

std::string operation_line(const LoggedOperation& operation) {
  std::string line = fmt::format("  {:<4} {:<18} {:<9} {}", operation.sequence_id, shown(operation.kind),
                                 shown(operation.status), shown(operation.capability));
  for (const auto& [dimension, value] : operation.scope) {
    line += fmt::format(" {}={}", shown(dimension), debug_quote(value));
  }
  return line + (operation.file.empty()
                     ? "\n"
                     : fmt::format("  at {}:{}..{}\n", shown(operation.file), operation.start, operation.end));
}

std::string event_json(const LoggedTaskEvent& event) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("task_id", event.task).field("event", event.event);
  return "\n    " + json.field("span_start", event.start).field("span_end", event.end).end_object().text();
}

void write_digest(JsonWriter& json, std::string_view name, std::string_view unit, const receipts::Digest& digest) {
  json.key(name).begin_object().field(unit, digest.size).field("digest", digest.identity).end_object();
}

}  // namespace

receipts::Receipt load_receipt(const std::string& path) {
  try {
    return receipts::read_receipt(read_file(path));
  } catch (const receipts::InvalidReceipt& fault) {
    throw CommandError(fmt::format("'{}' is not a valid receipt: {}", path, fault.what()));
  }
}

std::optional<std::string> find_evidence_root(const std::string& start) {
  std::error_code ignored;
  for (fs::path folder = fs::weakly_canonical(fs::absolute(start, ignored), ignored);; folder = folder.parent_path()) {
    if (fs::is_directory(folder / kEvidencePath, ignored)) return folder;
    if (folder == folder.parent_path()) return std::nullopt;
  }
}

Evidence open_evidence(const std::string& receipt_path, const std::optional<std::string>& store) {
  const receipts::Receipt receipt = load_receipt(receipt_path);
  if (receipt.executed_backend != receipts::Backend::Replacement) {
    throw CommandError(fmt::format("'{}' is the receipt of a legacy build, which keeps no evidence", receipt_path),
                       "build with `--backend replacement`");
  }
  auto project = find_evidence_root(receipt_path);
  if (!project) project = find_evidence_root(".");
  const EvidenceReader reader(store.value_or(fs::path(project.value_or(".")) / kEvidencePath));
  Evidence evidence{receipt, reader, reader.root(receipt.output_identity)};
  std::set<std::string> records;
  reader.verify(evidence.root, [&](const std::string& address) { records.insert(address); });
  evidence.record_count = records.size();
  return evidence;
}

void print_text(const Evidence& evidence, const Console& console) {
  const receipts::EvidenceRoot& root = evidence.root;
  std::string text;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<17}{}\n", label, value);
  };
  row("receipt:", evidence.receipt.identity);
  row("output identity:", root.address);
  row("records:", fmt::format("{}, all verified", evidence.record_count));
  row("bytecode:", shown(root.run.bytecode_identity));
  for (const std::string& package : root.run.package_identities) row("package:", shown(package));
  for (const std::string& argument : root.run.arguments) row("argument:", debug_quote(argument));
  row("result:", fmt::format("{} ({})", shown(root.run.result), shown(root.run.result_type)));
  row("stdout:", fmt::format("{} bytes, {}", root.out.size, shown(root.out.identity)));
  row("stderr:", fmt::format("{} bytes, {}", root.err.size, shown(root.err.identity)));
  row("printed lines:", std::to_string(root.printed_lines.size));
  row("recording:", root.recording ? "yes, `incan vm replay` can run it again" : "none");
  console.print(fmt::format("{}\ntask events: {}\n", text, root.task_events.count));
  print_items(evidence, root.task_events, &EvidenceReader::task_events, "", event_line, console);
  console.print(fmt::format("\nprovider operations: {}\n", root.provider_operations.count));
  print_items(evidence, root.provider_operations, &EvidenceReader::operations, "", operation_line, console);
}

void print_json(const Evidence& evidence, const Console& console) {
  const receipts::EvidenceRoot& root = evidence.root;
  JsonWriter json;
  json.begin_object().field("schema_version", "incan.evidence.v1");
  json.field("receipt_identity", evidence.receipt.identity).field("output_identity", root.address);
  json.field("records_verified", evidence.record_count).field("recorded", root.recording.has_value());
  json.key("program").begin_object().field("bytecode", root.run.bytecode_identity);
  json.key("packages").array(root.run.package_identities).end_object();
  json.key("arguments").array(root.run.arguments);
  json.field("result", root.run.result).field("result_type", root.run.result_type);
  write_digest(json, "stdout", "bytes", root.out);
  write_digest(json, "stderr", "bytes", root.err);
  write_digest(json, "printed_lines", "count", root.printed_lines);
  json.key("runtime_requirements").array(root.run.runtime_requirements);
  console.print(json.text() + ",\n  \"task_lifecycle\": [");
  print_items(evidence, root.task_events, &EvidenceReader::task_events, ",", event_json, console);
  console.print("\n  ],\n  \"provider_operations\": [");
  const auto operation_json = [&](const LoggedOperation& operation) {
    JsonWriter pair(JsonWriter::Style::Compact);
    pair.begin_object().key("receipt").raw(operation.json);
    write_json(pair.key("backend"), paired_receipt(evidence.receipt, operation.status, operation.sequence_id));
    return "\n    " + pair.end_object().text();
  };
  print_items(evidence, root.provider_operations, &EvidenceReader::operations, ",", operation_json, console);
  console.print("\n  ]\n}\n");
}

}  // namespace incan::driver
