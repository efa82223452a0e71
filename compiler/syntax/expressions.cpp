#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::Expr;
using ast::ExprId;
using ast::ExprKind;
using Op = ast::Operator;

/// Loosest first.
enum class Precedence : uint8_t {
  None,
  Or,
  And,
  Not,
  Compare,
  Range,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Prefix,
  Power
};

struct Infix {
  Precedence precedence = Precedence::None;
  Op op = Op::Add;
};

Infix infix_here(const Parser& p) {
  const Token& token = p.peek();
  switch (token.kind) {
    case Tok::Or: return {Precedence::Or, Op::Or};
    case Tok::And: return {Precedence::And, Op::And};
    case Tok::In: return {Precedence::Compare, Op::In};
    case Tok::Not: return p.at(Tok::In, 1) ? Infix{Precedence::Compare, Op::NotIn} : Infix{};
    case Tok::Is: return {Precedence::Compare, p.at(Tok::Not, 1) ? Op::IsNot : Op::Is};
    case Tok::Equal:
    case Tok::NotEqual:
    case Tok::Less:
    case Tok::LessEqual:
    case Tok::Greater:
    case Tok::GreaterEqual:
    case Tok::PipeForward:
    case Tok::PipeBackward: return {Precedence::Compare, token.op};
    case Tok::Range:
    case Tok::RangeInclusive: return {Precedence::Range, token.op};
    case Tok::Bar: return {Precedence::BitOr, token.op};
    case Tok::Caret: return {Precedence::BitXor, token.op};
    case Tok::Ampersand: return {Precedence::BitAnd, token.op};
    case Tok::ShiftLeft:
    case Tok::ShiftRight: return {Precedence::Shift, token.op};
    case Tok::Plus:
    case Tok::Minus: return {Precedence::Sum, token.op};
    case Tok::Star:
    case Tok::Slash:
    case Tok::DoubleSlash:
    case Tok::Percent:
    case Tok::At: return {Precedence::Product, token.op};
    case Tok::DoubleStar: return {Precedence::Power, token.op};
    default: return {};
  }
}

ExprId parse_binary(Parser& p, Precedence loosest);

/// Adds a node that began at `start` and ends with the last token consumed.
ExprId finish(Parser& p, Span start, Expr expr) {
  expr.span = p.since(start);
  return p.add(std::move(expr));
}

ExprId parse_closure(Parser& p) {
  const Span start = p.span(p.advance());
  Expr closure{.kind = ExprKind::Closure};
  parse_comma_list(p, Tok::RightParen, [&] {
    closure.names.push_back(p.expect_name("a parameter's name"));
    if (p.at(Tok::Colon)) {
      p.fail(p.here(), "a closure's parameters take no types",
             "they come from the context; annotate the variable instead: `f: (int) -> int = (x) => x + 1`");
    }
  });
  p.expect(Tok::FatArrow);
  if (p.at(Tok::Newline)) p.expected("an expression", "a closure's body is one expression; use a `def` for more");
  closure.operands = {parse_expression(p)};
  return finish(p, start, std::move(closure));
}

ExprId parse_yield(Parser& p) {
  const Span start = p.span(p.advance());
  p.saw_yield = true;
  Expr yield{.kind = ExprKind::Yield};
  if (!p.at(Tok::Newline) && !p.at(Tok::RightParen)) yield.operands = {parse_expression(p)};
  return finish(p, start, std::move(yield));
}

ExprId parse_name(Parser& p) {
  const ast::Name name = p.take_name();
  return p.add(Expr{.kind = ExprKind::Name, .span = name.span, .name = name});
}

ExprId parse_primary(Parser& p) {
  switch (p.peek().kind) {
    case Tok::Name:
      if ((p.at(Tok::Name, 1) || p.at(Tok::Self, 1)) && p.at_word("partial")) return parse_partial(p);
      if (p.async_enabled && p.at(Tok::For, 1) && p.at(Tok::Colon, 3) && p.at_word("race"))
        return parse_block_expression(p);
      return parse_name(p);
    case Tok::Self: return parse_name(p);
    case Tok::LeftParen:
      if (p.brackets_precede(Tok::FatArrow) && p.peek().closer + 1 != p.arm_arrow) return parse_closure(p);
      return parse_parenthesised(p);
    case Tok::LeftBracket: return parse_list(p);
    case Tok::LeftBrace: return parse_dict_or_set(p);
    case Tok::FormatStart: return parse_format_string(p);
    case Tok::If:
    case Tok::Loop:
    case Tok::Match: return parse_block_expression(p);
    case Tok::Yield: return parse_yield(p);
    case Tok::Super:
      p.fail(p.here(), "Incan has no `super()`", "give the parent's method a name of its own, and call it on `self`");
    case Tok::Not: p.expected("an operand", "put the negation in parentheses: `(not x)`");
    case Tok::Newline: p.expected("an expression", "to continue on the next line, put the expression in parentheses");
    default: break;
  }
  if (!at_literal(p)) {
    const bool is_used_as_name = is_reserved(p.peek().kind) && !is_word(p.peek(1).kind);
    if (is_used_as_name) p.expect_name("an expression");
    p.expected("an expression");
  }
  return parse_literal(p);
}

