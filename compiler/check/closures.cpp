#include "compiler/check/closures.hpp"

#include <algorithm>

#include "compiler/check/bounds.hpp"
#include "compiler/check/calls.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/targets.hpp"

namespace incan::check {
namespace {

ExprId make_closure(BodyContext& cx, TypeId type, std::vector<LocalId> parameters, ExprId body, Span span) {
  const ExprId closure = cx.tree.add(ExprKind::Closure, type, span, {body});
  cx.tree[closure].locals = std::move(parameters);
  return closure;
}

}  // namespace

ExprId check_closure(BodyContext& cx, const ast::Expr& closure, TypeId expected) {
  const bool is_abandoned = expected == sem::kError;
  expected = expected_of_kind(cx, expected, TypeKind::Function);
  sem::Type type{.kind = TypeKind::Function, .marked = std::vector<bool>(closure.names.size())};
  const bool has_shape = expected && cx.types[expected].marked.size() == closure.names.size();
  if (has_shape) {
    type = cx.types[expected];
  } else {
    std::generate_n(std::back_inserter(type.arguments), closure.names.size() + 1,
                    [&] { return is_abandoned || expected ? sem::kError : cx.inference.fresh(); });
  }
  if (expected && !has_shape) {
    cx.refuse(closure.span,
              fmt::format("expected a function of type `{}`, found a closure with {} parameter{}", cx.display(expected),
                          closure.names.size(), closure.names.size() == 1 ? "" : "s"));
  }
  const Locals::Scope scope(cx.locals);
  std::vector<LocalId> parameters;
  for (size_t i = 0; i < closure.names.size(); ++i) {
    parameters.push_back(
        declare_local(cx, closure.names[i], type.arguments[i], sem::LocalKind::Parameter, type.marked[i]));
    cx.tree[parameters.back()].marked = type.marked[i];
  }
  const TypeId outer_result = std::exchange(cx.result, type.arguments.back());
  const TypeId outer_yielded = std::exchange(cx.yielded, {});
  const bool was_in_generator_expression = std::exchange(cx.in_generator_expression, false);
  auto outer_loops = std::exchange(cx.loops, {});
  const ExprId body = check_as(cx, closure.operands[0], cx.result);
  cx.result = outer_result;
  cx.yielded = outer_yielded;
  cx.in_generator_expression = was_in_generator_expression;
  cx.loops = std::move(outer_loops);
  return has_shape || !expected ? make_closure(cx, cx.types.intern(type), std::move(parameters), body, closure.span)
                                : cx.tree.error(closure.span);
}

ExprId target_as_value(BodyContext& cx, const Target& target, TypeId expected, Span span) {
  const TypeId type = signature_of(cx, target);
  if (const TypeId wanted = expected_of_kind(cx, expected, TypeKind::Function)) {
    cx.inference.unify(type, wanted);
  }
  if (target.form == Target::Form::Function && cx.types[type].marked.size() == target.formals.size()) {
    return cx.tree.with_callee(ExprKind::FunctionRef, target.callee, type, span);
  }
  std::vector<LocalId> parameters;
  Exprs operands;
  for (const Formal& formal : target.formals) {
    if (formal.keyword_only && !formal.is_required()) {
      operands.push_back(default_of(cx, formal, span));
      continue;
    }
    parameters.push_back(cx.tree.body.locals.add(
        {formal.name, formal.type, span, sem::LocalKind::Parameter, formal.marked, formal.marked}));
    operands.push_back(cx.tree.read(parameters.back(), span));
  }
  return make_closure(cx, type, std::move(parameters), build_application(cx, target, std::move(operands), {}, span),
                      span);
}

ExprId callable_as_function(BodyContext& cx, ExprId object, TypeId type) {
  const size_t arity = cx.types[type].marked.size();
  const TypeId trait = standard_trait_of(cx, cx.type_of(object), fmt::format("Callable{}", arity));
  if (!trait || !cx.inference.unify(callable_signature(cx, trait), type)) {
    return {};
  }
  const Span span = cx.tree[object].span;
  Exprs setup;
  const ExprId held = cx.tree.hold(object, setup);
  std::vector<LocalId> parameters;
  Arguments arguments;
  for (size_t i = 0; i < arity; ++i) {
    parameters.push_back(cx.tree.body.locals.add({{}, cx.types.argument(type, i), span, sem::LocalKind::Parameter}));
    arguments.push_back({cx.tree.read(parameters.back(), span)});
  }
  const ExprId call = call_value(cx, held, arguments, cx.types[type].arguments.back(), span);
  return cx.tree.valued_block(std::move(setup),
                              cx.tree.implicit(make_closure(cx, type, std::move(parameters), call, span)));
}

std::vector<Target> partial_targets(BodyContext& cx, ast::ExprId callee, const std::vector<TypeId>& type_arguments) {
  const GlobalId global = meaning_of(cx, callee).symbol.global;
  if (const FunctionId forwarder = decorated_forwarder(cx.context, cx.scope.module, global)) {
    return {function_target(cx, {forwarder}, type_arguments, cx.syntax[callee].span)};
  }
  return named_targets(cx, callee, type_arguments);
}

std::optional<std::vector<uint32_t>> preset_positions(BodyContext& cx, const std::vector<Target>& targets,
                                                      const ast::Expr& call) {
  const auto refuse = [&](Span span, std::string message, std::string hint = {}) {
    cx.refuse(span, std::move(message), std::move(hint));
    return std::nullopt;
  };
  if (targets.size() != 1 || targets[0].form == Target::Form::Variant) {
    return refuse(call.span, "the target of a partial is one function, constructor or method");
  }
  const std::vector<Formal>& formals = targets[0].formals;
  if (std::ranges::any_of(formals, [](const Formal& formal) { return formal.kind != sem::ParameterKind::Single; })) {
    return refuse(call.span, "a function with `*args` or `**kwargs` cannot be the target of a partial");
  }
  if (call.items.empty()) {
    return refuse(call.span, "a partial needs at least one preset", "for another name alone, use an alias");
  }
  std::vector<uint32_t> positions;
  for (const ast::Item& item : call.items) {
    if (item.name.text.empty()) {
      return refuse(cx.syntax[item.value].span, "the presets of a partial are given by name");
    }
    const auto formal = std::ranges::find_if(
        formals, [&](const Formal& other) { return other.name == item.name.text || other.alias == item.name.text; });
    if (formal == formals.end() || formal->hidden) {
      return refuse(item.name.span, fmt::format("`{}` has no parameter named `{}` that can be given here",
                                                targets[0].name, item.name.text));
    }
    if (std::ranges::count(positions, formal - formals.begin()) != 0) {
      return refuse(item.name.span, fmt::format("the preset `{}` is given twice", item.name.text));
    }
    positions.push_back(formal - formals.begin());
  }
  return positions;
}

std::optional<Target> local_partial(BodyContext& cx, const ast::Expr& partial, Exprs& setup) {
  const ast::Expr& call = cx.syntax[partial.operands[0]];
  const ast::ExprId callee = call.operands[0];
  std::vector<TypeId> type_arguments;
  std::ranges::transform(call.types, std::back_inserter(type_arguments),
                         [&](ast::TypeId type) { return annotation_type(cx, type); });
  std::vector<Target> targets = partial_targets(cx, callee, type_arguments);
  if (targets.empty()) {
    const sem::Expr& value = cx.tree[check_expression(cx, callee)];
    if (value.type == sem::kError) {
      return std::nullopt;
    }
    if (const auto known = cx.known_targets.find(LocalId(value.index));
        value.kind == ExprKind::Local && known != cx.known_targets.end()) {
      targets = {known->second};
    }
  }
  const auto positions = preset_positions(cx, targets, call);
  if (!positions) {
    return std::nullopt;
  }
  for (Formal& formal : targets[0].formals) {
    formal.keyword_only = formal.keyword_only && !formal.is_required();
  }
  for (size_t i = 0; i < positions->size(); ++i) {
    Formal& formal = targets[0].formals[(*positions)[i]];
    formal.preset = cx.tree.hold(check_as(cx, call.items[i].value, formal.type, Site::Initializer), setup);
    formal.keyword_only = true;
    // A preset is held as a binding is, so the rules on what may be held apply.
    cx.tree[setup.back()].implicit = false;
  }
  return targets[0];
}

}  // namespace incan::check
