#pragma once

#include <optional>

#include "compiler/checked/library.hpp"
#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/ir/program.hpp"

namespace incan::mono {

/// Instantiates what `main` and the initialisers of statics reach. The user's other functions are instantiated too and
/// then left out, so that every error is found. Gives nothing if an error was reported.
std::optional<ir::Program> monomorphize(sem::Library& library, Diagnostics& diagnostics);

/// What is wanted besides `main`.
struct Roots {
  struct Function {
    sem::FunctionId function;   ///< Not generic.
    bool is_described = false;  ///< Whether a host must be able to show its result.
  };
  std::vector<Function> functions;
  std::vector<sem::GlobalId> globals;
};

struct Instances {
  ir::Program program;
  std::vector<ir::Entry> entries;  ///< One for each root function.
  std::vector<sem::FunctionId>
      functions;                       ///< What each function of the program is an instance of; no id for a closure.
  std::vector<sem::GlobalId> globals;  ///< Likewise for each static.
};

/// Instantiates what the roots and `main` reach, and no more.
std::optional<Instances> instantiate(sem::Library& library, const Roots& roots, Diagnostics& diagnostics);

}  // namespace incan::mono
