#pragma once

#include "compiler/ir/program.hpp"
#include "compiler/source/source_map.hpp"
#include "incnsem/bytecode.hpp"

namespace incan::emit {

/// Translates a program whose ownership has been inferred. Types, functions and statics keep their numbers.
incnsem::Module emit(const ir::Program& program, const SourceMap& sources);

}  // namespace incan::emit
