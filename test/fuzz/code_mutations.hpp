#pragma once

#include "test/fuzz/harness.hpp"

namespace incan::fuzz {

/// Changes a verified module so that it mostly still verifies, and so reaches the threader and the interpreter in forms
/// that no compiler emits. Whatever the verdict, each id in it stays in range.
void mutate_code(incnsem::Module& module, Mutator& mutator);

}  // namespace incan::fuzz
