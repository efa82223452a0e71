#pragma once

#include "compiler/checked/program.hpp"

// The standard library's types that are more than plain values.
namespace incan::sem {

/// Whether the type is the declaration `name` of the standard module at `path`, such as `std::core::shared`.
bool is_standard_type(const Program& program, TypeId type, std::string_view path, std::string_view name);

/// Whether the type is `Shared[T]`, which is a cell at run time.
inline bool is_cell(const Program& program, TypeId type) {
  return is_standard_type(program, type, "std::core::shared", "Shared");
}

}  // namespace incan::sem
