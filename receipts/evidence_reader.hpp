#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "receipts/evidence_log.hpp"

namespace incan::receipts {

/// Names a record that is missing, altered or malformed.
class InvalidEvidence : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Sequence {
  uint64_t count = 0;
  std::optional<std::string> last_chunk;
};

struct Digest {
  uint64_t size = 0;
  std::string identity;
};

struct EvidenceRoot {
  /// Each is a sequence of the addresses of raw bytes.
  struct Recording {
    Sequence bytecode, out, err, answers;
  };

  std::string address;
  std::string json;
  RunSummary run;  ///< Without its ownership reads.
  Digest out, err, printed_lines;
  Sequence ownership_reads, task_events, provider_operations;
  std::optional<Recording> recording;
};

struct LoggedTaskEvent {
  uint64_t task = 0;
  std::string event;
  uint32_t start = 0;
  uint32_t end = 0;
  bool operator==(const LoggedTaskEvent&) const = default;
};

struct LoggedOperation {
  std::string json;  ///< The operation receipt.
  uint64_t sequence_id = 0;
  std::string kind;
  std::string status;
  std::string capability;
  std::vector<std::pair<std::string, std::string>> scope;
  std::string file;
  uint32_t start = 0;
  uint32_t end = 0;
};

/// Reads a store. Each record is checked against its address, and every function throws InvalidEvidence.
class EvidenceReader {
 public:
  explicit EvidenceReader(std::string store) : store_(std::move(store)) {}

  std::string record(const std::string& address) const;
  EvidenceRoot root(const std::string& address) const;
  /// Reads every record that the root reaches, itself included, and tells `found` of each.
  void verify(const EvidenceRoot& root, const std::function<void(const std::string& address)>& found) const;

  /// The addresses of a sequence's chunks, first to last. The functions below take one of them.
  std::vector<std::string> chunks(const Sequence& sequence) const;
  std::vector<OwnershipRead> ownership_reads(const std::string& chunk) const;
  std::vector<LoggedTaskEvent> task_events(const std::string& chunk) const;
  std::vector<LoggedOperation> operations(const std::string& chunk) const;

  /// The addresses of the blocks of a recorded stream of bytes.
  std::vector<std::string> blocks(const Sequence& sequence) const;

 private:
  std::string store_;
};

/// The name of the first member in which two root records differ.
std::string first_different_member(const std::string& root, const std::string& other);

struct Pruned {
  uint64_t kept = 0;
  uint64_t removed = 0;
  uint64_t removed_bytes = 0;
};

/// Removes the records that no root reaches, and what killed runs left. `roots` is called once no build can publish.
/// If a root's evidence does not verify, nothing is removed. Throws InvalidEvidence or FileError.
Pruned prune(const std::string& store, const std::function<std::vector<std::string>()>& roots);

}  // namespace incan::receipts
