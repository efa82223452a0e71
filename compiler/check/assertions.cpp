#include "compiler/check/assertions.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/builtins.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/operators.hpp"
#include "compiler/check/type_names.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

ExprId message_of(BodyContext& cx, const ast::Stmt& statement) {
  return statement.message ? check_as(cx, statement.message, sem::kStr) : cx.tree.text("", statement.span);
}

ExprId failure(BodyContext& cx, const ast::Stmt& statement, std::string_view function, std::string_view detail) {
  return cx.tree.fail(call_standard(cx, "core.builtins", function,
                                    {message_of(cx, statement), cx.tree.text(detail, statement.span)}, statement.span));
}

ExprId assert_raises(BodyContext& cx, const ast::Stmt& statement) {
  const TypeId kind = annotation_type(cx, statement.type);
  const TypeId outer_result = std::exchange(cx.result, sem::kUnit);
  const TypeId outer_yielded = std::exchange(cx.yielded, {});
  const ExprId action = check_expression(cx, statement.value);
  cx.result = outer_result;
  cx.yielded = outer_yielded;
  if (cx.syntax[ungrouped(cx.syntax, statement.value)].kind != ast::ExprKind::Call) {
    return cx.refuse(cx.tree[action].span, "`assert … raises` needs a call");
  }
  if (kind != sem::kError && (cx.decl_of(kind) == nullptr || !cx.program.modules[cx.decl_of(kind)->module].standard)) {
    return cx.refuse(cx.syntax[statement.type].span,
                     fmt::format("`{}` is not a kind of run-time failure", cx.display(kind)),
                     "name one such as `ValueError` or `IndexError`");
  }
  const Span span = statement.span;
  const ExprId caught =
      cx.tree.add(ExprKind::Catch, cx.types.make(TypeKind::Option, {sem::kStr}), span, {cx.tree.block({action}, span)});
  Exprs statements;
  const ExprId held = cx.tree.hold(caught, statements);
  const ExprId name = cx.tree.text(cx.display(kind), span);
  // The message is evaluated only when it will be shown, which is when nothing was raised.
  const ExprId message = cx.tree.add(
      ExprKind::If, sem::kStr, span,
      {holds_variant(cx, held, incnsem::kNoneVariant, span), message_of(cx, statement), cx.tree.text("", span)});
  statements.push_back(call_standard(cx, "core.builtins", "check_raised", {held, name, message}, span));
  return cx.tree.block(std::move(statements), span);
}

/// `assert v is Some(x)`, `None`, `Ok(x)` or `Err(x)`. No id for any other test.
ExprId assert_variant(BodyContext& cx, const ast::Stmt& statement, const ast::Expr& test) {
  const ast::Expr& pattern = cx.syntax[test.operands[1]];
  const bool is_call = pattern.kind == ast::ExprKind::Call && pattern.items.size() == 1 &&
                       cx.syntax[pattern.items[0].value].kind == ast::ExprKind::Name;
  const std::string_view name = pattern.kind == ast::ExprKind::None ? "None"
                                : is_call                           ? builtin_name(cx, pattern.operands[0])
                                                                    : "";
  const BuiltinVariant* variant = find_builtin_variant(name);
  if (variant == nullptr) {
    return {};
  }
  const std::vector<TypeId> sides = cx.inference.fresh_types(variant->arity());
  const TypeId type = cx.types.make(variant->kind, sides);
  const Span span = statement.span;
  ExprId subject = check_expression(cx, test.operands[0]);
  if (!cx.inference.unify(type, cx.tree[subject].type)) {
    subject = cx.refuse(test.span,
                        fmt::format("a value of type `{}` is never `{}`", cx.display(cx.tree[subject].type), name));
    cx.inference.unify(type, sem::kError);
  }
  const ExprId failed =
      failure(cx, statement, "pattern_failure", fmt::format("expected {}, got {}", name, variant->other));
  if (!variant->payload || cx.syntax[pattern.items[0].value].name.text == "_") {
    return cx.tree.when(holds_variant(cx, subject, 1 - variant->index, span), failed);
  }
  const LocalId payload = cx.tree.temporary(sides[*variant->payload], span);
  const std::vector<MatchArm> arms{{cx.tree.unwrapping(type, variant->index, payload), cx.tree.read(payload, span)},
                                   {cx.tree.wildcard(type, span), failed}};
  const ExprId value = cx.tree.implicit(cx.tree.match(subject, arms, cx.tree[payload].type, span));
  return cx.tree.let(cx.tree.binding(declare_local(cx, cx.syntax[pattern.items[0].value].name, cx.tree[payload].type,
                                                   sem::LocalKind::Binding)),
                     value, span);
}

/// Keeps both sides of the comparison in `setup`, and adds them to the failure's message.
void show_operands(BodyContext& cx, ExprId comparison, ExprId failed, Exprs& setup) {
  if (cx.tree[comparison].kind == ExprKind::Primitive && cx.tree[comparison].op == ir::Op::Not) {
    comparison = cx.tree[comparison].operands[0];
  }
  sem::Expr& node = cx.tree[comparison];
  const auto has_text = [&](ExprId side) { return rules::supports(cx.program, cx.type_of(side), sem::Derive::Debug); };
  if ((node.kind != ExprKind::Primitive && node.kind != ExprKind::Call) || node.operands.size() != 2 ||
      !std::ranges::all_of(node.operands, has_text)) {
    return;
  }
  Exprs pieces = cx.tree[failed].operands;
  for (ExprId& side : node.operands) {
    side = cx.tree.hold(side, setup);
    pieces.push_back(cx.tree.text(pieces.size() == 1 ? "\n  left:  " : "\n  right: ", node.span));
    pieces.push_back(call_operation(cx, "debug", {cx.tree[side].type}, {side}, node.span));
  }
  cx.tree[failed].operands = {cx.tree.primitive(ir::Op::Concat, sem::kStr, node.span, std::move(pieces))};
}

}  // namespace

ExprId check_assert(BodyContext& cx, const ast::Stmt& statement) {
  if (statement.type) {
    return assert_raises(cx, statement);
  }
  const ast::Expr& test = cx.syntax[ungrouped(cx.syntax, statement.value)];
  const auto is = [&](ast::Operator op) { return test.kind == ast::ExprKind::Binary && test.op == op; };
  if (const ExprId variant = is(ast::Operator::Is) ? assert_variant(cx, statement, test) : ExprId()) {
    return variant;
  }
  const ExprId condition = check_condition(cx, statement.value);
  const ExprId failed = failure(cx, statement, "assertion_failure",
                                is(ast::Operator::Equal)      ? "left != right"
                                : is(ast::Operator::NotEqual) ? "left == right"
                                                              : "");
  Exprs statements;
  const bool compares =
      test.kind == ast::ExprKind::Binary && test.op >= ast::Operator::Equal && test.op <= ast::Operator::GreaterEqual;
  if (compares && cx.context.loader.is_testing()) {
    show_operands(cx, condition, failed, statements);
  }
  statements.push_back(cx.tree.when(cx.tree.negation(condition), failed));
  return statements.size() == 1 ? statements[0] : cx.tree.block(std::move(statements), statement.span);
}

}  // namespace incan::check
