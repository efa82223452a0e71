#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"
#include "compiler/syntax/habits.hpp"

namespace incan::syntax {
namespace {

using ast::Expr;
using ast::ExprId;
using ast::ExprKind;

/// `a.b.c` or `a::b::c`, as a Name or Members.
ExprId parse_path_expression(Parser& p, std::string_view what) {
  const Cursor::Level level(p);
  ExprId expr;
  const ast::Path path = parse_path(p, what);
  for (const ast::Name& name : path) {
    Expr next{.kind = expr ? ExprKind::Member : ExprKind::Name, .span = path[0].span.to(name.span), .name = name};
    if (expr) next.operands = {expr};
    expr = p.add(std::move(next));
  }
  return expr;
}

ast::Decorator parse_decorator(Parser& p) {
  const Span start = p.here();
  ast::Decorator decorator{.expression = parse_path_expression(p, "the name of a decorator")};
  if (p.at(Tok::LeftBracket) || p.at(Tok::LeftParen)) {
    Expr call{.kind = ExprKind::Call, .operands = {decorator.expression}};
    if (p.at(Tok::LeftBracket)) call.types = parse_type_arguments(p);
    p.expect(Tok::LeftParen);
    parse_comma_list(p, Tok::RightParen, [&] {
      if (!p.at(Tok::Name) || !p.at(Tok::Colon, 1)) return call.items.push_back(parse_argument(p));
      const ast::Name name = p.take_name();
      p.advance();
      decorator.typed_names.emplace_back(name, parse_type(p));
    });
    call.span = p.since(start);
    decorator.expression = p.add(std::move(call));
  }
  expect_line_end(p);
  return decorator;
}

ast::Parameter parse_parameter(Parser& p, FunctionPlace place, bool is_first) {
  ast::Parameter parameter{.is_mut = p.accept(Tok::Mut)};
  if (p.at(Tok::Ampersand)) p.expected("a parameter", "a receiver is written `self` or `mut self`");
  if (p.at(Tok::Self)) {
    parameter.name = p.take_name();
    // The standard library writes the methods of builtin types as functions whose first parameter is `self`.
    const bool is_typed = place == FunctionPlace::Module && p.standard;
    if (!is_first || (place == FunctionPlace::Module && !is_typed)) {
      p.fail(parameter.name.span, "`self` can only be the first parameter of a method");
    }
    if (!is_typed && p.at(Tok::Colon)) p.fail(p.here(), "`self` takes no type", "write `self` or `mut self`");
    if (!is_typed) return parameter;
  } else {
    if (p.accept(Tok::Star)) {
      parameter.rest = ast::Spread::Positional;
    } else if (p.accept(Tok::DoubleStar)) {
      parameter.rest = ast::Spread::Keyword;
    }
    const bool is_plain = !parameter.is_mut && parameter.rest == ast::Spread::None;
    parameter.name = p.expect_name("the name of a parameter");
    if (is_first && is_plain && place == FunctionPlace::Type && parameter.name.text == "cls" && !p.at(Tok::Colon))
      return parameter;
  }
  if (p.at(Tok::Comma) || p.at(Tok::RightParen) || p.at(Tok::Assign)) {
    p.fail(parameter.name.span, fmt::format("the parameter `{}` needs a type", parameter.name.text),
           fmt::format("write, for example, `{}: int`", parameter.name.text));
  }
  p.expect(Tok::Colon);
  parameter.type = parse_type(p);
  if (p.accept(Tok::Assign)) parameter.default_value = parse_expression(p);
  return parameter;
}

void parse_result(Parser& p, ast::Function& function) {
  if (p.at(Tok::Colon) || p.at(Tok::Newline)) {
    p.fail(p.here(), fmt::format("`{}` needs a result type", function.name.text),
           "write `-> Type` before the `:`, or `-> None` if it returns nothing");
  }
  p.expect(Tok::Arrow);
  function.result = parse_type(p);
  if (p.at(Tok::From)) {
    const Span start = p.span(p.advance());
    parse_expression(p);
    p.unsupported(p.since(start), "a borrowed result");
  }
}

void parse_signature(Parser& p, ast::Function& function, FunctionPlace place) {
  if (p.at_word("async")) {
    if (!p.async_enabled) {
      p.report(Code::Syntax, p.here(), "`async` needs the async syntax, which is off", kAsyncHint);
      p.async_enabled = true;  // One import is missing, however many functions need it.
    }
    p.advance();
    function.is_async = true;
  }
  p.expect(Tok::Def);
  function.name =
      place == FunctionPlace::Type && p.at(Tok::From) ? p.take_name() : p.expect_name("the function's name");
  function.type_params = parse_type_params(p);
  p.expect(Tok::LeftParen);
  parse_comma_list(p, Tok::RightParen,
                   [&] { function.parameters.push_back(parse_parameter(p, place, function.parameters.empty())); });
  if (place == FunctionPlace::Type && p.accept(Tok::For)) function.for_trait = parse_bound(p);
  parse_result(p, function);
}

/// Whether this line is a whole declaration: it ends with `: ...`, or has neither `:` nor a block.
bool lacks_body(const Parser& p) {
  const size_t end = p.line_end();
  const Tok last = p.token_at(end - 1).kind;
  return last == Tok::Ellipsis || (last != Tok::Colon && p.token_at(end + 1).kind != Tok::Indent);
}

template <class Signature>
void parse_with_body(Parser& p, ast::Function& function, bool body_is_optional, Signature signature) {
  if (body_is_optional && lacks_body(p)) {
    signature();
    if (p.at(Tok::Colon) && !p.at(Tok::Ellipsis, 1)) expect_block(p);
    if (p.accept(Tok::Colon)) p.expect(Tok::Ellipsis);
    expect_line_end(p);
    return;
  }
  p.saw_yield = false;
  function.body = parse_block(p, signature);
  function.has_body = true;
  function.yields = p.saw_yield;
}

}  // namespace

bool at_function(const Parser& p) { return p.at(Tok::Def) || (p.at(Tok::Def, 1) && p.at_word("async")); }

ast::Function parse_function(Parser& p, ast::Declaration head, FunctionPlace place) {
  ast::Function function{std::move(head)};
  parse_with_body(p, function, place == FunctionPlace::Type || p.standard || p.rust_backed,
                  [&] { parse_signature(p, function, place); });
  return function;
}

ast::Function parse_property(Parser& p, ast::Declaration head) {
  ast::Function property{std::move(head)};
  property.is_property = true;
  parse_with_body(p, property, true, [&] {
    p.advance();
    property.name = p.expect_name("the property's name");
    if (p.at(Tok::LeftParen)) {
      p.fail(p.here(), "a property has no parameter list",
             fmt::format("write `property {} -> Type:`; `self` is implied", property.name.text));
    }
    parse_result(p, property);
  });
  return property;
}

std::vector<ast::Decorator> parse_decorators(Parser& p) {
  std::vector<ast::Decorator> decorators;
  p.rust_backed = false;
  while (p.accept(Tok::At)) {
    if (p.at(Tok::Rust)) {
      p.rust_backed = true;
      p.unsupported(p.span(p.previous()).to(p.span(p.token_at(p.line_end()))), "Rust interop");
      p.skip_line();
    } else {
      decorators.push_back(parse_decorator(p));
    }
  }
  return decorators;
}

std::vector<ast::TypeParam> parse_type_params(Parser& p) {
  std::vector<ast::TypeParam> params;
  if (!p.accept(Tok::LeftBracket)) return params;
  parse_comma_list(p, Tok::RightBracket, [&] {
    ast::TypeParam& param = params.emplace_back(ast::TypeParam{p.expect_name("the name of a type parameter")});
    if (p.at(Tok::Colon)) p.expected("`with`", "a bound is written `T with Trait`, and several `T with (A, B)`");
    if (!p.accept(Tok::With)) return;
    if (p.accept(Tok::LeftParen)) {
      parse_comma_list(p, Tok::RightParen, [&] { param.bounds.push_back(parse_bound(p)); });
    } else {
      param.bounds = {parse_bound(p)};
    }
  });
  return params;
}

ast::Alias parse_alias(Parser& p, ast::Declaration head) {
  ast::Alias alias{std::move(head)};
  alias.name = p.expect_name("a name");
  p.expect(Tok::Assign);
  if (p.at_word("partial") && p.at(Tok::Name, 1)) {
    alias.target = parse_partial(p);
  } else {
    if (p.at(Tok::Name, 1)) p.accept_word("alias");
    alias.target = parse_path_expression(p, "the name of a function or a type");
  }
  expect_line_end(p);
  return alias;
}

bool at_alias(const Parser& p) {
  if (!p.at(Tok::Name) || !p.at(Tok::Assign, 1) || !p.at(Tok::Name, 2)) return false;
  if (p.at_word("partial", 2) || p.at_word("alias", 2)) return true;
  size_t ahead = 3;
  while (p.at(Tok::Dot, ahead) || p.at(Tok::DoubleColon, ahead)) ahead += 2;
  return p.at(Tok::Newline, ahead);
}

}  // namespace incan::syntax
