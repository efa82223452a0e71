#pragma once

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/source/source_map.hpp"
#include "compiler/syntax/ast.hpp"

namespace incan::syntax {

struct ParsedFile {
  ast::Module module;
  /// If so, each declaration with an error in it is missing from the tree. The others are whole.
  bool has_syntax_errors = false;
  ast::Block statements;  ///< Those at the top level, where they are allowed.
};

enum class TopLevelStatements : bool { Refused, Allowed };

/// Reports every independent error, and refers to the text in `sources`, which must outlive the tree.
ParsedFile parse(const SourceMap& sources, FileId file, Diagnostics& diagnostics,
                 TopLevelStatements statements = TopLevelStatements::Refused);

}  // namespace incan::syntax
