#include "compiler/check/expressions.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/builtins.hpp"
#include "compiler/check/calls.hpp"
#include "compiler/check/closures.hpp"
#include "compiler/check/collections.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/limits.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/members.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/operators.hpp"
#include "compiler/check/tasks.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

ExprId check_none(BodyContext& cx, Span span, TypeId expected) {
  if (cx.resolve(expected) == sem::kUnit) {
    return cx.tree.unit(span);
  }
  return cx.tree.variant(cx.types.make(TypeKind::Option, {cx.inference.fresh(sem::kUnit)}), incnsem::kNoneVariant,
                         span);
}

ExprId check_format(BodyContext& cx, const ast::Expr& format) {
  Exprs parts;
  for (const ast::ExprId part : format.operands) {
    parts.push_back(display_text(cx, check_expression(cx, part)));
  }
  return parts.empty() ? cx.tree.text("", format.span)
                       : cx.tree.primitive(ir::Op::Concat, sem::kStr, format.span, std::move(parts));
}

ExprId check_debug(BodyContext& cx, const ast::Expr& hole) {
  const ExprId value = check_expression(cx, hole.operands[0]);
  const TypeId type = cx.type_of(value);
  if (cx.is_known(type) && !rules::supports(cx.program, type, sem::Derive::Debug)) {
    return cx.refuse(hole.span, fmt::format("a value of type `{}` has no Debug form", cx.display(type)), {},
                     Code::NoDisplay);
  }
  return call_operation(cx, "debug", {type}, {value}, hole.span);
}

ExprId check_try(BodyContext& cx, const ast::Expr& written, TypeId expected) {
  const bool has_hint = expected && cx.kind_of(cx.result) == TypeKind::Result;
  const TypeId hint =
      has_hint ? cx.types.make(TypeKind::Result, {expected, cx.types.argument(cx.resolve(cx.result), 1)}) : TypeId();
  return propagate(cx, check_expression(cx, written.operands[0], hint), written.span);
}

ExprId check_partial(BodyContext& cx, const ast::Expr& written, TypeId expected) {
  Exprs setup;
  const std::optional<Target> target = local_partial(cx, written, setup);
  return target ? cx.tree.valued_block(std::move(setup), target_as_value(cx, *target, expected, written.span))
                : cx.tree.error(written.span);
}

ExprId check_by_kind(BodyContext& cx, ast::ExprId id, TypeId expected) {
  using Kind = ast::ExprKind;
  const ast::Expr& written = cx.syntax[id];
  const Span span = written.span;
  if (const NumberLiteral number = number_literal(cx.syntax, id); number.written != nullptr) {
    return check_number(cx, number, span, expected);
  }
  switch (written.kind) {
    case Kind::String: return cx.tree.text(written.text, span);
    case Kind::Bytes:
      return cx.tree.constant(std::string(written.text),
                              cx.types.intern({.kind = sem::TypeKind::Bytes, .frozen = cx.in_const}), span);
    case Kind::Bool: return cx.tree.boolean(written.integer != 0, span);
    case Kind::None: return check_none(cx, span, expected);
    case Kind::Format: return check_format(cx, written);
    case Kind::Debug: return check_debug(cx, written);
    case Kind::Name:
    case Kind::Member: return check_path(cx, id, expected);
    case Kind::Group: return check_expression(cx, ungrouped(cx.syntax, id), expected);
    case Kind::Unary: return check_unary(cx, written, expected);
    case Kind::Binary: return check_binary(cx, written, expected);
    case Kind::Index:
      return cx.kind_of(expected) == TypeKind::Token && meaning_of(cx, id).type
                 ? check_path(cx, id, expected)
                 : check_index(cx, check_expression(cx, written.operands[0]), written.operands[1], span);
    case Kind::Slice: return check_slice(cx, written);
    case Kind::Call: return check_call(cx, written, expected);
    case Kind::Try: return check_try(cx, written, expected);
    case Kind::Yield: return check_yield(cx, written);
    case Kind::Partial: return check_partial(cx, written, expected);
    case Kind::Closure: return check_closure(cx, written, expected);
    case Kind::Tuple: return check_tuple(cx, written, expected);
    case Kind::List:
    case Kind::Set: return check_sequence(cx, written, expected);
    case Kind::Dict: return check_dict(cx, written, expected);
    case Kind::ListComprehension:
    case Kind::DictComprehension: return check_comprehension(cx, written, expected);
    case Kind::GeneratorExpression: return check_generator_expression(cx, written, expected);
    case Kind::If: return check_if(cx, written);
    case Kind::Loop: return check_loop(cx, written, expected);
    case Kind::Match: return check_match(cx, written, expected);
    case Kind::Await: return check_await(cx, written);
    case Kind::Race: return check_race(cx, written, expected);
    default: return cx.tree.error(span);
  }
}

}  // namespace

ast::ExprId ungrouped(const ast::Module& syntax, ast::ExprId written) {
  while (syntax[written].kind == ast::ExprKind::Group) {
    written = syntax[written].operands[0];
  }
  return written;
}

ExprId check_expression(BodyContext& cx, ast::ExprId id, TypeId expected) {
  return descend(cx.context, cx.syntax[id].span, [&] { return check_by_kind(cx, id, expected); });
}

}  // namespace incan::check
