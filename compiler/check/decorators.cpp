#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/calls.hpp"
#include "compiler/check/closures.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/targets.hpp"

namespace incan::check {
namespace {

ExprId apply_decorators(BodyContext& cx, FunctionId function, const std::vector<const ast::Decorator*>& decorators) {
  ExprId value = target_as_value(cx, function_target(cx, {function}), {}, cx.program.functions[function].span);
  for (auto decorator = decorators.rbegin(); decorator != decorators.rend(); ++decorator) {
    const ast::ExprId written = (*decorator)->expression;
    const Span span = cx.syntax[written].span;
    const std::vector<Target> targets =
        cx.syntax[written].kind == ast::ExprKind::Call ? std::vector<Target>() : named_targets(cx, written);
    value = targets.empty() ? call_value(cx, check_expression(cx, written), {{value}}, {}, span)
                            : apply_overloads(cx, targets, {{value}}, {}, span);
    if (cx.type_of(value) != sem::kError && cx.kind_of(cx.type_of(value)) != TypeKind::Function) {
      return cx.refuse(span, fmt::format("a decorator must give a function, not `{}`", cx.display(cx.type_of(value))));
    }
  }
  return coerce(cx, value, cx.result);
}

/// Gives the forwarding function the signature that the decorators left.
void settle_forwarder(Context& context, FunctionId id, GlobalId global) {
  sem::Program& program = context.program;
  sem::Function& method = program.functions[id];
  const sem::Type& type = program.types[global_type(context, global)];
  if (type.kind != TypeKind::Function) {
    return;
  }
  if (method.owner && (type.marked.empty() || type.arguments[0] != method.parameters[0].type)) {
    context.diagnostics.report(Code::MethodDecoratorChain, method.span,
                               "a decorated method must still take its owner first");
    return;
  }
  method.parameters.resize(type.marked.size());
  for (size_t i = 0; i < type.marked.size(); ++i) {
    sem::Parameter& parameter = method.parameters[i];
    parameter.default_value = parameter.type == type.arguments[i] ? parameter.default_value : sem::Callee();
    parameter.type = type.arguments[i];
    parameter.is_mut = parameter.marked = type.marked[i];
  }
  method.result = type.arguments.back();
  context.recipes[id].build = [global](BodyContext& cx) {
    const Span span = cx.program.functions[cx.function].span;
    Exprs operands{read_global(cx, global, span)};
    std::ranges::transform(cx.tree.body.parameters, std::back_inserter(operands),
                           [&](LocalId local) { return cx.tree.read(local, span); });
    return cx.tree.implicit(cx.tree.add(ExprKind::CallValue, cx.result, span, std::move(operands)));
  };
}

}  // namespace

std::vector<const ast::Decorator*> user_decorators(Context& context, ModuleId module, const ast::Function& syntax) {
  std::vector<const ast::Decorator*> found;
  const ast::Module& tree = context.syntax(module);
  for (const ast::Decorator& decorator : syntax.decorators) {
    const std::string name = decorator_name(tree, decorator);
    const Span span = tree[decorator.expression].span;
    if (name == "staticmethod" || name == "classmethod" || (name == "builtin" && context.is_standard(module))) {
      continue;
    }
    const bool is_declared = context.scopes[module].names.contains(name);
    if (!is_declared && name == "provider_operation") {
      continue;
    }
    if (!is_declared && (name.starts_with("rust.") || name.starts_with("c.") || name == "validate")) {
      context.diagnostics.report(Code::Unsupported, span,
                                 fmt::format("`@{}` is not supported by this toolchain", name));
    } else if (!is_declared && (name == "derive" || name == "requires" || name == "property")) {
      context.error(span, fmt::format("`@{}` cannot decorate a function", name))
          .hint(name == "property" ? "write `property name -> T:`" : "");
    } else {
      found.push_back(&decorator);
    }
  }
  return found;
}

GlobalId decorate(Context& context, FunctionId id, std::vector<const ast::Decorator*> decorators) {
  sem::Function& function = context.program.functions[id];
  function.is_decorated = true;
  Recipe recipe{{function.module}, [id, decorators = std::move(decorators)](BodyContext& cx) {
                  return apply_decorators(cx, id, decorators);
                }};
  recipe.infers_result = true;
  const FunctionId initializer = context.add_function(
      {function.name, sem::FunctionKind::Generated, function.module, {}, function.span}, std::move(recipe));
  const GlobalId global = context.program.globals.add(
      {sem::GlobalKind::Decorated, function.name, function.module, function.span, sem::kError, initializer});
  context.undecorated[global] = id;
  return global;
}

FunctionId decorated_forwarder(Context& context, ModuleId module, GlobalId global) {
  const auto original = context.undecorated.find(global);
  if (original == context.undecorated.end() ||
      context.program.types.kind(global_type(context, global)) != TypeKind::Function) {
    return {};
  }
  const sem::Function& function = context.program.functions[original->second];
  const FunctionId forwarder = context.add_function({.name = function.name,
                                                     .kind = sem::FunctionKind::Generated,
                                                     .module = module,
                                                     .span = function.span,
                                                     .parameters = function.parameters},
                                                    {{module}});
  settle_forwarder(context, forwarder, global);
  return forwarder;
}

FunctionId decorate_method(Context& context, FunctionId id, std::vector<const ast::Decorator*> decorators) {
  const sem::Function& method = context.program.functions[id];
  if (method.kind != sem::FunctionKind::Method || !method.type_params.empty()) {
    context.diagnostics.report(Code::MethodDecoratorChain, method.span,
                               "only an instance method that is not generic can be decorated");
    return id;
  }
  const GlobalId global = decorate(context, id, std::move(decorators));
  const FunctionId forwarder = context.add_function({.name = method.name,
                                                     .kind = method.kind,
                                                     .module = method.module,
                                                     .owner = method.owner,
                                                     .span = method.span,
                                                     .is_decorated = true,
                                                     .parameters = method.parameters,
                                                     .result = method.result},
                                                    {context.recipes[id].scope});
  context.after_declarations.emplace_back(
      [&context, forwarder, global] { settle_forwarder(context, forwarder, global); });
  return forwarder;
}

}  // namespace incan::check
