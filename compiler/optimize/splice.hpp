#pragma once

#include <span>

#include "compiler/ir/body.hpp"

namespace incan::optimize {

/// Gives `caller` a place for each argument of `call`: the lent place itself, or a new local. `before` gets the
/// statements that evaluate them.
std::vector<ir::Place> bind_arguments(ir::Body& caller, const ir::Body& callee, const ir::Statement& call,
                                      ir::Block& before);

/// The callee's statements, with locals, labels and inlined calls of `caller`. Tracebacks show them as called from
/// `site`. Return and Yield are left for the caller of this to replace.
ir::Block copy_statements(ir::Body& caller, const ir::Body& callee, std::span<const ir::Place> arguments,
                          const ir::Statement& site);

}  // namespace incan::optimize
