#pragma once

#include "compiler/check/body_context.hpp"

// Fields, properties, indexing and slicing.
namespace incan::check {

bool can_see(const BodyContext& cx, DeclId decl, size_t field);
/// The position of a field, by its name or alias. Reports a private one.
std::optional<uint32_t> find_field(BodyContext& cx, TypeId nominal, ast::Name name);
/// No id if the value has no such field or property.
ExprId try_member(BodyContext& cx, ExprId owner, ast::Name name, Span span);
/// Reports that a type lacks a `what`, with the likeliest remedy.
ExprId refuse_member(BodyContext& cx, TypeId type, ast::Name name, std::string_view what);
ExprId check_index(BodyContext& cx, ExprId owner, ast::ExprId index, Span span);
ExprId check_slice(BodyContext& cx, const ast::Expr& slice);

}  // namespace incan::check
