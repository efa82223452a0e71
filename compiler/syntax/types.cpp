#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::TypeKind;

ast::TypeId finish(Parser& p, Span start, ast::Type type) {
  type.span = p.since(start);
  return p.add(std::move(type));
}

void parse_constraint(Parser& p, std::vector<ast::Constraint>& constraints) {
  const ast::Name name = p.expect_name("a constraint");
  if (name.text != "gt" && name.text != "ge" && name.text != "lt" && name.text != "le") {
    p.fail(name.span, fmt::format("`{}` is not a constraint", name.text),
           "the constraints are `gt`, `ge`, `lt` and `le`");
  }
  for (const ast::Constraint& earlier : constraints) {
    if (earlier.name.text == name.text) p.fail(name.span, fmt::format("the constraint `{}` is repeated", name.text));
  }
  p.expect(Tok::Assign);
  const bool negative = p.accept(Tok::Minus);
  const uint64_t magnitude = parse_plain_integer(p, uint64_t{INT64_MAX} + (negative ? 1 : 0));
  constraints.push_back({name, static_cast<int64_t>(negative ? 0 - magnitude : magnitude)});
}

ast::TypeId parse_named(Parser& p, std::string_view what) {
  const Span start = p.here();
  ast::Type type{.kind = TypeKind::Named, .path = parse_path(p, what)};
  if (p.at(Tok::LeftBracket) && p.at(Tok::Name, 1) && p.at(Tok::Assign, 2)) {
    if (type.path.size() > 1 || (type.path[0].text != "int" && type.path[0].text != "float")) {
      p.fail(p.since(start), "only `int` and `float` take constraints");
    }
    p.advance();
    parse_comma_list(p, Tok::RightBracket, [&] { parse_constraint(p, type.constraints); });
  } else if (p.at(Tok::LeftBracket)) {
    type.arguments = parse_type_arguments(p);
  }
  return finish(p, start, std::move(type));
}

/// A tuple, a function type, or a type in parentheses.
ast::TypeId parse_parenthesised_type(Parser& p) {
  const Span start = p.here();
  const bool is_function = p.brackets_precede(Tok::Arrow);
  p.advance();
  ast::Type type{.kind = is_function ? TypeKind::Function : TypeKind::Tuple};
  const bool comma = parse_comma_list(p, Tok::RightParen, [&] {
    const Span first = p.here();
    if (!p.at(Tok::Mut)) return type.arguments.push_back(parse_type(p));
    if (!is_function) p.fail(first, "`mut` in a type only marks a parameter of a function type");
    p.advance();
    type.arguments.push_back(finish(p, first, {.kind = TypeKind::Mut, .arguments = {parse_type(p)}}));
  });
  if (p.accept(Tok::Arrow)) {
    type.arguments.push_back(parse_type(p));
  } else if (type.arguments.size() == 1 && !comma) {
    return type.arguments[0];
  }
  return finish(p, start, std::move(type));
}

ast::TypeId parse_type_atom(Parser& p) {
  const Cursor::Level level(p);
  const Span start = p.here();
  switch (p.peek().kind) {
    case Tok::LeftParen: return parse_parenthesised_type(p);
    case Tok::None: return finish(p, start, {.kind = TypeKind::Named, .path = {p.take_name()}});
    case Tok::Ampersand:
      p.advance();
      p.accept(Tok::Mut);
      return finish(p, start, {.kind = TypeKind::Reference, .arguments = {parse_type_atom(p)}});
    case Tok::LeftBracket: p.expected("a type", "a list type is `list[int]`, and a function type `(int, str) -> bool`");
    case Tok::String: p.expected("a type", "a type needs no quotes, even if it is declared further down");
    case Tok::Ellipsis: p.expected("a type", "a tuple has a fixed length; use `list[T]` for any number of values");
    case Tok::Mut: p.fail(start, "expected a type, found `mut`", "`mut` goes before the name: `mut items: list[int]`");
    default: return parse_named(p, "a type");
  }
}

}  // namespace

ast::TypeId parse_type(Parser& p) {
  const Span start = p.here();
  const ast::TypeId first = parse_type_atom(p);
  if (!p.at(Tok::Bar)) return first;
  ast::Type type{.kind = TypeKind::Union, .arguments = {first}};
  while (p.accept(Tok::Bar)) type.arguments.push_back(parse_type_atom(p));
  return finish(p, start, std::move(type));
}

std::vector<ast::TypeId> parse_type_arguments(Parser& p) {
  p.expect(Tok::LeftBracket);
  if (p.at(Tok::RightBracket)) p.expected("a type");
  std::vector<ast::TypeId> arguments;
  parse_comma_list(p, Tok::RightBracket, [&] {
    if (!p.at(Tok::Number)) return arguments.push_back(parse_type(p));
    const Span start = p.here();
    const uint64_t number = parse_plain_integer(p, UINT64_MAX);
    arguments.push_back(finish(p, start, {.kind = TypeKind::Number, .number = number}));
  });
  return arguments;
}

ast::TypeId parse_bound(Parser& p) { return parse_named(p, "a trait"); }

ast::Path parse_path(Parser& p, std::string_view what) {
  ast::Path path{p.expect_name(what)};
  while (p.accept(Tok::Dot) || p.accept(Tok::DoubleColon)) {
    if (!is_word(p.peek().kind)) p.expected("a name", p.at(Tok::Star) ? "import each name that you use" : "");
    p.extend_chain();
    path.push_back(p.take_name());
  }
  return path;
}

}  // namespace incan::syntax
