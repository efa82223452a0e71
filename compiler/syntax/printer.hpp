#pragma once

#include <string>

#include "compiler/syntax/ast.hpp"

namespace incan::syntax {

/// One S-expression a line for each declaration, grouped by kind: `(def f (n: int) -> int {(return (+ n 1))})`.
std::string print(const ast::Module& module);

}  // namespace incan::syntax
