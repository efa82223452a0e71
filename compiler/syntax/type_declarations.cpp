#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::TypeDecl;
using ast::TypeDeclKind;

void parse_adoptions(Parser& p, TypeDecl& type) {
  if (!p.accept(Tok::With)) return;
  const auto adoption = [&] { type.adoptions.push_back(parse_bound(p)); };
  if (p.accept(Tok::LeftParen)) {
    parse_comma_list(p, Tok::RightParen, adoption);
    return;
  }
  do {
    adoption();
  } while (p.accept(Tok::Comma));
}

ast::Field parse_field(Parser& p, ast::Declaration head) {
  ast::Field field{std::move(head)};
  if (is_reserved(p.peek().kind) && p.at(Tok::Colon, 1)) {
    p.fail(p.here(), fmt::format("the reserved word `{}` cannot name a field", p.text(p.peek())),
           fmt::format("write `{0}_ as \"{0}\": Type` to keep it as the JSON key", p.text(p.peek())));
  }
  if (p.at(Tok::Mut) || p.at(Tok::Let)) p.expected("a field", "write `name: Type`; a field is as mutable as its owner");
  if (!p.at(Tok::Name)) p.expected("a field or a method");
  field.name = p.take_name();
  if (p.accept(Tok::LeftBracket)) {
    parse_comma_list(p, Tok::RightBracket, [&] {
      const ast::Name key = p.expect_name("a metadata key");
      p.expect(Tok::Assign);
      // `renamed_from` may list several names.
      field.metadata.push_back({.value = p.at(Tok::LeftBracket) ? parse_list(p) : parse_literal(p), .name = key});
    });
  }
  if (p.at(Tok::As)) {
    const ast::Name key{"alias", p.span(p.advance())};
    if (!p.at(Tok::String)) p.expected("the alias, as a string");
    field.metadata.push_back({.value = parse_literal(p), .name = key});
  }
  if (!p.accept(Tok::Colon)) p.expected("`:` and the field's type");
  field.type = parse_type(p);
  if (p.accept(Tok::Assign)) field.default_value = parse_expression(p);
  if (p.at(Tok::Comma)) p.expected("the end of the line", "each field has a line of its own, with no comma");
  expect_line_end(p);
  return field;
}

ast::ExprId parse_raw_value(Parser& p) {
  const Span start = p.here();
  const bool negative = p.at(Tok::Number, 1) && p.accept(Tok::Minus);
  if (!p.at(Tok::String) && !p.at(Tok::Number)) p.expected("a string, an integer or `alias Variant`");
  const ast::ExprId literal = parse_literal(p);
  if (!negative) return literal;
  return p.add(ast::Expr{
      .kind = ast::ExprKind::Unary, .op = ast::Operator::Negate, .span = p.since(start), .operands = {literal}});
}

ast::Variant parse_variant(Parser& p) {
  if (p.at(Tok::Case)) p.expected("a variant", "a variant is just its name: leave out `case`");
  ast::Variant variant{.name = p.at(Tok::None) ? p.take_name() : p.expect_name("a variant")};
  if (p.accept(Tok::LeftParen)) {
    parse_comma_list(p, Tok::RightParen, [&] {
      if (p.at(Tok::Name) && p.at(Tok::Colon, 1)) {
        p.fail(p.here(), "a variant's payload has no field names", "list the types alone, or carry a model");
      }
      variant.payload.push_back(parse_type(p));
    });
  }
  if (p.accept(Tok::Assign)) {
    if (p.accept_word("alias")) {
      variant.alias_of = p.expect_name("the name of a variant");
    } else {
      variant.raw = parse_raw_value(p);
    }
  }
  if (p.at(Tok::Comma)) p.expected("the end of the line", "each variant has a line of its own, with no comma");
  expect_line_end(p);
  return variant;
}

