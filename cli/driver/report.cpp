#include "cli/driver/report.hpp"

#include "receipts/receipt_writer.hpp"

namespace incan::driver {
namespace {

void write_execution(JsonWriter& json, const ExecutionReport& report) {
  json.begin_object();
  json.field("result", report.run.result);
  json.field("result_type", report.run.result_type);
  json.field("output_identity", report.receipt.output_identity);
  json.key("stdout_bytes").bytes(report.transcript.stdout_bytes);
  json.key("stderr_bytes").bytes(report.transcript.stderr_bytes);
  json.key("emitted_output").array(report.transcript.printed_lines);
  json.field("body_snapshot", report.body_snapshot);
  json.key("ownership_reads").begin_array();
  for (const auto& read : report.run.ownership_reads) receipts::write_json(json, read);
  json.end_array();
  json.key("runtime_requirements").begin_array();
  for (const auto& name : report.run.runtime_requirements) json.begin_object().field("requirement", name).end_object();
  json.end_array();
  json.key("task_lifecycle").begin_array();
  for (const incnsem::TaskEvent& event : report.transcript.task_events) {
    json.begin_object().field("task_id", event.task).field("event", name_of(event.kind));
    json.field("span_start", event.span_start).field("span_end", event.span_end).end_object();
  }
  json.end_array();
  json.field("package_declarations_decoded", report.counters.declarations_decoded);
  json.field("package_payload_bytes_read", report.counters.payload_bytes_read);
  json.field("package_content_bytes_verified", report.counters.content_bytes_verified);
  json.end_object();
}

}  // namespace

std::string to_json(const ExecutionReport& report) {
  JsonWriter json;
  json.begin_object();
  json.field("schema_version", "incan.replacement_execution.v1");
  json.field("compiler_version", report.receipt.compiler_version);
  json.field("status", "success");
  json.field("mode", "executable");
  json.field("entrypoint", report.entrypoint);
  receipts::write_json(json.key("backend"), report.receipt);
  if (const auto& module = report.receipt.semantic_module) receipts::write_json(json.key("semantic_module"), *module);
  write_execution(json.key("replacement_execution"), report);
  json.key("timings_ms").begin_object().field("total", report.duration.count()).end_object();
  return json.end_object().text() + '\n';
}

}  // namespace incan::driver