Expr parse_call(Parser& p, ExprId callee) {
  Expr call{.kind = ExprKind::Call, .operands = {callee}};
  if (p.at(Tok::LeftBracket)) {
    // Brackets that plainly hold a value deserve better than "expected a type".
    for (size_t i = p.position() + 1; i < p.peek().closer; ++i) {
      const Tok kind = p.token_at(i).kind;
      if (kind == Tok::String || kind == Tok::FormatStart || kind == Tok::Self || kind == Tok::Plus ||
          kind == Tok::Minus || kind == Tok::Star || kind == Tok::Percent) {
        p.fail(p.here().to(p.span(p.token_at(p.peek().closer))), "brackets between a name and `(` hold type arguments",
               "to call an element, name it first: `f = functions[key]`, then `f(…)`");
      }
    }
    call.types = parse_type_arguments(p);
  }
  p.expect(Tok::LeftParen);
  parse_comma_list(p, Tok::RightParen, [&] { call.items.push_back(parse_argument(p)); });
  return call;
}

Expr parse_slice(Parser& p, ExprId subject, ExprId first) {
  const auto bound = [&] { return p.at(Tok::Colon) || p.at(Tok::RightBracket) ? ExprId() : parse_expression(p); };
  Expr slice{.kind = ExprKind::Slice, .operands = {subject, first, {}, {}}};
  if (p.advance().kind == Tok::Colon) {
    slice.operands[2] = bound();
    if (p.accept(Tok::Colon)) slice.operands[3] = bound();
  } else {
    slice.operands[3] = bound();
  }
  p.expect(Tok::RightBracket);
  return slice;
}

Expr parse_subscript(Parser& p, ExprId subject) {
  p.advance();
  const auto at_colon = [&] { return p.at(Tok::Colon) || p.at(Tok::DoubleColon); };
  const Span start = p.here();
  ExprId index = at_colon() ? ExprId() : parse_expression(p);
  if (at_colon()) return parse_slice(p, subject, index);
  if (p.at(Tok::Comma)) {
    Expr tuple{.kind = ExprKind::Tuple, .items = {{.value = index}}};
    while (p.accept(Tok::Comma) && !p.at(Tok::RightBracket)) tuple.items.push_back({.value = parse_expression(p)});
    index = finish(p, start, std::move(tuple));
  }
  p.expect(Tok::RightBracket);
  return {.kind = ExprKind::Index, .operands = {subject, index}};
}

Expr parse_member(Parser& p, ExprId subject) {
  p.advance();
  const bool is_index = p.at(Tok::Number) && p.text(p.peek()).find_first_not_of("0123456789") == std::string_view::npos;
  if (!is_index && !is_word(p.peek().kind)) p.expected("the name of a field or method");
  return {.kind = ExprKind::Member, .name = p.take_name(), .operands = {subject}};
}

ExprId parse_postfix(Parser& p) {
  const Span start = p.here();
  ExprId expr = parse_primary(p);
  while (!p.at_line_start()) {
    const Tok kind = p.peek().kind;
    if (kind != Tok::Dot && kind != Tok::LeftParen && kind != Tok::LeftBracket && kind != Tok::Question) break;
    p.extend_chain();
    const bool has_type_arguments =
        kind == Tok::LeftBracket && is_word(p.previous().kind) && p.brackets_precede(Tok::LeftParen);
    if (kind == Tok::Dot) {
      expr = finish(p, start, parse_member(p, expr));
    } else if (kind == Tok::LeftParen || has_type_arguments) {
      expr = finish(p, start, parse_call(p, expr));
    } else if (kind == Tok::LeftBracket) {
      expr = finish(p, start, parse_subscript(p, expr));
    } else {
      p.advance();
      expr = finish(p, start, {.kind = ExprKind::Try, .operands = {expr}});
    }
  }
  return expr;
}

