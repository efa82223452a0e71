#pragma once

#include "compiler/check/body_context.hpp"

// Checks arguments against a target, inferring its type arguments.
namespace incan::check {

ExprId apply(BodyContext& cx, const Target& target, const Arguments& arguments, TypeId expected, Span span);
/// Chooses by the arguments, and then by the expected result.
ExprId apply_overloads(BodyContext& cx, const std::vector<Target>& targets, const Arguments& arguments, TypeId expected,
                       Span span);
/// Calls a function of the standard library on checked operands.
ExprId call_standard(BodyContext& cx, std::string_view module, std::string_view name, const Exprs& operands, Span span,
                     std::vector<TypeId> type_arguments = {});
/// Calls one of the operations that the monomorphiser writes for each type.
ExprId call_operation(BodyContext& cx, std::string_view name, std::vector<TypeId> type_arguments, const Exprs& operands,
                      Span span);
bool is_standard_call(BodyContext& cx, ExprId value, std::string_view module_path, std::string_view name);

}  // namespace incan::check
