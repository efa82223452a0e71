#include "compiler/check/tasks.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/bounds.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/statements.hpp"

namespace incan::check {
namespace {

/// The line of a deadlock's report. It has no folder in it, so that equal source gives equal bytecode anywhere.
ExprId describe_site(BodyContext& cx, Span span) {
  const SourceMap& sources = cx.context.loader.sources();
  const std::string_view path = sources[span.file].path;
  return cx.tree.text(fmt::format("at {}:{}, in {}", path.substr(path.rfind('/') + 1),
                                  sources.position(span.file, span.start).line, cx.program.functions[cx.function].name),
                      span);
}

TypeId awaited_type(BodyContext& cx, ExprId operand) {
  const TypeId type = cx.type_of(operand);
  const sem::Expr& expr = cx.tree[operand];
  if (expr.kind == ExprKind::Call) {
    const sem::Callee& callee = cx.tree.body.callees[expr.index];
    if (const TypeId written = cx.program.functions[callee.function].awaited) {
      return cx.program.callee_type(callee, written);
    }
  }
  if (const TypeId trait = standard_trait_of(cx, type, "Awaitable")) {
    return cx.types.argument(trait);
  }
  if (!cx.types.mentions(type, TypeKind::Error)) {
    cx.refuse(expr.span, fmt::format("a value of type `{}` cannot be awaited", cx.display(type)),
              cx.types.kind(type) == TypeKind::Function ? "call the function: `await work()`"
              : expr.kind == ExprKind::Call             ? "remove `await`, or declare the function `async def`"
                                                        : "await a call of an async function, or a task's handle");
  }
  return sem::kError;
}

/// As the arms of a `match` are joined, except that types with nothing in common make a union.
TypeId join_arms(BodyContext& cx, Exprs& values, TypeId expected) {
  bool agree = false;
  {
    const Trial trial(cx);
    Exprs tried = values;
    join(cx, tried, expected);
    agree = trial.succeeded();
  }
  std::vector<TypeId> members;
  for (const ExprId value : values) {
    if (cx.type_of(value) != sem::kNever) {
      members.push_back(cx.type_of(value));
    }
  }
  const bool are_known = std::ranges::all_of(members, [&](TypeId member) { return cx.is_known(member); });
  return join(cx, values, agree || expected || !are_known ? expected : cx.types.union_of(members));
}

}  // namespace

void declare_async(Context& context, sem::Function& function) {
  sem::Types& types = context.program.types;
  std::vector<TypeId> parts{function.result};
  for (const sem::Parameter& parameter : function.parameters) {
    if (parameter.marked) {
      parts.push_back(parameter.type);
    }
  }
  function.awaited = function.result;
  function.is_generator = false;
  function.result = types.nominal(lookup_standard(context, "core.tasks", "Future").decl,
                                  {parts.size() == 1 ? parts[0] : types.make(TypeKind::Tuple, parts)});
}

FunctionId synchronous_entry(Context& context, FunctionId id) {
  const sem::Function& function = context.program.functions[id];
  if (!function.awaited || !function.parameters.empty() || !function.type_params.empty()) {
    return id;
  }
  const ast::Block& body = context.recipes[id].syntax->body;
  const Span span = body.empty() ? function.span : function.span.to(context.syntax(function.module)[body.back()].span);
  const auto build = [id, span](BodyContext& cx) {
    const ExprId future = cx.tree.with_callee(ExprKind::Call, {id}, cx.program.functions[id].result, span);
    return call_standard(cx, "core.scheduler", "run_to_completion", {future}, span);
  };
  const FunctionId entry = context.add_function({.name = "<entry>",
                                                 .kind = sem::FunctionKind::Generated,
                                                 .module = function.module,
                                                 .span = function.span,
                                                 .result = function.awaited},
                                                {{function.module}, build});
  check_body(context, entry);
  return entry;
}

ExprId build_await(BodyContext& cx, ExprId operand, Span span) {
  return cx.tree.add(ExprKind::Await, awaited_type(cx, operand), span, {operand, describe_site(cx, span)});
}

ExprId check_await(BodyContext& cx, const ast::Expr& await) {
  return build_await(cx, check_expression(cx, await.operands[0]), await.span);
}

ExprId check_race(BodyContext& cx, const ast::Expr& race, TypeId expected) {
  Exprs operands;
  std::vector<TypeId> options;
  for (const ast::Arm& arm : race.arms) {
    operands.push_back(check_expression(cx, arm.guard));
    options.push_back(cx.types.make(TypeKind::Option, {awaited_type(cx, operands.back())}));
  }
  operands.push_back(describe_site(cx, race.span));
  const TypeId outcome = cx.types.make(TypeKind::Tuple, options);

  std::vector<MatchArm> arms;
  Exprs values;
  for (size_t winner = 0; winner < options.size(); ++winner) {
    const Locals::Scope scope(cx.locals);
    const ast::Arm& arm = race.arms[winner];
    std::vector<PatternId> parts;
    std::ranges::transform(options, std::back_inserter(parts),
                           [&](TypeId option) { return cx.tree.wildcard(option, race.span); });
    const LocalId value =
        declare_local(cx, race.name, cx.types.argument(options[winner]), sem::LocalKind::PatternVariable);
    parts[winner] = cx.tree.unwrapping(options[winner], incnsem::kSomeVariant, value);
    arms.push_back({cx.tree.pattern(sem::PatternKind::Record, outcome, race.span, 0, std::move(parts))});
    values.push_back(arm.value ? check_expression(cx, arm.value, expected)
                               : check_block(cx, arm.body, cx.syntax[arm.guard].span));
  }
  const TypeId type = join_arms(cx, values, expected);
  for (size_t i = 0; i < arms.size(); ++i) {
    arms[i].body = values[i];
  }
  const ExprId subject = cx.tree.add(ExprKind::Race, outcome, race.span, std::move(operands));
  return cx.tree.implicit(cx.tree.match(subject, arms, type, race.span));
}

}  // namespace incan::check
