#include "receipts/evidence_reader.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "receipts/json_value.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/versions.hpp"

namespace incan::receipts {
namespace {

namespace fs = std::filesystem;

bool is_record_name(std::string_view name) {
  return name.size() == 64 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// A record's `record` member is its kind, `.v` and the version of its form.
void require_kind(const std::string& address, const JsonValue& label, std::string_view kind) {
  constexpr uint64_t kVersion = 1;
  const std::string lead = fmt::format("{}.v", kind);
  if (label.is(lead + std::to_string(kVersion))) return;
  uint64_t version = kVersion;
  if (const std::string text = label.text(); text.starts_with(lead)) {
    std::from_chars(text.data() + lead.size(), text.data() + text.size(), version);
  }
  if (version == kVersion) label.reject(fmt::format("`{}{}`", lead, kVersion));
  throw InvalidEvidence(fmt::format("the record {} has {}", address, unsupported_version(version, kVersion)));
}

/// Gives what `read` makes of a JSON record of that kind.
template <class Read>
auto parse(const std::string& address, const std::string& record, std::string_view kind, Read read) {
  try {
    simdjson::dom::parser parser;
    simdjson::dom::element document;
    if (parser.parse(record).get(document) != simdjson::SUCCESS) throw InvalidReceipt("it is not JSON");
    const JsonValue json(document, "");
    require_kind(address, json["record"], kind);
    return read(json);
  } catch (const InvalidReceipt& fault) {
    throw InvalidEvidence(fmt::format("the record {} is malformed: {}", address, fault.what()));
  }
}

template <class Read>
auto parse_chunk(const EvidenceReader& reader, const std::string& address, Read read) {
  return parse(address, reader.record(address), "incan.evidence.chunk", read);
}

template <class Read>
auto read_items(const EvidenceReader& reader, const std::string& chunk, Read read) {
  return parse_chunk(reader, chunk, [&](const JsonValue& json) { return json["items"].each(read); });
}

std::optional<std::string> optional_text(const std::optional<JsonValue>& json) {
  if (!json) return std::nullopt;
  return json->text();
}

uint32_t offset_of(const JsonValue& json) { return static_cast<uint32_t>(json.number()); }
Sequence sequence_of(const JsonValue& json) { return {json["count"].number(), optional_text(json.find("last_chunk"))}; }
Digest digest_of(const JsonValue& json, std::string_view unit) { return {json[unit].number(), json["digest"].text()}; }

void read_root(const JsonValue& json, EvidenceRoot& root) {
  root.run.bytecode_identity = json["program"]["bytecode"].text();
  root.run.package_identities = json["program"]["packages"].texts();
  root.run.arguments = json["arguments"].texts();
  root.run.result = json["result"]["value"].text();
  root.run.result_type = json["result"]["type"].text();
  root.run.runtime_requirements = json["runtime_requirements"].texts();
  root.out = digest_of(json["stdout"], "bytes");
  root.err = digest_of(json["stderr"], "bytes");
  root.printed_lines = digest_of(json["printed_lines"], "count");
  root.ownership_reads = sequence_of(json["ownership_reads"]);
  root.task_events = sequence_of(json["task_events"]);
  root.provider_operations = sequence_of(json["provider_operations"]);
  if (const auto recording = json.find("recording")) {
    const auto part = [&](std::string_view name) { return sequence_of((*recording)[name]); };
    root.recording = {part("bytecode"), part("stdout"), part("stderr"), part("answers")};
  }
}

LoggedOperation operation_of(const JsonValue& json) {
  const JsonValue span = json["source_span"];
  LoggedOperation operation{.json = json.minified(), .sequence_id = json["sequence_id"].number()};
  operation.kind = json["operation_kind"].text();
  operation.status = json["status"].text();
  operation.capability = json["authority"]["provenance"]["suggested_grant"].text();
  operation.scope = json["authority"]["grant"]["requested_scope"].each(
      [](const JsonValue& pair) { return std::pair(pair.item(0).text(), pair.item(1).text()); });
  operation.file = span["file"].text();
  operation.start = offset_of(span["start"]);
  operation.end = offset_of(span["end"]);
  return operation;
}

/// Adds up what it removes, if the entry is an unreached record or the staging folder of a run that is gone.
void prune_entry(const fs::directory_entry& entry, const std::set<std::string>& reached, Pruned& pruned) {
  const std::string name = entry.path().filename();
  const auto remove_record = [&](const fs::directory_entry& record) {
    ++pruned.removed;
    pruned.removed_bytes += record.is_regular_file() ? record.file_size() : 0;
    fs::remove(record);
  };
  if (is_record_name(name)) {
    if (!reached.contains(std::string(kIdentityPrefix) + name)) remove_record(entry);
    return;
  }
  if (!name.starts_with(StagedRecords::kFolderPrefix) || entry.is_symlink()) return;
  try {
    const FolderLock abandoned(entry.path(), FolderLock::Mode::ExclusiveIfFree);
    if (!abandoned.held() || !fs::exists(entry.path())) return;
    for (const auto& record : fs::directory_iterator(entry)) remove_record(record);
    fs::remove(entry);
  } catch (const FileError&) {
    if (fs::exists(entry.path())) throw;  // Otherwise its run has just removed it.
  }
}

}  // namespace

std::string EvidenceReader::record(const std::string& address) const {
  if (!address.starts_with(kIdentityPrefix) || !is_record_name(address.substr(kIdentityPrefix.size()))) {
    throw InvalidEvidence(fmt::format("`{}` is not the address of a record", address));
  }
  const std::string path = store_ + '/' + address.substr(kIdentityPrefix.size());
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw InvalidEvidence(fmt::format("the record {} is missing from '{}'", address, store_));
  }
  std::string content = read_file(path);
  if (identity_of(content) != address)
    throw InvalidEvidence(fmt::format("the record {} in '{}' has been altered", address, store_));
  return content;
}

EvidenceRoot EvidenceReader::root(const std::string& address) const {
  EvidenceRoot root{.address = address, .json = record(address)};
  parse(address, root.json, "incan.evidence.root", [&](const JsonValue& json) { read_root(json, root); });
  return root;
}

std::vector<std::string> EvidenceReader::chunks(const Sequence& sequence) const {
  std::vector<std::string> addresses;
  uint64_t count = 0;
  for (std::optional<std::string> next = sequence.last_chunk; next;) {
    addresses.push_back(*next);
    next = parse_chunk(*this, addresses.back(), [&](const JsonValue& json) {
      count += json["items"].size();
      return optional_text(json.find("previous"));
    });
  }
  if (count != sequence.count) {
    throw InvalidEvidence(fmt::format("the chunks that end at {} hold {} items, and not {}",
                                      sequence.last_chunk.value_or("null"), count, sequence.count));
  }
  std::ranges::reverse(addresses);
  return addresses;
}

std::vector<OwnershipRead> EvidenceReader::ownership_reads(const std::string& chunk) const {
  return read_items(*this, chunk, [](const JsonValue& json) {
    OwnershipRead read{offset_of(json["span_start"]), offset_of(json["span_end"])};
    read.fact = json["fact"].text();
    read.last_use = json["last_use"].flag();
    return read;
  });
}

std::vector<LoggedTaskEvent> EvidenceReader::task_events(const std::string& chunk) const {
  return read_items(*this, chunk, [](const JsonValue& json) {
    LoggedTaskEvent event{
        .task = json.item(0).number(), .start = offset_of(json.item(2)), .end = offset_of(json.item(3))};
    event.event = json.item(1).text();
    return event;
  });
}

std::vector<LoggedOperation> EvidenceReader::operations(const std::string& chunk) const {
  return read_items(*this, chunk, operation_of);
}

std::vector<std::string> EvidenceReader::blocks(const Sequence& sequence) const {
  std::vector<std::string> addresses;
  for (const std::string& chunk : chunks(sequence)) {
    std::ranges::move(read_items(*this, chunk, std::mem_fn(&JsonValue::text)), std::back_inserter(addresses));
  }
  return addresses;
}

void EvidenceReader::verify(const EvidenceRoot& root, const std::function<void(const std::string&)>& found) const {
  found(root.address);
  for (const Sequence* sequence : {&root.ownership_reads, &root.task_events, &root.provider_operations}) {
    std::ranges::for_each(chunks(*sequence), found);
  }
  if (!root.recording) return;
  const auto& [bytecode, out, err, answers] = *root.recording;
  for (const Sequence* sequence : {&bytecode, &out, &err, &answers}) {
    std::ranges::for_each(chunks(*sequence), found);
    for (const std::string& block : blocks(*sequence)) {
      record(block);
      found(block);
    }
  }
}

std::string first_different_member(const std::string& root, const std::string& other) {
  simdjson::dom::parser parser;
  simdjson::dom::parser other_parser;
  const simdjson::dom::object members = parser.parse(root);
  const simdjson::dom::object others = other_parser.parse(other);
  for (const auto [name, value] : members) {
    simdjson::dom::element counterpart;
    if (others[name].get(counterpart) != simdjson::SUCCESS ||
        simdjson::minify(value) != simdjson::minify(counterpart)) {
      return std::string(name);
    }
  }
  return "record";
}

Pruned prune(const std::string& store, const std::function<std::vector<std::string>()>& roots) {
  std::optional<FolderLock> no_publishing;
  if (std::error_code ignored; fs::is_directory(store, ignored))
    no_publishing.emplace(store, FolderLock::Mode::Exclusive);
  const EvidenceReader reader(store);
  std::set<std::string> reached;
  for (const std::string& root : roots()) {
    reader.verify(reader.root(root), [&](const std::string& address) { reached.insert(address); });
  }
  Pruned pruned{.kept = reached.size()};
  if (!no_publishing) return pruned;
  try {
    for (const auto& entry : fs::directory_iterator(store)) prune_entry(entry, reached, pruned);
  } catch (const fs::filesystem_error& error) {
    throw FileError("remove", error.path1(), error.code().message());
  }
  return pruned;
}

}  // namespace incan::receipts
