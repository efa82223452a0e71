#pragma once

#include <span>
#include <string>

#include "cli/driver/execution.hpp"
#include "incnsem/package/linker.hpp"

namespace incan::driver {

/// Links the public function, and makes a call of it the module's `main`. Of overloads, the first that the arguments
/// fit is called. Throws CommandError or PackageError.
incnsem::Linked link_call(incnsem::Catalog& catalog, const incnsem::Package& package, const std::string& name,
                          std::span<const std::string> arguments);

/// Runs what was linked from the package. Its evidence goes to the working directory.
vm::Outcome run_package(const incnsem::Package& package, const incnsem::Linked& linked, const ExecutionFlags& flags,
                        const Console& console);

}  // namespace incan::driver
