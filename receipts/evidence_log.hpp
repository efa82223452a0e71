#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "receipts/evidence_store.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::receipts {

enum class Stream : uint8_t { Stdout, Stderr };

/// What one read of a place in the source does to its value.
struct OwnershipRead {
  uint32_t start = 0;
  uint32_t end = 0;
  std::string fact;  ///< `copy`, `move`, `clone`, `borrow` or `mut_borrow`
  bool last_use = false;
};

void write_json(JsonWriter& json, const OwnershipRead& read);

/// What is known of a run once it has ended.
struct RunSummary {
  std::string bytecode_identity;
  std::vector<std::string> package_identities;
  std::vector<std::string> arguments;
  std::string result;
  std::string result_type;
  std::vector<OwnershipRead> ownership_reads;
  std::vector<std::string> runtime_requirements;
};

/// Follows one run in constant memory, and ends as a tree of records in a store.
class EvidenceLog {
 public:
  explicit EvidenceLog(RecordSink& sink) : sink_(sink), task_events_(sink), provider_operations_(sink) {}

  /// From now on keeps all that a replay needs: this bytecode, the output itself, and the providers' answers.
  void start_recording(std::string_view bytecode);
  bool is_recording() const { return recording_.has_value(); }
  /// The next bytes of the providers' answers.
  void answer(std::string_view bytes);

  /// Bytes that a stream accepted.
  void output(Stream stream, std::string_view bytes);
  /// A completed `print`, without its final line feed.
  void printed_line(std::string_view line);
  RecordSequence& task_events() { return task_events_; }
  RecordSequence& provider_operations() { return provider_operations_; }

  /// Stores the root, after all that it names, and gives its address: the run's output identity. Throws FileError.
  std::string finish(const RunSummary& run);

 private:
  struct Tally {
    uint64_t size = 0;
    Sha256 digest;
  };

  struct Recording {
    explicit Recording(RecordSink& sink) : bytecode(sink), out(sink), err(sink), answers(sink) {}
    ByteSequence bytecode, out, err, answers;
  };

  RecordSink& sink_;
  std::optional<Recording> recording_;
  Tally stdout_;
  Tally stderr_;
  Tally lines_;
  RecordSequence task_events_;
  RecordSequence provider_operations_;
};

}  // namespace incan::receipts
