#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/driver/console.hpp"
#include "incnsem/package/linker.hpp"
#include "receipts/evidence_log.hpp"
#include "receipts/receipt.hpp"
#include "vm/incan_vm.hpp"

// Runs bytecode for a command, from source or from a package, and publishes what it did.
namespace incan::driver {

/// Under a project's root.
constexpr std::string_view kReceiptPath = ".incan/backend/receipt.json";
constexpr std::string_view kEvidencePath = ".incan/evidence";

struct ExecutionFlags {
  embed::Authority authority;
  std::vector<std::string> arguments;  ///< The program's.
  bool record = false;
  bool receipt = true;  ///< Without one there is no evidence either, unless a report needs it.
  std::optional<std::string> report_path;
  bool stops_at_ctrl_c = false;  ///< With a failure. Otherwise Ctrl-C ends the process on the spot.
  vm::Options options;
  std::function<void(const vm::Outcome&)> on_outcome;          ///< Sees it before anything is published.
  std::function<void(const receipts::Receipt&)> take_receipt;  ///< Gets it in place of `kReceiptPath`.
};

/// What the compiler said of the functions that ran.
struct CodeFacts {
  std::vector<receipts::OwnershipRead> ownership_reads;
  std::vector<std::string> runtime_requirements;
  std::string body_snapshot;  ///< Only a report needs it.
};

/// A verified module, and what a receipt says of where it came from.
struct Subject {
  const incnsem::Module& module;
  std::string root;        ///< The folder that holds `.incan`.
  std::string entrypoint;  ///< An absolute path.
  receipts::Selection selection;
  receipts::SemanticModule semantic_module;
  std::vector<std::string> package_identities;
  incnsem::PackageCounters counters;
  std::function<CodeFacts(std::span<const incnsem::FunctionId> executed)> describe_code;
  /// If set, gives for each of the module's source paths one that is the same wherever the project lies.
  std::function<std::string(const std::string&)> portable_name;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

/// Runs the module with the built-in providers, and keeps no evidence.
vm::Outcome run_unwitnessed(const incnsem::Module& module, const ExecutionFlags& flags, const Console& console);

/// Runs the module, then publishes its evidence, its receipt and its report, in that order. A failed run publishes only
/// the receipt of an operation that was denied, and its message then has a second line that says where. Nothing but the
/// program writes to the console. Throws FileError.
vm::Outcome execute(const Subject& subject, const ExecutionFlags& flags, const Console& console);

}  // namespace incan::driver
