#pragma once

#include <optional>
#include <string>

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/source/source_map.hpp"

// The legacy backend's code generator: monomorphic Body IR, not optimised, to one Rust file.
namespace incan::rust {

struct Options {
  /// For a shadow comparison: the program writes `main`'s result, under this kind, to the comparison's result file.
  std::optional<std::string> result_kind;
};

/// The root file of a crate that needs only the runtime (runtime.hpp). The program must have a `main`. What has no
/// translation is reported at the nearest place in the user's code, and then there is no text.
std::optional<std::string> emit(ir::Program program, const SourceMap& sources, Diagnostics& diagnostics,
                                const Options& options = {});

}  // namespace incan::rust
