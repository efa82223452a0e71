#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::Expr;
using ast::ExprId;
using ast::ExprKind;

ast::Clause parse_clause(Parser& p) {
  ast::Clause clause;
  if (!p.accept(Tok::If)) clause.names = parse_loop_names(p);
  clause.source = parse_expression(p);
  return clause;
}

/// One `for` and at most one `if`, then `closer`.
std::vector<ast::Clause> parse_comprehension(Parser& p, Tok closer) {
  std::vector<ast::Clause> clauses{parse_clause(p)};
  if (p.at(Tok::If)) clauses.push_back(parse_clause(p));
  if (p.at(Tok::For)) {
    p.fail(p.here(), "a list or dict comprehension has only one `for`",
           "a generator expression can have more: `list((x for row in rows for x in row))`");
  }
  if (p.at(Tok::If))
    p.fail(p.here(), "a list or dict comprehension has only one `if`", "join the conditions with `and`");
  p.expect(closer);
  return clauses;
}

/// The members after `first`, and `closer`.
template <class Member>
Expr parse_members(Parser& p, ExprKind kind, const ast::Item& first, Tok closer, Member member) {
  Expr expr{.kind = kind, .items = {first}};
  if (!p.at(closer) && !p.accept(Tok::Comma)) p.expected("`,` or `" + std::string(spelling(closer)) + "`");
  parse_comma_list(p, closer, [&] { expr.items.push_back(member(p)); });
  return expr;
}

ast::Item parse_plain_member(Parser& p) {
  if (p.at(Tok::Star)) p.fail(p.here(), "`*` spreads only into a list or a call");
  return {.value = parse_expression(p)};
}

ast::Item parse_list_member(Parser& p) {
  const ast::Spread spread = p.accept(Tok::Star) ? ast::Spread::Positional : ast::Spread::None;
  return {.value = parse_expression(p), .spread = spread};
}

ast::Item parse_dict_member(Parser& p) {
  if (p.accept(Tok::DoubleStar)) return {.value = parse_expression(p), .spread = ast::Spread::Keyword};
  const ExprId key = parse_expression(p);
  p.expect(Tok::Colon);
  return {.value = parse_expression(p), .key = key};
}

/// Each clause becomes a block around the next.
void parse_nested_clauses(Parser& p, Expr& generator) {
  const Cursor::Level level(p);
  generator.clauses.push_back(parse_clause(p));
  if (p.at(Tok::For) || p.at(Tok::If)) parse_nested_clauses(p, generator);
}

Expr inside_parentheses(Parser& p) {
  if (p.accept(Tok::RightParen)) return {.kind = ExprKind::Tuple};
  const ast::Item first = parse_plain_member(p);
  if (p.accept(Tok::RightParen)) return {.kind = ExprKind::Group, .operands = {first.value}};
  if (!p.at(Tok::For)) return parse_members(p, ExprKind::Tuple, first, Tok::RightParen, parse_plain_member);
  Expr generator{.kind = ExprKind::GeneratorExpression, .operands = {first.value}};
  parse_nested_clauses(p, generator);
  p.expect(Tok::RightParen);
  return generator;
}

Expr inside_brackets(Parser& p) {
  if (p.accept(Tok::RightBracket)) return {.kind = ExprKind::List};
  const ast::Item first = parse_list_member(p);
  if (!p.at(Tok::For) || first.spread != ast::Spread::None) {
    return parse_members(p, ExprKind::List, first, Tok::RightBracket, parse_list_member);
  }
  return {.kind = ExprKind::ListComprehension,
          .operands = {first.value},
          .clauses = parse_comprehension(p, Tok::RightBracket)};
}

Expr inside_braces(Parser& p) {
  if (p.accept(Tok::RightBrace)) return {.kind = ExprKind::Dict};
  if (p.at(Tok::DoubleStar))
    return parse_members(p, ExprKind::Dict, parse_dict_member(p), Tok::RightBrace, parse_dict_member);
  const ast::Item first = parse_plain_member(p);
  if (p.at(Tok::For)) p.fail(p.here(), "Incan has no set comprehension", "write `set([x for x in items])`");
  if (!p.accept(Tok::Colon)) return parse_members(p, ExprKind::Set, first, Tok::RightBrace, parse_plain_member);
  const ast::Item entry{.value = parse_expression(p), .key = first.value};
  if (!p.at(Tok::For)) return parse_members(p, ExprKind::Dict, entry, Tok::RightBrace, parse_dict_member);
  return {.kind = ExprKind::DictComprehension,
          .operands = {entry.key, entry.value},
          .clauses = parse_comprehension(p, Tok::RightBrace)};
}

ExprId bracketed(Parser& p, Expr (*inside)(Parser&)) {
  const Span start = p.span(p.advance());
  Expr expr = inside(p);
  expr.span = p.since(start);
  return p.add(std::move(expr));
}

}  // namespace

ExprId parse_parenthesised(Parser& p) { return bracketed(p, inside_parentheses); }
ExprId parse_list(Parser& p) { return bracketed(p, inside_brackets); }
ExprId parse_dict_or_set(Parser& p) { return bracketed(p, inside_braces); }

std::vector<ast::Name> parse_loop_names(Parser& p) {
  p.expect(Tok::For);
  std::vector<ast::Name> names;
  do {
    if (p.at(Tok::LeftParen)) {
      p.fail(p.here(), "the targets of `for` are plain names",
             "write `for a, b in pairs`, and unpack any inner tuple in the body");
    }
    names.push_back(p.expect_name("the name of a loop variable"));
  } while (p.accept(Tok::Comma));
  p.expect(Tok::In);
  return names;
}

}  // namespace incan::syntax
