#pragma once

#include "compiler/check/context.hpp"

// The inputs of an interactive session. Each is a module that sees the names of the one before it, and its statements
// are checked as if they went on with one long function.
namespace incan::check {

/// Binds, in a module just entered, every name of the previous input that it does not declare anew.
void inherit_names(Context& context, ModuleId module);

/// Makes the statements of each input the initialiser of a static, whose value is the tuple of the variables that they
/// declare. Gives that of the last input; no id if that has no statements.
GlobalId check_inputs(Context& context, const std::vector<ModuleId>& modules);

}  // namespace incan::check
