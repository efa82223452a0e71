#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/rust/types.hpp"

namespace incan::rust {

/// A statement that has no translation, and what in it.
struct Refusal {
  Span span;
  std::string what;
};

/// Writes one function, and gives what it had to leave out. `scoped_types` is as `emit::find_scoped_types` gives it.
std::vector<Refusal> write_function(const ir::Program& program, ir::FunctionId function,
                                    const std::vector<bool>& scoped_types, Types& types, Lines& out);

}  // namespace incan::rust
