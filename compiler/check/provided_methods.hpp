#pragma once

#include "compiler/check/body_context.hpp"

// The methods that a type has without declaring them. Each function gives no id for any other name.
namespace incan::check {

struct MethodCall;

/// Methods of strings, collections, options, results, numbers and iterators.
ExprId builtin_method(BodyContext& cx, ExprId receiver, const MethodCall& call);
/// Methods that come with a derive or with the kind of declaration.
ExprId derived_method(BodyContext& cx, ExprId receiver, const MethodCall& call);
ExprId derived_static_method(BodyContext& cx, TypeId type, const MethodCall& call);
std::vector<std::string_view> builtin_method_names(BodyContext& cx, TypeId type);

}  // namespace incan::check
