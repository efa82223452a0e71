#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "receipts/support/files.hpp"
#include "receipts/support/json_writer.hpp"

// The store is a folder of immutable records, each in a file named by the hex digits of its SHA-256.
namespace incan::receipts {

/// Where a run's records go. This one only works out their addresses.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// Gives the record's address: `sha256:` and its digest. Throws FileError.
  virtual std::string put(std::string_view record);
};

/// Keeps a run's records in a folder of its own inside the store, until the run has ended. So a failed run leaves none
/// behind, and pruning neither waits for a long run nor takes its records.
class StagedRecords final : public RecordSink {
 public:
  static constexpr std::string_view kFolderPrefix = ".staged-";

  explicit StagedRecords(std::string store) : store_(std::move(store)) {}
  ~StagedRecords() override;

  std::string put(std::string_view record) override;
  /// Moves the records into the store, durably, and then calls `name_them` before any pruning can start.
  void publish(const std::function<void()>& name_them);

 private:
  std::string store_;
  std::string folder_;  ///< Made for the first record.
  std::optional<FolderLock> in_use_;
};

/// A list of any length in bounded memory. Its items go into chunk records, each of which names the one before it.
class RecordSequence {
 public:
  /// Part of the format: a replay must cut its records where the recording did.
  static constexpr size_t kChunkBytes = size_t{1} << 20;

  explicit RecordSequence(RecordSink& sink) : sink_(sink) {}

  /// `item` is compact JSON. Throws FileError.
  void append(std::string_view item);
  /// Stores what is pending and writes `{count, last_chunk}`. Throws FileError.
  void finish(JsonWriter& json);

 private:
  void store_chunk();

  RecordSink& sink_;
  std::string pending_;  ///< Items with commas between them.
  std::string last_chunk_;
  uint64_t count_ = 0;
};

/// Any number of bytes in bounded memory: records of raw bytes, and a sequence of their addresses.
class ByteSequence {
 public:
  explicit ByteSequence(RecordSink& sink) : sink_(sink), addresses_(sink) {}

  void append(std::string_view bytes);
  void finish(JsonWriter& json);

 private:
  void store_block();

  RecordSink& sink_;
  RecordSequence addresses_;
  std::string pending_;
};

}  // namespace incan::receipts
