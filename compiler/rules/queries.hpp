#pragma once

#include <algorithm>
#include <initializer_list>

#include "compiler/checked/program.hpp"

// Small questions about the program that several rules ask.
namespace incan::rules {

inline bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Item>
bool is_standard(const sem::Program& program, const Item& function_or_decl) {
  return program.modules[function_or_decl.module].standard;
}

inline bool has_error(const sem::Program& program, sem::TypeId type) {
  return program.types.mentions(type, sem::TypeKind::Error);
}

/// Whether the function belongs to the standard module `core.<module>`.
bool is_from_core(const sem::Program& program, const sem::Function& function, std::string_view module);

/// The inputs of an interactive session count as one module.
bool is_same_module(const sem::Program& program, sem::ModuleId a, sem::ModuleId b);

bool is_trait_method(const sem::Program& program, const sem::Function& function);

/// What a call runs; nothing where that depends on a type parameter or a builtin type.
std::optional<sem::Callee> known_target(sem::Program& program, const sem::Callee& callee);

/// The declared type as its own methods see it.
sem::TypeId self_type(sem::Program& program, sem::DeclId decl);

/// "model", "class", "enum", "newtype" or "trait".
std::string_view keyword_of(const sem::Decl& decl);

/// The first of the declaration's own or inherited methods that has the name.
const sem::Function* own_method(const sem::Program& program, const sem::Decl& decl, std::string_view name);

/// "`a`", "`a` and `b`", "`a`, `b` and `c`".
std::string quoted_list(const std::vector<std::string>& items);

}  // namespace incan::rules
