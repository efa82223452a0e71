#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "receipts/evidence_log.hpp"
#include "receipts/receipt.hpp"

namespace incan::driver {

/// A program's output itself, where the evidence has only its digests.
struct Transcript {
  std::string stdout_bytes;
  std::string stderr_bytes;
  std::vector<std::string> printed_lines;
};

struct ExecutionReport {
  std::string entrypoint;  ///< An absolute path.
  const receipts::Receipt& receipt;
  const receipts::RunSummary& run;
  const Transcript& transcript;
  std::string body_snapshot;
  std::chrono::milliseconds duration;
};

/// The document `incan.replacement_execution.v1`.
std::string to_json(const ExecutionReport& report);

}  // namespace incan::driver
