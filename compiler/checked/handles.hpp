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

inline constexpr std::string_view kTasksModule = "std::core::tasks";

/// Whether it is the type that a call of an async function gives.
inline bool is_future(const Program& program, TypeId type) {
  return is_standard_type(program, type, kTasksModule, "Future");
}

/// Whether the type adopts the trait of that name from `core/tasks.incn`.
bool has_task_trait(Program& program, TypeId type, std::string_view trait);

/// Whether a value of the type can have a cell inside it, so that a program could tell when it is released.
bool holds_cell(const Program& program, TypeId type);

/// Whether the node is a Call of an async function that has a marked parameter.
bool lends_to_task(const Program& program, const Body& body, const Expr& expr);

}  // namespace incan::sem
