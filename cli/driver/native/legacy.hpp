#pragma once

#include <string>
#include <vector>

#include "cli/driver/build.hpp"
#include "cli/driver/native/oven.hpp"

// The legacy backend's commands. A refusal is written to the console; what stops Oven is thrown.
namespace incan::driver {

/// Builds a release executable, or restores a sealed one, then publishes it, its receipts and its report. Gives false,
/// having published nothing, if the program is refused.
bool build_natively(const BuildRequest& request, const Console& console);

/// Builds the program in the store, and turns this process into it. Returns only if it is refused.
void run_natively(Input input, std::string_view profile, std::vector<std::string> arguments, const Console& console);

OvenProject oven_project(const Analysis& analysis, const SourceMap& sources);

}  // namespace incan::driver
