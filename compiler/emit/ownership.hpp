#pragma once

#include "compiler/ir/program.hpp"

namespace incan::emit {

/// Decides which parameters are borrowed, and what each read does to its place. It derives every fact afresh, so it
/// may run again after a pass that has moved or merged statements.
void infer_ownership(ir::Program& program);

}  // namespace incan::emit
