#include "receipts/evidence_log.hpp"

namespace incan::receipts {

void write_json(JsonWriter& json, const OwnershipRead& read) {
  json.begin_object().field("span_start", read.start).field("span_end", read.end);
  json.field("fact", read.fact).field("last_use", read.last_use).end_object();
}

void EvidenceLog::start_recording(std::string_view bytecode) { recording_.emplace(sink_).bytecode.append(bytecode); }

void EvidenceLog::answer(std::string_view bytes) {
  if (recording_) recording_->answers.append(bytes);
}

void EvidenceLog::output(Stream stream, std::string_view bytes) {
  Tally& tally = stream == Stream::Stdout ? stdout_ : stderr_;
  tally.size += bytes.size();
  tally.digest.update(bytes);
  if (recording_) (stream == Stream::Stdout ? recording_->out : recording_->err).append(bytes);
}

void EvidenceLog::printed_line(std::string_view line) {
  ++lines_.size;
  // The length keeps ["ab", "c"] apart from ["a", "bc"], and no line from an empty one.
  lines_.digest.update(std::to_string(line.size()) + ':');
  lines_.digest.update(line);
}

std::string EvidenceLog::finish(const RunSummary& run) {
  RecordSequence reads(sink_);
  for (const OwnershipRead& read : run.ownership_reads) {
    JsonWriter item(JsonWriter::Style::Compact);
    write_json(item, read);
    reads.append(item.text());
  }

  JsonWriter json;
  const auto write_tally = [&](std::string_view name, std::string_view unit, const Tally& tally) {
    json.key(name).begin_object().field(unit, tally.size).field("digest", tally.digest.identity()).end_object();
  };
  json.begin_object().field("record", "incan.evidence.root.v1");
  json.key("program").begin_object().field("bytecode", run.bytecode_identity);
  json.key("packages").array(run.package_identities).end_object();
  json.key("arguments").array(run.arguments);
  json.key("result").begin_object().field("type", run.result_type).field("value", run.result).end_object();
  write_tally("stdout", "bytes", stdout_);
  write_tally("stderr", "bytes", stderr_);
  write_tally("printed_lines", "count", lines_);
  reads.finish(json.key("ownership_reads"));
  json.key("runtime_requirements").array(run.runtime_requirements);
  task_events_.finish(json.key("task_events"));
  provider_operations_.finish(json.key("provider_operations"));
  if (recording_) {
    recording_->bytecode.finish(json.key("recording").begin_object().key("bytecode"));
    recording_->out.finish(json.key("stdout"));
    recording_->err.finish(json.key("stderr"));
    recording_->answers.finish(json.key("answers"));
    json.end_object();
  }
  json.end_object();
  return sink_.put(json.text() + '\n');
}

}  // namespace incan::receipts
