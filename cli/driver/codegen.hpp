#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/source/source_map.hpp"
#include "incnsem/bytecode.hpp"

// Takes an analysed program to bytecode. A fault found here is the compiler's own, and is thrown as std::logic_error.
namespace incan::driver {

struct CodegenOptions {
  bool optimize = true;
  bool validate_ir = false;  ///< Runs the validator after each pass.
};

/// Leaves the program as the emitter will see it.
void run_passes(ir::Program& program, CodegenOptions options);
/// Runs the passes, and gives bytecode that the verifier has accepted, with what it needs of packages as imports.
incnsem::Module generate_unlinked(ir::Program& program, const SourceMap& sources, CodegenOptions options);

}  // namespace incan::driver
