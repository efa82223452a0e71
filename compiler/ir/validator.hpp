#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"

namespace incan::ir {

/// Checks a monomorphic program against the rules in body.hpp and op.hpp: shapes, types, labels, lending, and that
/// locals are written before they are read. Gives the first fault of each faulty function; any is a bug in the
/// compiler or in a package.
std::vector<std::string> validate(const Program& program);

}  // namespace incan::ir
