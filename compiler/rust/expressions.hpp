#pragma once

#include <string>
#include <string_view>

#include "compiler/rust/operands.hpp"

namespace incan::rust {

/// What one body is translated with.
struct BodyContext {
  const ir::Program& program;
  const ir::Body& body;
  Types& types;
  Operands operands{program, body, types};

  /// The expression that gives the call depth.
  std::string_view depth() const { return body.kind == ir::BodyKind::Function ? "depth" : "frame.depth()"; }
  TypeId type_of(const ir::Operand& operand) const;
};

/// The Rust expression for a statement that computes a value. Throws Untranslatable.
std::string expression_of(BodyContext& context, const ir::Statement& statement);

}  // namespace incan::rust