/// `await f()?` is `(await f())?`, so the Await goes below any trailing `?`.
ExprId parse_await(Parser& p) {
  const Span start = p.span(p.advance());
  const ExprId operand = parse_binary(p, Precedence::Prefix);
  ExprId awaited = operand;
  Expr* innermost_try = nullptr;
  for (; p.module->exprs[awaited].kind == ExprKind::Try; awaited = innermost_try->operands[0]) {
    innermost_try = &p.module->exprs[awaited];
    innermost_try->span.start = start.start;
  }
  const ExprId await =
      p.add(Expr{.kind = ExprKind::Await, .span = start.to(p.module->exprs[awaited].span), .operands = {awaited}});
  if (!innermost_try) return await;
  innermost_try->operands[0] = await;
  return operand;
}

ExprId parse_prefix(Parser& p, Precedence loosest) {
  const auto unary = [&](Op op, Precedence operand) {
    const Span start = p.span(p.advance());
    return finish(p, start, {.kind = ExprKind::Unary, .op = op, .operands = {parse_binary(p, operand)}});
  };
  if (p.at(Tok::Not) && loosest <= Precedence::Not) return unary(Op::Not, Precedence::Not);
  if (p.at(Tok::Minus)) return unary(Op::Negate, Precedence::Prefix);
  if (p.at(Tok::Tilde)) return unary(Op::Invert, Precedence::Prefix);
  if (p.async_enabled && p.at_word("await")) return parse_await(p);
  return parse_postfix(p);
}

constexpr bool is_ordering(Op op) { return op >= Op::Less && op <= Op::GreaterEqual; }

ExprId parse_binary(Parser& p, Precedence loosest) {
  const Cursor::Level level(p);
  const Span start = p.here();
  ExprId left = parse_prefix(p, loosest);
  Infix before;
  for (Infix infix = infix_here(p); infix.precedence >= loosest && !p.at_line_start(); infix = infix_here(p)) {
    if (infix.precedence == Precedence::Range && before.precedence == Precedence::Range) {
      p.fail(p.here(), "ranges do not chain", "for a step, write `range(start, stop, step)`");
    }
    const bool chains_orderings = is_ordering(before.op) && is_ordering(infix.op);
    if (chains_orderings && p.module->exprs[left].kind != ExprKind::Error) {
      p.report(Code::Type, p.here(), "comparisons do not chain", "write `a < b and b < c`");
    }
    p.extend_chain();
    p.advance();
    if (infix.op == Op::NotIn || infix.op == Op::IsNot) p.advance();
    const auto tighter = static_cast<Precedence>(static_cast<int>(infix.precedence) + 1);
    const ExprId right = parse_binary(p, infix.op == Op::Power ? Precedence::Prefix : tighter);
    const ExprKind kind = chains_orderings ? ExprKind::Error : ExprKind::Binary;
    left = finish(p, start, {.kind = kind, .op = infix.op, .operands = {left, right}});
    before = infix;
  }
  return left;
}

}  // namespace

ExprId parse_expression(Parser& p) { return parse_binary(p, Precedence::Or); }

ast::Item parse_argument(Parser& p) {
  ast::Item item;
  if (is_word(p.peek().kind) && p.at(Tok::Assign, 1)) {
    item.name = p.take_name();
    p.advance();
  } else if (p.accept(Tok::Star)) {
    item.spread = ast::Spread::Positional;
  } else if (p.accept(Tok::DoubleStar)) {
    item.spread = ast::Spread::Keyword;
  }
  item.value = parse_expression(p);
  if (p.at(Tok::For)) {
    p.fail(p.here(), "a generator expression needs parentheses of its own",
           "write `f((x for x in items))`, or pass a list: `f([x for x in items])`");
  }
  if (p.at(Tok::Colon) && !p.at(Tok::Assign, 1)) p.expected("`,` or `)`", "a named argument is written `name=value`");
  return item;
}

ExprId parse_partial(Parser& p) {
  const Cursor::Level level(p);
  const Span start = p.span(p.advance());
  const ExprId call = parse_postfix(p);
  if (p.module->exprs[call].kind != ExprKind::Call) {
    p.fail(p.since(start), "`partial` needs the arguments to preset", "write `partial function(name=value)`");
  }
  return finish(p, start, {.kind = ExprKind::Partial, .operands = {call}});
}

}  // namespace incan::syntax
