#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::PatternKind;

constexpr std::string_view kGuardHint = "bind the value and test it in a guard: `n if n < 0 => …`";

ast::PatternId parse_constructor_part(Parser& p) {
  ast::Name label;
  if (is_word(p.peek().kind) && p.at(Tok::Assign, 1)) {
    label = p.take_name();
    p.advance();
  }
  const ast::PatternId part = parse_pattern(p);
  p.module->patterns[part].label = label;
  return part;
}

ast::Pattern parse_named_pattern(Parser& p) {
  ast::Pattern pattern{.kind = PatternKind::Constructor, .path = {p.take_name()}};
  while (p.accept(Tok::Dot)) {
    if (!is_word(p.peek().kind)) p.expected("a name");
    pattern.path.push_back(p.take_name());
  }
  if (p.accept(Tok::LeftParen)) {
    parse_comma_list(p, Tok::RightParen, [&] { pattern.parts.push_back(parse_constructor_part(p)); });
  } else if (pattern.path.size() == 1) {
    if (pattern.path[0].text == "_") return {.kind = PatternKind::Wildcard};
    pattern.kind = PatternKind::Binding;
  }
  return pattern;
}

ast::PatternId parse_pattern_atom(Parser& p) {
  const Cursor::Level level(p);
  const Span start = p.here();
  ast::Pattern pattern;
  if (at_literal(p)) {
    pattern = {.kind = PatternKind::Literal, .literal = parse_literal(p)};
    if (p.at(Tok::Range) || p.at(Tok::RangeInclusive)) p.fail(p.here(), "a range is not a pattern", kGuardHint);
  } else if (p.at(Tok::Name)) {
    pattern = parse_named_pattern(p);
  } else if (p.accept(Tok::LeftParen)) {
    pattern.kind = PatternKind::Tuple;
    const bool comma = parse_comma_list(p, Tok::RightParen, [&] { pattern.parts.push_back(parse_pattern(p)); });
    if (pattern.parts.size() == 1 && !comma) return pattern.parts[0];
  } else if (p.at(Tok::Minus)) {
    p.fail(start, "a negative number is not a pattern", kGuardHint);
  } else if (p.at(Tok::LeftBracket)) {
    p.fail(start, "a list is not a pattern", "bind the list and test it in a guard: `items if len(items) == 0 => …`");
  } else {
    p.expected("a pattern", p.at(Tok::Else) ? "the pattern `_` matches anything" : "");
  }
  pattern.span = p.since(start);
  return p.add(std::move(pattern));
}

}  // namespace

ast::PatternId parse_pattern(Parser& p) {
  const Span start = p.here();
  const ast::PatternId first = parse_pattern_atom(p);
  if (!p.at(Tok::Bar)) return first;
  ast::Pattern pattern{.kind = PatternKind::Or, .parts = {first}};
  while (p.accept(Tok::Bar)) pattern.parts.push_back(parse_pattern_atom(p));
  pattern.span = p.since(start);
  return p.add(std::move(pattern));
}

}  // namespace incan::syntax
