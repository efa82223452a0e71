#pragma once

#include <optional>
#include <string>

#include "cli/driver/codegen.hpp"
#include "cli/driver/console.hpp"
#include "cli/driver/execution.hpp"
#include "cli/driver/session.hpp"
#include "receipts/receipt.hpp"

namespace incan::driver {

struct BuildRequest {
  Input input;
  CodegenOptions codegen;
  std::optional<receipts::Backend> backend;  ///< None if the user did not choose.
  bool shadow = false;
  ExecutionFlags execution;
  const Console* program_console = nullptr;  ///< If the program is not to share the build's own.
  // Only the legacy backend heeds these.
  bool report = false;  ///< Without a path, it goes to stdout.
  bool fallback_given = false;
  std::optional<std::string> output_dir;
};

/// Runs the program on the VM, then publishes its evidence, its receipt and its report, in that order.
/// A refusal or failure is written to the console, publishes nothing, and gives false.
bool build(const BuildRequest& request, const Console& console);

}  // namespace incan::driver
