#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// No id if there is no builtin function of that name.
ExprId check_builtin_call(BodyContext& cx, std::string_view name, const ast::Expr& call, TypeId expected);
/// A variant of `Option` or `Result`.
struct BuiltinVariant {
  std::string_view name;
  TypeKind kind;
  uint32_t index;
  std::optional<size_t> payload;  ///< The position of the type argument that it holds.
  std::string_view other;         ///< The name of the type's other variant.

  size_t arity() const { return kind == TypeKind::Option ? 1 : 2; }
};

/// Null unless the name is `Some`, `None`, `Ok` or `Err`.
const BuiltinVariant* find_builtin_variant(std::string_view name);
/// The constructor `Some`, `Ok` or `Err`.
std::optional<Target> builtin_variant(BodyContext& cx, std::string_view name);
std::vector<std::string_view> builtin_function_names();
ExprId display_text(BodyContext& cx, ExprId value);

}  // namespace incan::check
