#include "compiler/check/methods.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arguments.hpp"
#include "compiler/check/calls.hpp"
#include "compiler/check/members.hpp"
#include "compiler/check/provided_methods.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"

namespace incan::check {
namespace {

ExprId call_declared(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  std::vector<Target> targets;
  for (sem::Callee& callee : declared_methods(cx, cx.type_of(receiver), call.name.text)) {
    targets.push_back(function_target(cx, std::move(callee), call.type_arguments, call.name.span));
  }
  Arguments arguments = call.arguments;
  arguments.insert(arguments.begin(), {receiver});
  return targets.empty() ? ExprId() : apply_overloads(cx, targets, arguments, call.expected, call.span);
}

ExprId refuse_call(BodyContext& cx, const MethodCall& call, std::string message, std::string hint) {
  cx.refuse(call.name.span, std::move(message), std::move(hint));
  return abandon(cx, call.arguments, call.span);
}

/// `Trait.method(...)`, where the expected type or the first argument tells whose method is meant.
ExprId call_on_trait(BodyContext& cx, TypeId trait, const MethodCall& call) {
  std::vector<Target> targets;
  const TypeId self = cx.inference.fresh();
  for (const FunctionId method : cx.program.decl_of(trait).methods) {
    if (cx.program.functions[method].name == call.name.text) {
      sem::Callee callee{method, cx.types[trait].arguments};
      callee.type_arguments.insert(callee.type_arguments.begin(), self);
      targets.push_back(function_target(cx, std::move(callee), call.type_arguments, call.name.span));
    }
  }
  if (targets.empty()) {
    return {};
  }
  cx.obligations.push_back({self, trait, call.span});
  return apply_overloads(cx, targets, call.arguments, call.expected, call.span);
}

}  // namespace

std::vector<sem::Callee> declared_methods(BodyContext& cx, TypeId type, std::string_view name, sem::FunctionKind kind) {
  type = cx.resolve(type);
  if (cx.is_declared_as(type, sem::DeclKind::Trait)) {
    return {};
  }
  std::vector<sem::Callee> methods = sem::methods_named(cx.program, type, name);
  std::erase_if(methods, [&](const sem::Callee& callee) {
    const sem::Function& method = cx.program.functions[callee.function];
    const std::optional<sem::Derive> capability = cx.program.decls[method.owner].capability;
    // The JSON operations know nothing of an adopter's own `to_json` and `from_json`.
    const bool stands_for_derive =
        capability && !rules::is_json(*capability) && (method.is_abstract || cx.types.kind(type) != TypeKind::Nominal);
    return method.kind != kind || stands_for_derive;
  });
  return methods;
}

ExprId call_hook(BodyContext& cx, ExprId receiver, std::string_view name, Arguments arguments, Span span,
                 TypeId expected) {
  return call_declared(cx, receiver, {{name, span}, std::move(arguments), expected, span});
}

ExprId call_method(BodyContext& cx, ExprId receiver, const MethodCall& call) {
  const TypeId type = cx.type_of(receiver);
  const std::string_view name = call.name.text;
  if (const ExprId declared = call_declared(cx, receiver, call)) {
    return declared;
  }
  if (!declared_methods(cx, type, name, sem::FunctionKind::Property).empty()) {
    return refuse_call(cx, call, fmt::format("`{}` is a property, so it is not called", name),
                       "remove the parentheses");
  }
  if (const ExprId provided = builtin_method(cx, receiver, call)) {
    return provided;
  }
  if (const ExprId field = type == sem::kError
                               ? ExprId()
                               : try_member(cx, receiver, call.name, cx.tree[receiver].span.to(call.name.span))) {
    return call_value(cx, field, call.arguments, call.expected, call.span);
  }
  if (const ExprId derived = derived_method(cx, receiver, call)) {
    return derived;
  }
  if (!declared_methods(cx, type, name, sem::FunctionKind::Static).empty()) {
    return refuse_call(cx, call, fmt::format("`{}` is a static method", name),
                       fmt::format("call it on the type: `{}.{}(...)`", cx.display(type), name));
  }
  refuse_member(cx, type, call.name, "method");
  return abandon(cx, call.arguments, call.span);
}

ExprId call_on_type(BodyContext& cx, TypeId type, const MethodCall& call) {
  const bool is_trait = cx.is_declared_as(type, sem::DeclKind::Trait);
  if (const ExprId provided = is_trait ? call_on_trait(cx, type, call) : derived_static_method(cx, type, call)) {
    return provided;
  }
  if (!declared_methods(cx, type, call.name.text).empty()) {
    return refuse_call(cx, call, fmt::format("`{}` is a method of a value, not of the type", call.name.text),
                       fmt::format("write `value.{}(...)`", call.name.text));
  }
  refuse_member(cx, type, call.name, "variant or static method");
  return abandon(cx, call.arguments, call.span);
}

}  // namespace incan::check
