#pragma once

#include <optional>
#include <string>

#include "cli/driver/codegen.hpp"
#include "cli/driver/console.hpp"
#include "cli/driver/session.hpp"
#include "receipts/receipt.hpp"

namespace incan::driver {

struct BuildRequest {
  Input input;
  CodegenOptions codegen;
  std::optional<receipts::Backend> backend;  ///< None if the user did not choose.
  bool shadow = false;
  std::optional<std::string> report_path;
};

/// Throws CommandError for a backend that this toolchain lacks. No other ever stands in for it.
void require_available(receipts::Backend backend);

/// Runs the program on the selected backend, then publishes its evidence, its receipt and its report, in that order.
/// A refusal or failure is written to the console, publishes nothing, and gives false.
bool build(const BuildRequest& request, const Console& console);

}  // namespace incan::driver
