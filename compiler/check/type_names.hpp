#pragma once

#include "compiler/check/context.hpp"

// From a written type to a checked one.
namespace incan::check {

/// What the place where a type is written allows beyond ordinary types.
struct TypeSite {
  /// Gives the type that stands for a trait. Without it a trait is refused.
  std::function<TypeId(TypeId trait, Span span)> on_trait;
  /// Gives a type to be inferred, for `_`.
  std::function<TypeId()> infer;
  bool allows_constraints = false;
};

TypeId resolve_type(Context& context, const TypeScope& scope, ast::TypeId written, const TypeSite& site = {});
/// A trait in a bound or a `with` list; the error type if it is none. A generic trait written without arguments takes
/// `implied`.
TypeId resolve_trait(Context& context, const TypeScope& scope, ast::TypeId written,
                     const std::vector<TypeId>& implied = {});
/// A type that is spelled as an expression, as in `isinstance(x, list[int])` or `Box[int].make()`. No id, and no
/// report, if the expression names no type. Missing type arguments come from `site.infer`.
TypeId type_from_expression(Context& context, const TypeScope& scope, ast::ExprId expression, const TypeSite& site);
/// The type that a path names, with missing type arguments from `site.infer`; likewise silent.
TypeId type_from_path(Context& context, const TypeScope& scope, const ast::Path& path, const TypeSite& site);

/// Whether a `mut` parameter of this type is the caller's place rather than a copy.
constexpr bool is_markable(TypeId type) { return type != sem::kInt && type != sem::kFloat && type != sem::kBool; }
/// Whether the type is the standard library's declaration of that name.
bool is_standard_type(const sem::Program& program, TypeId type, std::string_view name);

}  // namespace incan::check
