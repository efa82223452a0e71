#pragma once

#include <string>
#include <string_view>

#include "receipts/support/json_writer.hpp"

namespace incan::receipts {

/// A folder of immutable records, each in a file named by the hex digits of its SHA-256.
class EvidenceStore {
 public:
  explicit EvidenceStore(std::string folder) : folder_(std::move(folder)) {}

  /// Stores the record durably and gives its address, `sha256:` and the file's name. Throws FileError.
  std::string put(std::string_view record) const;

 private:
  std::string folder_;
};

/// A list of any length in bounded memory. Its items go into chunk records, each of which names the one before it.
class RecordSequence {
 public:
  static constexpr size_t kChunkBytes = size_t{1} << 20;

  explicit RecordSequence(EvidenceStore store) : store_(std::move(store)) {}

  /// `item` is compact JSON. Throws FileError.
  void append(std::string_view item);
  /// Stores what is pending and writes `{count, last_chunk}`. Throws FileError.
  void finish(JsonWriter& json);

 private:
  void store_chunk();

  EvidenceStore store_;
  std::string pending_;  ///< Items with commas between them.
  std::string last_chunk_;
  uint64_t count_ = 0;
};

}  // namespace incan::receipts
