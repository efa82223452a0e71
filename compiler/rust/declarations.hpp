#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/body.hpp"

namespace incan::rust {

using Declarations = std::unordered_map<const ir::Statement*, std::vector<ir::LocalId>>;

/// The locals to declare at each statement: as late, and in as deep a block, as all their mentions allow. Declared at
/// the top, each would need a drop flag at every call.
Declarations place_declarations(const ir::Body& body);

}  // namespace incan::rust
