#pragma once

#include <span>

#include "compiler/ir/body.hpp"

namespace incan::lower {

/// A variable that shares a static until it is reassigned. Lowering roots its places in `stand_in`.
struct LiveAlias {
  ir::LocalId stand_in;
  ir::StaticId shared;
  ir::LocalId own;        ///< Its value once reassigned.
  ir::LocalId is_shared;  ///< A bool.
};

/// Makes each statement that mentions a stand-in use the static or the alias's own value, as the flag then says.
void resolve_aliases(ir::Block& block, std::span<const LiveAlias> aliases);

}  // namespace incan::lower
