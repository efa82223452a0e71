#pragma once

#include "compiler/checked/body.hpp"
#include "compiler/ir/body.hpp"

namespace incan::ir {

/// A body that lowering split off the same declaration: a closure, or the call in `assert … raises`.
struct NestedBody {
  uint32_t index = 0;
};

/// One declaration, lowered but not yet instantiated. Types are the checker's and may mention the declaration's type
/// parameters; a StaticId is a `sem::GlobalId`; the `index` of a call or closure selects one of `callees`.
struct GenericFunction {
  std::vector<Body> bodies;  ///< The declaration's own, then the nested ones.
  std::vector<std::variant<sem::Callee, NestedBody>> callees;
};

}  // namespace incan::ir
