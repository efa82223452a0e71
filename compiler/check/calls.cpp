#include "compiler/check/calls.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/arguments.hpp"
#include "compiler/check/builtins.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/rules/capabilities.hpp"

namespace incan::check {
namespace {

using Kind = Symbol::Kind;

bool is_constructible(BodyContext& cx, TypeId type) {
  return cx.has_fields(type) || cx.is_declared_as(type, sem::DeclKind::Newtype);
}

void fix_type_arguments(BodyContext& cx, TypeId type, const std::vector<TypeId>& written, Span span) {
  if (!written.empty() && (written.size() != cx.types[type].arguments.size() ||
                           !cx.inference.unify(type, cx.types.with_arguments(type, written)))) {
    cx.refuse(span, fmt::format("these type arguments do not fit `{}`", cx.display(type)));
    cx.inference.unify(type, sem::kError);
  }
}

std::vector<Target> method_targets(BodyContext& cx, TypeId type, std::string_view name,
                                   const std::vector<TypeId>& type_arguments, Span span) {
  std::vector<Target> targets;
  for (sem::Callee& callee : declared_methods(cx, type, name, sem::FunctionKind::Static)) {
    targets.push_back(function_target(cx, std::move(callee), type_arguments, span));
  }
  return targets;
}

std::vector<Target> constructor_targets(BodyContext& cx, TypeId type, Span span) {
  const sem::Function& current = cx.program.functions[cx.function];
  const DeclId decl(cx.types[type].index);
  if (std::vector<Target> hooks = method_targets(cx, type, "__incan_new", {}, span);
      !hooks.empty() && current.owner != decl) {
    return hooks;
  }
  if (rules::derives(cx.program, cx.program.decls[decl], sem::Derive::Validate)) {
    cx.refuse(span, fmt::format("`{}` derives `Validate`, so it cannot be built directly", cx.display(type)),
              fmt::format("call `{}.new(...)`", cx.program.decls[decl].name));
  }
  cx.tree.body.annotations.emplace_back(type, span);
  return {constructor_target(cx, type)};
}

/// The names and defaults of the function behind a value, where the call relies on them.
std::optional<Target> known_target(BodyContext& cx, ExprId callee, const Arguments& arguments) {
  const sem::Expr& expr = cx.tree[callee];
  const Target plain = value_target(cx, callee);
  if (arguments.size() == plain.formals.size() && std::ranges::all_of(arguments, [](const Argument& argument) {
        return argument.name.text.empty() && argument.spread != ast::Spread::Keyword;
      })) {
    return std::nullopt;
  }
  if (const auto known = cx.known_targets.find(LocalId(expr.index));
      expr.kind == ExprKind::Local && known != cx.known_targets.end()) {
    return known->second;
  }
  if (const auto original = cx.context.undecorated.find(GlobalId(expr.index));
      expr.kind == ExprKind::Global && original != cx.context.undecorated.end()) {
    Target target = function_target(cx, {original->second});
    if (std::ranges::equal(target.formals, plain.formals, {}, &Formal::type, &Formal::type)) {
      target.form = Target::Form::Value;
      target.value = callee;
      target.result = plain.result;
      return target;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Target> named_targets(BodyContext& cx, ast::ExprId callee, const std::vector<TypeId>& type_arguments) {
  const ast::Expr& written = cx.syntax[callee];
  if (std::optional<Target> variant = builtin_variant(cx, builtin_name(cx, callee))) {
    fix_type_arguments(cx, variant->result, type_arguments, written.span);
    return {*variant};
  }
  const Meaning meaning = meaning_of(cx, callee);
  std::vector<Target> targets;
  for (const FunctionId function : meaning.symbol.functions) {
    const Trial trial(cx);
    function_target(cx, {function}, type_arguments, written.span);
    if (trial.succeeded()) {
      targets.push_back(function_target(cx, {function}, type_arguments, written.span));
    }
  }
  if (meaning.symbol.kind == Kind::Functions && targets.empty()) {
    return {function_target(cx, {meaning.symbol.functions[0]}, type_arguments, written.span)};
  }
  if (meaning.symbol.kind == Kind::Variant) {
    fix_type_arguments(cx, meaning.type, type_arguments, written.span);
    return {variant_target(cx, meaning.type, meaning.symbol.variant)};
  }
  if (is_constructible(cx, meaning.type)) {
    fix_type_arguments(cx, meaning.type, type_arguments, written.span);
    return constructor_targets(cx, meaning.type, written.span);
  }
  if (written.kind == ast::ExprKind::Member && meaning.symbol.kind == Kind::Missing) {
    if (const Meaning owner = meaning_of(cx, written.operands[0]); owner.type && owner.symbol.kind == Kind::Missing) {
      return method_targets(cx, owner.type, written.name.text, type_arguments, written.span);
    }
  }
  return targets;
}

ExprId call_value(BodyContext& cx, ExprId callee, const Arguments& arguments, TypeId expected, Span span) {
  if (cx.kind_of(cx.tree[callee].type) == TypeKind::Variable) {
    const std::vector<TypeId> parameters = cx.inference.fresh_types(arguments.size());
    cx.inference.unify(cx.tree[callee].type, cx.types.function(parameters, cx.inference.fresh()));
  }
  const TypeId type = cx.type_of(callee);
  if (cx.types.kind(type) == TypeKind::Function) {
    return apply(cx, known_target(cx, callee, arguments).value_or(value_target(cx, callee)), arguments, expected, span);
  }
  if (const ExprId call = call_hook(cx, callee, "__call__", arguments, span, expected)) {
    return call;
  }
  if (type != sem::kError) {
    cx.refuse(cx.tree[callee].span, fmt::format("a value of type `{}` cannot be called", cx.display(type)));
  }
  return abandon(cx, arguments, span);
}

ExprId check_call(BodyContext& cx, const ast::Expr& call, TypeId expected) {
  const ast::ExprId callee = call.operands[0];
  const ast::Expr& written = cx.syntax[callee];
  if (const ExprId builtin = check_builtin_call(cx, builtin_name(cx, callee), call, expected)) {
    return builtin;
  }
  MethodCall method{written.name, arguments_of(call), expected, call.span};
  const Meaning meaning = meaning_of(cx, callee);
  const bool is_method = written.kind == ast::ExprKind::Member && meaning.symbol.kind == Kind::Missing && !meaning.type;
  const bool is_named = meaning.type || meaning.symbol.kind == Kind::Functions || !builtin_name(cx, callee).empty();
  if (!call.types.empty() && !is_method && !is_named && meaning.symbol.kind != Kind::Error) {
    cx.refuse(written.span, "a function value takes no type arguments",
              "to call an element of a list, bind it to a name first");
    return abandon(cx, method.arguments, call.span);
  }
  std::ranges::transform(call.types, std::back_inserter(method.type_arguments),
                         [&](ast::TypeId type) { return annotation_type(cx, type); });
  if (const std::vector<Target> targets = named_targets(cx, callee, method.type_arguments); !targets.empty()) {
    return apply_overloads(cx, targets, method.arguments, expected, call.span);
  }
  if (is_method) {
    const Meaning owner = meaning_of(cx, written.operands[0]);
    return owner.type && owner.symbol.kind == Kind::Missing
               ? call_on_type(cx, owner.type, method)
               : call_method(cx, check_expression(cx, written.operands[0]), method);
  }
  if (meaning.type && meaning.type != sem::kError) {
    const bool is_enum = cx.is_declared_as(meaning.type, sem::DeclKind::Enum);
    cx.refuse(written.span, fmt::format("the type `{}` has no constructor", cx.display(meaning.type)),
              is_enum                        ? "name one of its variants"
              : sem::is_number(meaning.type) ? "annotate a literal with the type, or use `try_resize()`"
                                             : "");
    return abandon(cx, method.arguments, call.span);
  }
  return call_value(cx, check_expression(cx, callee), method.arguments, expected, call.span);
}

}  // namespace incan::check
