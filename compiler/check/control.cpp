#include "compiler/check/control.hpp"

#include <algorithm>

#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/limits.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/narrowing.hpp"
#include "compiler/check/patterns.hpp"
#include "compiler/check/statements.hpp"

namespace incan::check {
namespace {

TypeId type_of_branches(BodyContext& cx, ExprId a, ExprId b) {
  return b && cx.tree[a].type == sem::kNever && cx.tree[b].type == sem::kNever ? sem::kNever : sem::kUnit;
}

/// One `if` or `while` test. `then` is checked with what the test binds or shows, and `otherwise` may give no id.
ExprId check_test(BodyContext& cx, ast::PatternId written, ast::ExprId condition, bool narrows,
                  const std::function<ExprId()>& then, const std::function<ExprId()>& otherwise) {
  const ExprId subject = written ? check_expression(cx, condition) : check_condition(cx, condition);
  const Span span = cx.tree[subject].span;
  PatternId pattern;
  const auto branch = [&](bool outcome, const std::function<ExprId()>& check) {
    const Locals::Scope scope(cx.locals);
    if (written && outcome) {
      pattern = check_pattern(cx, written, cx.type_of(subject));
    } else if (!written && narrows) {
      assume(cx, condition, outcome);
    }
    return check();
  };
  const ExprId taken = branch(true, then);
  const ExprId other = branch(false, otherwise);
  const TypeId type = type_of_branches(cx, taken, other);
  if (written) {
    return cx.tree.implicit(cx.tree.match(
        subject,
        {{pattern, taken}, {cx.tree.wildcard(cx.type_of(subject), span), other ? other : cx.tree.block({}, span)}},
        type, span));
  }
  return cx.tree.add(ExprKind::If, type, span, other ? Exprs{subject, taken, other} : Exprs{subject, taken});
}

ExprId check_branches(BodyContext& cx, std::span<const ast::Branch> branches, Span span) {
  if (branches.empty() || !branches[0].condition) {
    return branches.empty() ? ExprId() : check_block(cx, branches[0].body, span);
  }
  const ast::Branch& first = branches[0];
  const Level level(cx.context, cx.syntax[first.condition].span);
  return check_test(
      cx, first.pattern, first.condition, true, [&] { return check_block(cx, first.body, span); },
      [&] { return check_branches(cx, branches.subspan(1), span); });
}

ExprId returning(BodyContext& cx, ExprId value, Span span) {
  return cx.tree.add(ExprKind::Return, sem::kNever, span, {value});
}

/// `?` where the error joins a union that the function's error type is.
ExprId propagate_converted(BodyContext& cx, ExprId operand, Span span) {
  const TypeId type = cx.type_of(operand);
  const LocalId value = cx.tree.temporary(cx.types.argument(type, 0), span);
  const LocalId error = cx.tree.temporary(cx.types.argument(type, 1), span);
  const TypeId wanted = cx.types.argument(cx.resolve(cx.result), 1);
  const ExprId converted = cx.types.kind(wanted) == TypeKind::Union || sem::is_text(wanted)
                               ? try_coerce(cx, cx.tree.read(error, span), wanted)
                               : ExprId();
  if (!converted) {
    cx.refuse(span,
              fmt::format("`?` would return an error of type `{}`, but the function's errors are `{}`",
                          cx.display(cx.tree[error].type), cx.display(wanted)),
              "convert it first, with `.map_err(...)`");
    return cx.tree.read(value, span);
  }
  const std::vector<MatchArm> arms{
      {cx.tree.unwrapping(type, incnsem::kOkVariant, value), cx.tree.read(value, span)},
      {cx.tree.unwrapping(type, incnsem::kErrVariant, error),
       returning(cx, cx.tree.variant(cx.result, incnsem::kErrVariant, span, {converted}), span)}};
  return cx.tree.implicit(cx.tree.match(operand, arms, cx.tree[value].type, span));
}

}  // namespace

ExprId check_condition(BodyContext& cx, ast::ExprId condition) {
  const ExprId value = check_expression(cx, condition, sem::kBool);
  const TypeId type = cx.type_of(value);
  const Span span = cx.tree[value].span;
  if (try_coerce(cx, value, sem::kBool)) {
    return value;
  }
  if (const ExprId hook = call_hook(cx, value, "__bool__", {}, span)) {
    return coerce(cx, hook, sem::kBool);
  }
  const TypeKind kind = cx.types.kind(type);
  const bool has_length = sem::is_text(type) || (kind >= TypeKind::Bytes && kind <= TypeKind::Dict);
  return cx.refuse(span, fmt::format("a condition must be a `bool`, not `{}`", cx.display(type)),
                   kind == TypeKind::Option ? "write `x is not None`"
                   : sem::is_number(type)   ? "write `x != 0`"
                   : has_length             ? "write `len(x) > 0`"
                                            : "");
}

ExprId check_if(BodyContext& cx, const ast::Expr& branches) {
  return check_branches(cx, branches.branches, branches.span);
}

ExprId check_match(BodyContext& cx, const ast::Expr& match, TypeId expected) {
  const ExprId subject = check_expression(cx, match.operands[0]);
  std::vector<MatchArm> arms;
  Exprs values;
  for (const ast::Arm& arm : match.arms) {
    const Locals::Scope scope(cx.locals);
    arms.push_back({check_pattern(cx, arm.pattern, cx.type_of(subject))});
    arms.back().guard = arm.guard ? check_condition(cx, arm.guard) : ExprId();
    values.push_back(arm.value ? check_expression(cx, arm.value, expected)
                               : check_block(cx, arm.body, cx.syntax[arm.pattern].span));
  }
  const TypeId type = join(cx, values, expected);
  for (size_t i = 0; i < arms.size(); ++i) {
    arms[i].body = values[i];
  }
  return cx.tree.match(subject, arms, type, match.span);
}

ExprId check_loop(BodyContext& cx, const ast::Expr& loop, TypeId expected) {
  forget_assigned(cx, loop.branches[0].body);
  cx.loops.push_back({true, expected});
  const ExprId body = check_block(cx, loop.branches[0].body, loop.span);
  const Exprs breaks = std::move(cx.loops.back().breaks);
  cx.loops.pop_back();
  Exprs values;
  for (const ExprId exit : breaks) {
    values.push_back(cx.tree[exit].operands.empty() ? cx.tree.unit(cx.tree[exit].span) : cx.tree[exit].operands[0]);
  }
  const TypeId type = join(cx, values, expected);
  for (size_t i = 0; i < breaks.size(); ++i) {
    cx.tree[breaks[i]].operands = {values[i]};
  }
  return cx.tree.add(ExprKind::Loop, type, loop.span, {body});
}

ExprId check_loop_body(BodyContext& cx, const ast::Block& body, Span span) {
  forget_assigned(cx, body);
  cx.loops.emplace_back();
  const ExprId block = check_block(cx, body, span);
  cx.loops.pop_back();
  return block;
}

ExprId check_while(BodyContext& cx, const ast::Stmt& loop) {
  forget_assigned(cx, loop.body);
  const ast::Expr& condition = cx.syntax[loop.value];
  if (!loop.pattern && condition.kind == ast::ExprKind::Bool && condition.integer != 0) {
    cx.loops.emplace_back();
    const ExprId body = check_block(cx, loop.body, loop.span);
    const bool ends = !cx.loops.back().breaks.empty();
    cx.loops.pop_back();
    return cx.tree.add(ExprKind::Loop, ends ? sem::kUnit : sem::kNever, loop.span, {body});
  }
  const ExprId turn = check_test(
      cx, loop.pattern, loop.value, false, [&] { return check_loop_body(cx, loop.body, loop.span); },
      [&] { return cx.tree.add(ExprKind::Break, sem::kNever, condition.span); });
  return cx.tree.add(ExprKind::Loop, sem::kUnit, loop.span, {turn});
}

ExprId check_loop_exit(BodyContext& cx, const ast::Stmt& exit) {
  const bool breaks = exit.kind == ast::StmtKind::Break;
  if (cx.loops.empty()) {
    return cx.refuse(exit.span, fmt::format("`{}` is not inside a loop", breaks ? "break" : "continue"));
  }
  if (exit.value && !cx.loops.back().has_value) {
    return cx.refuse(exit.span, "only `loop:` can break with a value");
  }
  const ExprId node =
      cx.tree.add(breaks ? ExprKind::Break : ExprKind::Continue, sem::kNever, exit.span,
                  exit.value ? Exprs{check_expression(cx, exit.value, cx.loops.back().expected)} : Exprs());
  if (breaks) {
    cx.loops.back().breaks.push_back(node);
  }
  return node;
}

ExprId check_return(BodyContext& cx, const ast::Stmt& statement) {
  if (statement.value && cx.yielded) {
    return cx.refuse(statement.span, "a generator cannot return a value",
                     "hand it out with `yield`, and end with a bare `return`");
  }
  return returning(
      cx,
      statement.value ? check_as(cx, statement.value, cx.result) : coerce(cx, cx.tree.unit(statement.span), cx.result),
      statement.span);
}

ExprId check_yield(BodyContext& cx, const ast::Expr& yield) {
  if (cx.in_generator_expression) {
    return cx.refuse(yield.span, "a generator expression cannot contain `yield`", "write a generator function");
  }
  if (!cx.yielded) {
    return cx.refuse(yield.span, "`yield` belongs in a function that returns `Generator[T]`",
                     "it must be outside any closure, generator expression or `assert ... raises` there");
  }
  if (yield.operands.empty() || !yield.operands[0]) {
    return cx.refuse(yield.span, "`yield` needs a value");
  }
  return cx.tree.add(ExprKind::Yield, sem::kUnit, yield.span, {check_as(cx, yield.operands[0], cx.yielded)});
}

ExprId propagate(BodyContext& cx, ExprId operand, Span span) {
  const TypeId type = cx.type_of(operand);
  const TypeKind kind = cx.types.kind(type);
  if (kind != TypeKind::Result && kind != TypeKind::Option) {
    return type == sem::kError
               ? operand
               : cx.refuse(span, fmt::format("`?` applies to a `Result`, not to `{}`", cx.display(type)));
  }
  if (cx.in_generator_expression) {
    return cx.refuse(span,
                     "`?` cannot be used in a generator expression, which may run after the function has returned",
                     "use a list comprehension or a `for` loop");
  }
  if (cx.yielded) {
    return cx.refuse(span, "`?` cannot be used in a generator, which has no result to return",
                     "handle both cases with `match`");
  }
  std::vector<TypeId> sides = cx.types[type].arguments;
  sides[0] = cx.inference.fresh();
  if (cx.inference.unify(cx.result, cx.types.make(kind, sides))) {
    return cx.tree.add(ExprKind::Try, cx.types.argument(type), span, {operand});
  }
  if (kind == TypeKind::Result && cx.kind_of(cx.result) == kind) {
    return propagate_converted(cx, operand, span);
  }
  return cx.refuse(span,
                   fmt::format("`?` on `{}` needs the function to return {}, not `{}`", cx.display(type),
                               kind == TypeKind::Result ? "a `Result`" : "an `Option`", cx.display(cx.result)),
                   "change the result type, or handle both cases with `match`");
}

}  // namespace incan::check
