#pragma once

#include "compiler/ir/body.hpp"

namespace incan::ir {

using FunctionId = Id<struct FunctionTag>;

struct Function {
  /// Module path, owner, name and type arguments: `main::Stack[int]::push`. Unique in a program.
  std::string identity;
  Body body;
  /// Lies in a package. The body has parameters, Owned or Lent, and a result, but no statements.
  bool imported = false;
};

struct Static {
  std::string identity;
  TypeId type;
  FunctionId initializer;  ///< Takes nothing and returns the first value.
  bool constant = false;   ///< Never written afterwards.
  bool imported = false;   ///< Lies in a package, and has no `initializer` here.
  bool exported = false;   ///< Other packages may use it, so it stays even if nothing here does.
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

/// A function that other packages import by its identity. Its parameters stay Owned or Lent.
struct Export {
  Entry entry;                          ///< `main` is the function. The rest is set only if there are `names`.
  std::vector<std::string> names;       ///< By which a host may call it: `area`, `circle.area`.
  std::vector<std::string> parameters;  ///< Their names.
};

/// A whole monomorphic program. The `index` of a call or closure is a FunctionId.
struct Program {
  incnsem::TypeTable types;
  Arena<FunctionId, Function> functions;
  Arena<StaticId, Static> statics;
  std::vector<StaticId> initialization;  ///< The order in which statics get their first values.
  Entry entry;
  std::vector<Export> exports;
};

}  // namespace incan::ir
