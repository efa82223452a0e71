#pragma once

#include "compiler/lower/frame.hpp"

namespace incan::lower {

/// Removes the Drop of each variable whose last use, on some path, gave its value away. A sender that is handed to a
/// task, for one, must close its channel when that task ends, and not wait for the end of the scope that made it.
void remove_drops_of_moved(const Declaration& declaration, ir::Body& body);

}  // namespace incan::lower
