#pragma once

#include <string>

#include "compiler/diagnostics/catalog.hpp"
#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/source/source_map.hpp"

// Every result ends with a newline, unless it is empty. A diagnostic's span may have no file.
namespace incan {

enum class Colour : bool { Off, On };

/// The message, the source line with a caret, then related places, notes and hints.
std::string render_text(const Diagnostic& diagnostic, const SourceMap& sources, Colour colour);
/// The diagnostics in source order and, if there are several errors, their count. Empty if there are none.
std::string render_text(const Diagnostics& diagnostics, const SourceMap& sources, Colour colour);
/// The document of `incan check --format json`.
std::string render_json(const Diagnostics& diagnostics, const SourceMap& sources);

/// The two forms of `incan explain`. The JSON says `found: false` for `unknown_code_entry()`.
std::string render_text(const CatalogEntry& entry);
std::string render_json(const CatalogEntry& entry);

}  // namespace incan
