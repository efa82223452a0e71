#pragma once

#include <optional>

#include "compiler/ir/literal.hpp"
#include "compiler/ir/op.hpp"
#include "incnsem/number_rules.hpp"

namespace incan::ir {

/// With neither a value nor a fault, the operation is left to run time.
struct Folded {
  std::optional<Literal> value;
  incnsem::NumberFault fault = incnsem::NumberFault::None;
};

/// An operation from Add to Cast, on operands of which the first is a `kind`. A unary one ignores `b`.
Folded fold(Op op, incnsem::TypeKind kind, incnsem::TypeKind result, const Literal& a, const Literal& b);

}  // namespace incan::ir
