#pragma once

#include "compiler/check/body_context.hpp"

// What names and dotted paths mean inside a body.
namespace incan::check {

/// What an expression names when it is not a computed value: a module's item, a type, or neither.
struct Meaning {
  Symbol symbol;
  TypeId type;
};

Meaning meaning_of(BodyContext& cx, ast::ExprId expression);
/// The name of the builtin that the expression would mean; empty if a declaration or a local hides it.
std::string_view builtin_name(BodyContext& cx, ast::ExprId expression);
/// A type written in a body. `_` is inferred, and so is the adopter that a trait stands for.
TypeId annotation_type(BodyContext& cx, ast::TypeId written);
/// A declared type with a variable for each of its arguments.
TypeId instantiate(BodyContext& cx, DeclId decl);
LocalId declare_local(BodyContext& cx, ast::Name name, TypeId type, sem::LocalKind kind, bool is_mut = false);
ExprId read_global(BodyContext& cx, GlobalId global, Span span);
/// A name or a member, as a value.
ExprId check_path(BodyContext& cx, ast::ExprId expression, TypeId expected);

}  // namespace incan::check
