#pragma once

#include <vector>

#include "compiler/optimize/releases.hpp"

namespace incan::optimize {

/// For each function, whether a place that is lent to it might still be looked at after the function has failed: the
/// failure may be caught, or the place may lie in a static, behind a lock or in another package.
std::vector<bool> find_surviving_loans(const ir::Program& program, const Releases& releases);

}  // namespace incan::optimize
