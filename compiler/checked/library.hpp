#pragma once

#include "compiler/checked/program.hpp"

namespace incan::sem {

/// The standard library is checked only as far as it is used, and later stages can be the first to use a part of it.
class Library {
 public:
  virtual ~Library() = default;

  virtual Program& program() = 0;
  /// A function of a standard module, such as ("core.list", "append"). It must exist.
  virtual FunctionId function(std::string_view module, std::string_view name) = 0;
  /// A type or trait of a standard module. It must exist.
  virtual DeclId decl(std::string_view module, std::string_view name) = 0;
  /// The checked body, with its views marked. Null for an abstract or `@builtin` function.
  virtual Body* body(FunctionId function) = 0;
};

}  // namespace incan::sem
