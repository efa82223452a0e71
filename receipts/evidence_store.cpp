#include "receipts/evidence_store.hpp"

#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::receipts {
namespace {

void write_address(JsonWriter& json, const std::string& address) {
  if (address.empty()) {
    json.null();
  } else {
    json.value(address);
  }
}

}  // namespace

std::string EvidenceStore::put(std::string_view record) const {
  const std::string digest = sha256_hex(record);
  // A file of that name may be damaged, or not yet durable, so it is written again.
  write_file_atomically(folder_ + '/' + digest, record);
  return std::string(kIdentityPrefix) + digest;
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
  last_chunk_ = store_.put(json.text() + '\n');
  pending_.clear();
}

}  // namespace incan::receipts
