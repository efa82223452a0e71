#pragma once

#include <vector>

#include "compiler/ir/program.hpp"

namespace incan::rust {

/// A list whose items a loop can borrow once, before its first turn, rather than at each access.
struct ListView {
  ir::Place list;  ///< A local, or a field of one.
  bool writes = false;
};

/// The lists that the loop uses through their items alone: it never replaces one, nor shares one that it writes.
std::vector<ListView> find_list_views(const ir::Program& program, const ir::Body& body, const ir::Statement& loop);

}  // namespace incan::rust
