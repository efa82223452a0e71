#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::ExprId;
using ast::ExprKind;
using ast::Stmt;
using ast::StmtKind;

bool is_name(const Parser& p, ExprId id) { return p.module->exprs[id].kind == ExprKind::Name; }

void require_place(Parser& p, ExprId id) {
  const ast::Expr& target = p.module->exprs[id];
  if (target.kind == ExprKind::Name || target.kind == ExprKind::Member || target.kind == ExprKind::Index) return;
  const bool is_unpacking = target.kind == ExprKind::Tuple || target.kind == ExprKind::List;
  p.fail(target.span, "only a name, a field or an element can be assigned to",
         is_unpacking                     ? "to unpack a tuple, leave out the brackets: `a, b = pair`"
         : target.kind == ExprKind::Slice ? "build a new list from the parts: `xs = xs[:i] + middle + xs[j:]`"
                                          : "");
}

/// From the comma after the first target.
void parse_unpacking(Parser& p, Stmt& stmt) {
  stmt.kind = StmtKind::Unpack;
  const Span comma = p.here();
  while (p.accept(Tok::Comma)) {
    if (p.at(Tok::Star)) p.fail(p.here(), "unpacking has no `*rest`", "take the rest with a slice: `rest = items[1:]`");
    stmt.targets.push_back(parse_expression(p));
  }
  if (p.at(Tok::Newline)) p.fail(comma, "a tuple needs parentheses here", "write `(a, b)`");
  for (const ExprId target : stmt.targets) {
    require_place(p, target);
    if (is_name(p, stmt.targets[0]) && !is_name(p, target)) {
      p.fail(p.module->exprs[target].span, "an unpacking that starts with a name can only assign names",
             "put a field or an element first, or assign it in a statement of its own");
    }
  }
  p.expect(Tok::Assign);
  const Span start = p.here();
  stmt.value = parse_expression(p);
  if (!p.at(Tok::Comma)) return;
  ast::Expr tuple{.kind = ExprKind::Tuple, .items = {{.value = stmt.value}}};
  while (p.accept(Tok::Comma)) tuple.items.push_back({.value = parse_expression(p)});
  tuple.span = p.since(start);
  stmt.value = p.add(std::move(tuple));
}

void parse_assigned_value(Parser& p, Stmt& stmt) {
  stmt.kind = StmtKind::Assign;
  stmt.value = parse_expression(p);
  while (!stmt.type && p.at(Tok::Assign) && !p.at_line_start()) {
    if (!is_name(p, stmt.targets[0]) || !is_name(p, stmt.value)) {
      p.fail(p.here(), "a chained assignment takes names only", "assign fields and elements one by one");
    }
    p.advance();
    stmt.targets.push_back(stmt.value);
    stmt.value = parse_expression(p);
  }
}

/// What follows the first target of any kind of assignment.
Stmt parse_assignment(Parser& p, ast::Binder binder, ExprId target) {
  Stmt stmt{.binder = binder, .targets = {target}};
  if (p.at(Tok::Comma)) {
    parse_unpacking(p, stmt);
    return stmt;
  }
  if (p.at(Tok::Colon)) {
    if (!is_name(p, target)) p.expected("the end of the line", "only a variable can be given a type here");
    p.advance();
    stmt.type = parse_type(p);
  }
  require_place(p, target);
  if (p.at(Tok::Update) && binder == ast::Binder::Bare && !stmt.type) {
    stmt.kind = StmtKind::Update;
    stmt.op = p.advance().op;
    stmt.value = parse_expression(p);
    return stmt;
  }
  p.expect(Tok::Assign, "a variable gets its first value where it is declared");
  parse_assigned_value(p, stmt);
  return stmt;
}

Stmt parse_binding(Parser& p) {
  const Token& keyword = p.advance();
  if (keyword.kind == Tok::Let && p.at(Tok::Mut)) {
    p.fail(p.span(keyword).to(p.here()), "Incan has no `let mut`", "write `mut name = value`");
  }
  if (p.at(Tok::LeftParen)) p.expected("a name", "to unpack a tuple, leave out the parentheses: `let a, b = pair`");
  const ast::Name name = p.expect_name("a name");
  const ExprId target = p.add(ast::Expr{.kind = ExprKind::Name, .span = name.span, .name = name});
  return parse_assignment(p, keyword.kind == Tok::Let ? ast::Binder::Let : ast::Binder::Mut, target);
}

bool at_assignment_operator(const Parser& p, size_t ahead) {
  return p.at(Tok::Assign, ahead) || p.at(Tok::Update, ahead) || p.at(Tok::Colon, ahead) || p.at(Tok::Comma, ahead);
}