void parse_member(Parser& p, TypeDecl& type) {
  if (p.accept(Tok::String) || p.accept(Tok::Pass)) return expect_line_end(p);
  const Span start = p.here();
  const bool is_decorated = p.at(Tok::At);
  ast::Declaration head{.decorators = parse_decorators(p)};
  head.is_public = !p.at(Tok::Colon, 1) && p.accept(Tok::Pub);

  if (at_function(p) && !p.at(Tok::Colon, 1)) {
    if (head.is_public) {
      p.report(Code::Syntax, p.span(p.previous()), "a method cannot be `pub`",
               "remove it: methods are as visible as their type");
    }
    return type.methods.push_back(parse_function(p, std::move(head), FunctionPlace::Type));
  }
  if (is_decorated) p.fail(start, "inside a type, only a method can have decorators");
  if (p.at_word("property") && p.at(Tok::Name, 1)) {
    if (type.kind == TypeDeclKind::Enum || type.kind == TypeDeclKind::Newtype) {
      p.fail(p.here(), "only models, classes and traits have properties", "write a method instead");
    }
    return type.methods.push_back(parse_property(p, std::move(head)));
  }
  if (type.kind == TypeDeclKind::Enum) {
    if (head.is_public) p.fail(start, "a variant cannot be `pub`", "remove it: variants are as visible as their enum");
    if (!type.methods.empty()) p.expected("a method", "an enum's variants come before its methods");
    return type.variants.push_back(parse_variant(p));
  }
  if (at_alias(p)) return type.aliases.push_back(parse_alias(p, std::move(head)));
  if (type.kind == TypeDeclKind::Trait) {
    p.expected("a method", "a trait has no fields; it can demand one with `@requires(name: Type)`");
  }
  if (type.kind == TypeDeclKind::Newtype) p.expected("a method", "a newtype has no fields; its value is `self.0`");
  type.fields.push_back(parse_field(p, std::move(head)));
}

void parse_header(Parser& p, TypeDecl& type) {
  type.name = p.expect_name("the type's name");
  type.type_params = parse_type_params(p);
  if (type.kind == TypeDeclKind::Enum && p.accept(Tok::LeftParen)) {
    if (!p.at_word("str") && !p.at_word("int"))
      p.expected("`str` or `int`", "an enum without values needs no parentheses");
    type.underlying = parse_type(p);
    p.expect(Tok::RightParen);
  }
  if (p.at(Tok::LeftParen)) {
    p.fail(p.here(), "a type's parents are not written in parentheses",
           "a class inherits by `class Child extends Parent:`, and any type adopts traits by `with Trait`");
  }
  if (p.at(Tok::Extends)) {
    if (type.kind != TypeDeclKind::Class)
      p.fail(p.here(), "only a class can extend another type", "traits are adopted by `with Trait`");
    p.advance();
    type.parent = p.expect_name("the name of a class");
  }
  parse_adoptions(p, type);
}

/// `type A = B`, `type A = newtype B`, `newtype A = B` or `type A = rusttype B`.
void parse_definition(Parser& p, TypeDecl& type) {
  bool is_newtype = p.advance().kind == Tok::Newtype;
  type.name = p.expect_name("the type's name");
  type.type_params = parse_type_params(p);
  p.expect(Tok::Assign);
  if (p.at_word("rusttype") && p.at(Tok::Name, 1)) {
    p.unsupported(p.span(p.advance()), "`rusttype`");
    type.kind = TypeDeclKind::Newtype;
    type.underlying = parse_type(p);
    p.skip_line();
    p.skip_block();
    return;
  }
  is_newtype = is_newtype || p.accept(Tok::Newtype);
  type.kind = is_newtype ? TypeDeclKind::Newtype : TypeDeclKind::Alias;
  type.underlying = parse_type(p);
  if (is_newtype) parse_adoptions(p, type);
  if (!p.at(Tok::Colon)) return expect_line_end(p);
  if (!is_newtype) p.fail(p.here(), "a type alias has no body", "for a type with methods, write `= newtype Type:`");
  parse_suite(
      p, [] {}, [&] { parse_member(p, type); });
}

}  // namespace

TypeDecl parse_type_declaration(Parser& p, ast::Declaration head) {
  TypeDecl type{std::move(head)};
  switch (p.peek().kind) {
    case Tok::Model: type.kind = TypeDeclKind::Model; break;
    case Tok::Class: type.kind = TypeDeclKind::Class; break;
    case Tok::Trait: type.kind = TypeDeclKind::Trait; break;
    case Tok::Enum: type.kind = TypeDeclKind::Enum; break;
    default: parse_definition(p, type); return type;
  }
  p.advance();
  parse_suite(
      p, [&] { parse_header(p, type); }, [&] { parse_member(p, type); });
  return type;
}

}  // namespace incan::syntax
