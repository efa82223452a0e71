#pragma once

#include "cli/commands/command.hpp"
#include "cli/driver/execution.hpp"
#include "compiler/source/source_map.hpp"

// The flags of the commands that run a program on the VM.
namespace incan::cli {

inline constexpr Flag kAuthorityFlags[] = {
    {"allow", "CAPABILITY[:SCOPE]", "grant a capability, as in host.fs.read:path=data; all others are then denied",
     true},
    {"authority", "permissive|observe|governed", "whether operations need grants (governed) or only leave receipts"},
};

inline constexpr Flag kEvidenceFlags[] = {
    {"record", "",
     "also store the bytecode, the output and each provider's answer, for `vm replay`; these may be secret"},
    {"report", "json", "write a report, which includes the output of a run"},
    {"report-output", "PATH", "where the report goes"},
};

inline constexpr Flag kLimitFlags[] = {
    {"max-steps", "N", "stop the program after N steps"},
    {"max-memory", "SIZE", "stop the program if it needs more memory than SIZE, such as 64M"},
    {"timeout", "TIME", "stop the program after TIME, such as 500ms, 5s or 2m"},
};

/// Throws CommandError.
vm::Limits limits_of(const Arguments& arguments);

/// `mode` holds unless a flag chooses another. A native program is refused the flags that only the VM can honour.
/// Throws CommandError.
driver::ExecutionFlags execution_flags_of(const Arguments& arguments, embed::Authority::Mode mode,
                                          bool natively = false);

/// Shows a failure or a returned `Err`, and gives the exit status of a run.
int conclude(const vm::Outcome& outcome, const SourceMap& sources, const driver::Console& console);

}  // namespace incan::cli
