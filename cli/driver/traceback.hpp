#pragma once

#include <span>
#include <string>

#include "compiler/source/source_map.hpp"
#include "vm/vm.hpp"

namespace incan::driver {

/// The frame's line, indented and with its line feed; empty if its file is unknown.
std::string source_line(const vm::TraceFrame& frame, const SourceMap& sources);

/// Each frame's place and source line, outermost first. Recursion is folded, and the middle of what is still long is
/// left out. Empty if there are no frames.
std::string render_traceback(std::span<const vm::TraceFrame> frames, const SourceMap& sources);

}  // namespace incan::driver
