#pragma once

#include "compiler/syntax/ast.hpp"
#include "compiler/syntax/cursor.hpp"

// What the parts of the recursive-descent parser share. A function that meets an error reports it and throws
// LineAbandoned; `parse_lines` and `parse_suite` catch that and go on with the next line.
namespace incan::syntax {

struct Parser : Cursor {
  using Cursor::Cursor;

  ast::Module* module = nullptr;
  ast::Declarations* declarations = nullptr;  ///< Those being filled: the module's, a `when` block's or the tests'.
  bool standard = false;
  bool async_enabled = false;
  bool vocabulary_imported = false;  ///< An import may have brought keywords that this parser does not know.
  bool rust_backed = false;          ///< The declaration being parsed has a `@rust.…` decorator.
  bool saw_yield = false;
  size_t arm_arrow = 0;  ///< The `=>` that ends the guard being parsed, and so starts no closure.

  ast::ExprId add(ast::Expr&& expr) { return module->exprs.add(std::move(expr)); }
  ast::StmtId add(ast::Stmt&& stmt) { return module->stmts.add(std::move(stmt)); }
  ast::PatternId add(ast::Pattern pattern) { return module->patterns.add(std::move(pattern)); }
  ast::TypeId add(ast::Type type) { return module->types.add(std::move(type)); }
  std::string_view keep(std::string text) { return module->texts.emplace_front(std::move(text)); }
  void unsupported(Span span, std::string what) { declarations->unsupported.push_back({span, std::move(what)}); }
};

// literals.cpp
bool at_literal(const Parser& p);
ast::ExprId parse_literal(Parser& p);
ast::ExprId parse_format_string(Parser& p);
/// Digits without sign or suffix.
uint64_t parse_plain_integer(Parser& p, uint64_t maximum);

// types.cpp
ast::TypeId parse_type(Parser& p);
/// `[A, B]`
std::vector<ast::TypeId> parse_type_arguments(Parser& p);
/// A trait, with any arguments.
ast::TypeId parse_bound(Parser& p);
/// `a.b` or `a::b`
ast::Path parse_path(Parser& p, std::string_view what);

// patterns.cpp
ast::PatternId parse_pattern(Parser& p);

// expressions.cpp
ast::ExprId parse_expression(Parser& p);
ast::Item parse_argument(Parser& p);
/// `partial f(…)`
ast::ExprId parse_partial(Parser& p);

// collections.cpp: each starts at its bracket.
ast::ExprId parse_parenthesised(Parser& p);
ast::ExprId parse_list(Parser& p);
ast::ExprId parse_dict_or_set(Parser& p);
/// `for a, b in`
std::vector<ast::Name> parse_loop_names(Parser& p);

// control.cpp
/// `if`, `loop`, `match` or `race for`
ast::ExprId parse_block_expression(Parser& p);
ast::Stmt parse_while(Parser& p);

// statements.cpp
ast::StmtId parse_statement(Parser& p);
/// One that fits on a line, with the end of that line.
ast::Stmt parse_simple_statement(Parser& p);

// imports.cpp
void parse_import(Parser& p, bool is_public);

// functions.cpp
enum class FunctionPlace : uint8_t { Module, Type };
bool at_function(const Parser& p);
ast::Function parse_function(Parser& p, ast::Declaration head, FunctionPlace place);
ast::Function parse_property(Parser& p, ast::Declaration head);
std::vector<ast::Decorator> parse_decorators(Parser& p);
std::vector<ast::TypeParam> parse_type_params(Parser& p);
bool at_alias(const Parser& p);
ast::Alias parse_alias(Parser& p, ast::Declaration head);

// type_declarations.cpp
ast::TypeDecl parse_type_declaration(Parser& p, ast::Declaration head);

// capabilities.cpp
ast::Global parse_capability(Parser& p, ast::Declaration head);

// layout.cpp
void expect_line_end(Parser& p);
/// `:` and the end of the line, up to the Indent that must follow.
void expect_block(Parser& p);
/// Skips a faulty line, its block, and what goes with it: `else` or `except` blocks, or the thing decorated.
void skip_faulty_construct(Parser& p);
/// Skips a block that only a library's vocabulary could give a meaning, if one starts here.
bool skip_vocabulary_block(Parser& p);

/// Parses elements up to and including `closer`. Returns whether there was a comma.
template <class Element>
bool parse_comma_list(Parser& p, Tok closer, Element element) {
  bool comma = false;
  while (!p.accept(closer)) {
    element();
    if (p.accept(Tok::Comma)) {
      comma = true;
    } else if (!p.at(closer)) {
      p.expected("`,` or `" + std::string(spelling(closer)) + "`");
    }
  }
  return comma;
}

/// Parses lines up to and including the Dedent or End.
template <class Line>
void parse_lines(Parser& p, Line line) {
  const Cursor::Level level(p);
  while (!p.at(Tok::End) && !p.accept(Tok::Dedent)) {
    try {
      if (p.at(Tok::Indent)) {
        p.fail(p.span(p.peek(1)), "unexpected indentation",
               "only a line that ends with `:` opens a block; to continue an expression, put it in parentheses");
      }
      line();
    } catch (const LineAbandoned&) {
      skip_faulty_construct(p);
    }
  }
}

/// `header:` and an indented block, which is parsed even if the header is faulty.
template <class Header, class Line>
void parse_suite(Parser& p, Header header, Line line) {
  try {
    header();
    expect_block(p);
  } catch (const LineAbandoned&) {
    p.skip_line();
  }
  if (p.accept(Tok::Indent)) parse_lines(p, line);
}

template <class Header>
ast::Block parse_block(Parser& p, Header header) {
  ast::Block block;
  parse_suite(p, header, [&] { block.push_back(parse_statement(p)); });
  return block;
}

}  // namespace incan::syntax