Stmt parse_assert(Parser& p) {
  p.advance();
  Stmt stmt{.kind = StmtKind::Assert, .value = parse_expression(p)};
  if (p.at_line_start()) return stmt;
  if (p.accept_word("raises")) stmt.type = parse_type(p);
  if (p.accept(Tok::Comma)) stmt.message = parse_expression(p);
  return stmt;
}

Stmt parse_jump(Parser& p, StmtKind kind) {
  p.advance();
  return {.kind = kind, .value = p.at(Tok::Newline) ? ExprId() : parse_expression(p)};
}

Stmt parse_without_line_end(Parser& p) {
  if (is_reserved(p.peek().kind) && !p.at(Tok::Self) && (p.at(Tok::Assign, 1) || p.at(Tok::Update, 1)))
    p.expect_name("a name");
  switch (p.peek().kind) {
    case Tok::Return: return parse_jump(p, StmtKind::Return);
    case Tok::Break: return parse_jump(p, StmtKind::Break);
    case Tok::Continue: p.advance(); return {.kind = StmtKind::Continue};
    case Tok::Pass:
    case Tok::Ellipsis: p.advance(); return {.kind = StmtKind::Pass};
    case Tok::Let:
    case Tok::Mut: return parse_binding(p);
    default: break;
  }
  if (p.at_word("assert") && !at_assignment_operator(p, 1) && !p.at(Tok::Dot, 1)) return parse_assert(p);
  const ExprId first = parse_expression(p);
  const bool ends_with_comma = p.at(Tok::Comma) && p.at(Tok::Newline, 1);
  if (!p.at_line_start() && !ends_with_comma && at_assignment_operator(p, 0))
    return parse_assignment(p, ast::Binder::Bare, first);
  return {.kind = StmtKind::Expression, .value = first};
}

Stmt parse_for(Parser& p) {
  Stmt loop{.kind = StmtKind::For};
  loop.body = parse_block(p, [&] {
    loop.names = parse_loop_names(p);
    loop.value = parse_expression(p);
  });
  return loop;
}

/// Explains a keyword that starts no statement.
void refuse_misplaced_keyword(Parser& p) {
  const std::string_view word = p.text(p.peek());
  if (p.at(Tok::Def) || (p.at(Tok::Def, 1) && word == "async")) {
    p.fail(p.here(), "a function cannot be declared inside another",
           "move it to the module, or use a closure: `double = (x) => x * 2`");
  }
  switch (p.peek().kind) {
    case Tok::Elif:
    case Tok::Else:
      p.fail(p.here(), fmt::format("this `{}` follows no `if`", word),
             "it must be indented like its `if`; loops have no `else`");
    case Tok::Case: p.fail(p.here(), "this `case` is outside a `match`", "indent it under `match value:`");
    case Tok::With:
      p.fail(p.here(), "Incan has no `with` statement",
             "assign the value to a variable; it is released when its block ends");
    case Tok::Class:
    case Tok::Const:
    case Tok::Enum:
    case Tok::From:
    case Tok::Import:
    case Tok::Model:
    case Tok::Newtype:
    case Tok::Pub:
    case Tok::Static:
    case Tok::Trait:
    case Tok::Type:
      if (!is_word(p.peek(1).kind)) p.expect_name("a statement");
      p.fail(p.here(), fmt::format("`{}` is allowed only at the top level of a module", word),
             p.at(Tok::Const) ? "inside a function, write `let name = value`" : "move it out of the function");
    default: break;
  }
}

}  // namespace

Stmt parse_simple_statement(Parser& p) {
  const Span start = p.here();
  const bool is_inline = !p.at_line_start();
  Stmt stmt = parse_without_line_end(p);
  stmt.span = p.since(start);
  if (is_inline && p.at(Tok::Comma) && p.at(Tok::Newline, 1))
    p.fail(p.here(), "an arm ends with its line", "remove the `,`");
  expect_line_end(p);
  return stmt;
}

ast::StmtId parse_statement(Parser& p) {
  const Span start = p.here();
  Stmt stmt;
  if (p.at(Tok::While)) {
    stmt = parse_while(p);
  } else if (p.at(Tok::For)) {
    stmt = parse_for(p);
  } else if (p.at(Tok::Colon, 1) && p.at(Tok::Newline, 2) && p.accept_word("unsafe")) {
    stmt = {.kind = StmtKind::Unsafe, .body = parse_block(p, [] {})};
  } else if (skip_vocabulary_block(p)) {
    stmt.kind = StmtKind::Pass;
  } else {
    refuse_misplaced_keyword(p);
    return p.add(parse_simple_statement(p));
  }
  stmt.span = p.since(start);
  return p.add(std::move(stmt));
}

}  // namespace incan::syntax
