#pragma once

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/source/source_map.hpp"
#include "compiler/syntax/ast.hpp"

namespace incan::syntax {

struct ParsedFile {
  ast::Module module;
  /// If so, lines are missing from the tree, and nodes may lack a name or a child: it is not fit to be checked.
  bool has_syntax_errors = false;
};

/// Reports every independent error, and refers to the text in `sources`, which must outlive the tree.
ParsedFile parse(const SourceMap& sources, FileId file, Diagnostics& diagnostics);

}  // namespace incan::syntax
