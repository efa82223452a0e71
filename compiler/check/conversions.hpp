#pragma once

#include "compiler/check/body_context.hpp"

// The implicit conversions.
namespace incan::check {

/// The kind of destination, where that matters.
enum class Site : uint8_t {
  Plain,
  Initializer,  ///< Also an argument or a constructor's field: takes a newtype's underlying value.
  Builtin,      ///< Also takes a frozen value for an ordinary one, and a callable object for a function.
};

bool widens(TypeId from, TypeId to);
bool is_none_literal(BodyContext& cx, ExprId value);
/// No id, no report and nothing inferred if there is no conversion.
ExprId try_coerce(BodyContext& cx, ExprId value, TypeId to, Site site = Site::Plain);
ExprId coerce(BodyContext& cx, ExprId value, TypeId to, Site site = Site::Plain);
ExprId check_as(BodyContext& cx, ast::ExprId written, TypeId type, Site site = Site::Plain);
/// A value of its own, which no longer stands for the place that it was read from.
ExprId copy_of(BodyContext& cx, ExprId value, TypeId type);
/// A type to which all the values convert, if there is one; otherwise the first one's. Never if all of them jump away.
TypeId common_type(BodyContext& cx, const Exprs& values);
/// Converts the values to `expected` if they all can be, or else to their common type, which it gives.
TypeId join(BodyContext& cx, Exprs& values, TypeId expected);
/// What `expected` asks of a literal of that kind, looking into options and unions. No id if nothing, or several.
TypeId expected_of_kind(BodyContext& cx, TypeId expected, TypeKind kind);
/// The members of a union, the same for an `Option`'s payload and then unit, or else the type itself.
std::vector<TypeId> members_of(const sem::Types& types, TypeId type);

}  // namespace incan::check
