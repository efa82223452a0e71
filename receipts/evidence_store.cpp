#include "receipts/evidence_store.hpp"

#include <cstdlib>
#include <filesystem>

#include "receipts/support/sha256.hpp"

namespace incan::receipts {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const std::string& path, int error) {
  throw FileError(action, path, std::generic_category().message(error));
}

void write_address(JsonWriter& json, const std::string& address) {
  if (address.empty()) {
    json.null();
  } else {
    json.value(address);
  }
}

}  // namespace

std::string RecordSink::put(std::string_view record) { return identity_of(record); }

StagedRecords::~StagedRecords() {
  std::error_code ignored;  // Pruning removes what is left.
  if (in_use_) fs::remove_all(folder_, ignored);
}

std::string StagedRecords::put(std::string_view record) {
  if (!in_use_) {
    create_folders(store_);
    // Until it is locked, the new folder looks like that of a killed run.
    const FolderLock no_pruning(store_, FolderLock::Mode::Shared);
    folder_ = store_ + '/' + std::string(kFolderPrefix) + "XXXXXX";
    if (::mkdtemp(folder_.data()) == nullptr) fail("write", store_, errno);
    in_use_.emplace(folder_, FolderLock::Mode::Shared);
  }
  const std::string digest = sha256_hex(record);
  write_file_synced(folder_ + '/' + digest, record);
  return std::string(kIdentityPrefix) + digest;
}

void StagedRecords::publish(const std::function<void()>& name_them) {
  const FolderLock no_pruning(store_, FolderLock::Mode::Shared);
  std::error_code error;
  // A record that the store already has may be damaged, so it is replaced.
  for (fs::directory_iterator record(folder_, error), end; !error && record != end;) {
    fs::rename(record->path(), store_ / record->path().filename(), error);
    if (!error) record.increment(error);
  }
  if (error) fail("write", store_, error.value());
  sync_folder(store_);
  name_them();
}

void RecordSequence::append(std::string_view item) {
  if (!pending_.empty()) pending_ += ',';
  pending_ += item;
  ++count_;
  if (pending_.size() >= kChunkBytes) store_chunk();
}

void RecordSequence::finish(JsonWriter& json) {
  if (!pending_.empty()) store_chunk();
  json.begin_object().field("count", count_);
  write_address(json.key("last_chunk"), last_chunk_);
  json.end_object();
}

void RecordSequence::store_chunk() {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("record", "incan.evidence.chunk.v1");
  write_address(json.key("previous"), last_chunk_);
  json.key("items").begin_array().raw(pending_).end_array().end_object();
  last_chunk_ = sink_.put(json.text() + '\n');
  pending_.clear();
}

void ByteSequence::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, RecordSequence::kChunkBytes - pending_.size());
    pending_ += part;
    bytes.remove_prefix(part.size());
    if (pending_.size() == RecordSequence::kChunkBytes) store_block();
  }
}

void ByteSequence::finish(JsonWriter& json) {
  if (!pending_.empty()) store_block();
  addresses_.finish(json);
}

void ByteSequence::store_block() {
  addresses_.append('"' + sink_.put(pending_) + '"');
  pending_.clear();
}

}  // namespace incan::receipts
