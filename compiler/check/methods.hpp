#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

struct MethodCall {
  ast::Name name;
  Arguments arguments;  ///< Without the receiver.
  TypeId expected;
  Span span;
  std::vector<TypeId> type_arguments;
};

/// The declared methods of one kind, without those that only stand for a derive.
std::vector<sem::Callee> declared_methods(BodyContext& cx, TypeId type, std::string_view name,
                                          sem::FunctionKind kind = sem::FunctionKind::Method);
/// Calls the method that a piece of syntax stands for. No id if the receiver's type has none.
ExprId call_hook(BodyContext& cx, ExprId receiver, std::string_view name, Arguments arguments, Span span,
                 TypeId expected = {});
ExprId call_method(BodyContext& cx, ExprId receiver, const MethodCall& call);
/// A call on a type that no declared static method answers.
ExprId call_on_type(BodyContext& cx, TypeId type, const MethodCall& call);

}  // namespace incan::check
