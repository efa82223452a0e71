#pragma once

#include <variant>

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/generic.hpp"
#include "compiler/mono/ground_types.hpp"

namespace incan::mono {

/// One statement over the call's own operands.
struct Primitive {
  ir::Op op = ir::Op::Use;
  uint32_t index = 0;
};

/// A result that follows from the types alone.
struct Known {
  ir::Literal value;
};

class Writer;
/// A function of its own, whose statements this writes.
using Generated = std::function<void(Writer&)>;

struct Unsupported {
  Code code = Code::Type;
  std::string message;
  std::string hint;
};

/// What a call comes to once its type arguments are known. A callee has the same signature at run time.
using Plan = std::variant<sem::Callee, Primitive, Known, Generated, Unsupported>;

/// Resolves trait methods and `@builtin` functions. A callee in the result has a body.
Plan plan_call(sem::Library& library, GroundTypes& types, const sem::Callee& callee);

/// A body with the callee's signature: what `generate` writes or, without it, a call of the callee itself.
ir::GenericFunction write_function(sem::Library& library, GroundTypes& types, const sem::Callee& callee,
                                   const Generated* generate);

}  // namespace incan::mono
