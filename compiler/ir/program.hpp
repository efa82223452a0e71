#pragma once

#include "compiler/ir/body.hpp"

namespace incan::ir {

using FunctionId = Id<struct FunctionTag>;

struct Function {
  /// Module path, owner, name and type arguments: `main::Stack[int]::push`. Unique in a program.
  std::string identity;
  Body body;
};

struct Static {
  std::string identity;
  TypeId type;
  FunctionId initializer;  ///< Takes nothing and returns the first value.
  bool constant = false;   ///< Never written afterwards.
};

/// What a host may call.
struct Entry {
  FunctionId main;
  /// `(result) -> str`: the Display text of `main`'s result, or its Debug text where it has no Display.
  FunctionId describe;
  /// When `main` returns a `Result`, `(result) -> str`: the Debug text of its `Err`, and empty for `Ok`.
  FunctionId describe_error;
  std::string result_type;  ///< As source spells it.
};

/// A whole monomorphic program. The `index` of a call or closure is a FunctionId.
struct Program {
  incnsem::TypeTable types;
  Arena<FunctionId, Function> functions;
  Arena<StaticId, Static> statics;
  std::vector<StaticId> initialization;  ///< The order in which statics get their first values.
  Entry entry;
};

}  // namespace incan::ir
