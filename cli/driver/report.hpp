#pragma once

#include <chrono>
#include <string>

#include "cli/driver/execution.hpp"
#include "vm/evidence/witness.hpp"

namespace incan::driver {

struct ExecutionReport {
  std::string entrypoint;  ///< An absolute path.
  const receipts::Receipt& receipt;
  const receipts::RunSummary& run;
  const vm::Transcript& transcript;
  std::string body_snapshot;
  incnsem::PackageCounters counters;
  std::chrono::milliseconds duration;
};

/// The document `incan.replacement_execution.v1`.
std::string to_json(const ExecutionReport& report);

}  // namespace incan::driver
