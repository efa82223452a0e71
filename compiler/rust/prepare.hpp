#pragma once

#include "compiler/ir/program.hpp"

namespace incan::rust {

/// Rewrites the statements that Rust's borrow rules would not take as they stand, and renews the ownership facts.
/// Afterwards a static that can change is touched only by being copied to a local, assigned from one, or lent; so no
/// guard on it is held by accident while other code runs.
void separate_statics(ir::Program& program);

}  // namespace incan::rust
