#include <fmt/core.h>

#include "compiler/syntax/grammar.hpp"

namespace incan::syntax {
namespace {

using ast::Expr;
using ast::ExprKind;

void parse_condition(Parser& p, ast::PatternId& pattern, ast::ExprId& condition) {
  if (p.accept(Tok::Let)) {
    pattern = parse_pattern(p);
    p.expect(Tok::Assign);
  }
  condition = parse_expression(p);
}

Expr parse_if(Parser& p) {
  Expr expr{.kind = ExprKind::If};
  const bool is_if_let = p.at(Tok::Let, 1);
  bool is_last = false;
  do {
    p.extend_chain();  // Each branch becomes the `else` of the one before.
    const Token& keyword = p.advance();
    is_last = keyword.kind == Tok::Else && !p.at(Tok::If);
    ast::Branch branch;
    branch.body = parse_block(p, [&] {
      if (keyword.kind == Tok::If) return parse_condition(p, branch.pattern, branch.condition);
      if (is_if_let && expr.branches.size() == 1) {
        p.fail(p.span(keyword), fmt::format("`if let` cannot have an `{}`", p.text(keyword)),
               "use `match`, with `_` for the other cases");
      }
      if (is_last) return;
      if (keyword.kind == Tok::Else) p.fail(p.span(keyword).to(p.here()), "Incan has no `else if`", "write `elif`");
      if (p.at(Tok::Let)) p.fail(p.here(), "Incan has no `elif let`", "use `match`, or an `if let` inside `else:`");
      branch.condition = parse_expression(p);
    });
    expr.branches.push_back(std::move(branch));
  } while (!is_last && (p.at(Tok::Elif) || p.at(Tok::Else)));
  return expr;
}

/// An expression that a `=>` may follow, as in `n if (n > 0) => …`.
ast::ExprId parse_before_arrow(Parser& p) {
  size_t index = p.position();
  for (; p.token_at(index).kind > Tok::Newline && p.token_at(index).kind != Tok::FatArrow; ++index) {
    index = std::max<size_t>(index, p.token_at(index).closer);
  }
  p.arm_arrow = index;
  return parse_expression(p);
}

/// What follows the `=>` or the `:` of an arm.
void parse_arm_body(Parser& p, ast::Arm& arm) {
  const bool may_have_value = p.previous().kind == Tok::FatArrow;
  if (p.at(Tok::Newline)) {
    if (!p.at(Tok::Indent, 1)) p.expected("the arm's body", "write it on this line, or indented on the next");
    p.advance();
    p.advance();
    parse_lines(p, [&] { arm.body.push_back(parse_statement(p)); });
    return;
  }
  ast::Stmt statement = parse_simple_statement(p);
  if (may_have_value && statement.kind == ast::StmtKind::Expression) {
    arm.value = statement.value;
  } else {
    arm.body = {p.add(std::move(statement))};
  }
}

ast::Arm parse_match_arm(Parser& p) {
  const bool is_case = p.accept(Tok::Case);
  ast::Arm arm{.pattern = parse_pattern(p)};
  if (p.accept(Tok::If)) arm.guard = parse_before_arrow(p);
  if (!p.accept(is_case ? Tok::Colon : Tok::FatArrow)) {
    p.fail(p.here(), is_case ? "expected `:` after the pattern" : "expected `=>` after the pattern",
           p.at(Tok::Comma)         ? "a tuple pattern needs parentheses, and alternatives are joined by `|`"
           : p.at(Tok::DoubleColon) ? "a variant is written `Enum.Variant`"
                                    : "an arm is `pattern => value`, or `case pattern:` and a block");
  }
  parse_arm_body(p, arm);
  return arm;
}

Expr parse_match(Parser& p) {
  p.advance();
  Expr expr{.kind = ExprKind::Match, .operands = {{}}};
  parse_suite(
      p, [&] { expr.operands[0] = parse_expression(p); }, [&] { expr.arms.push_back(parse_match_arm(p)); });
  return expr;
}

ast::Arm parse_race_arm(Parser& p) {
  if (!p.accept_word("await")) p.expected("`await`", "an arm of a race is `await task() => value`");
  ast::Arm arm{.guard = parse_before_arrow(p)};
  p.expect(Tok::FatArrow);
  parse_arm_body(p, arm);
  return arm;
}

Expr parse_race(Parser& p) {
  p.advance();
  p.expect(Tok::For);
  Expr expr{.kind = ExprKind::Race};
  parse_suite(
      p, [&] { expr.name = p.expect_name("a name for the winner's value"); },
      [&] { expr.arms.push_back(parse_race_arm(p)); });
  return expr;
}

Expr parse_loop(Parser& p) {
  p.advance();
  Expr expr{.kind = ExprKind::Loop};
  expr.branches.push_back({.body = parse_block(p, [] {})});
  return expr;
}

bool has_alternatives(const ast::Module& module, ast::PatternId id) {
  const ast::Pattern& pattern = module[id];
  return pattern.kind == ast::PatternKind::Or ||
         std::ranges::any_of(pattern.parts, [&](ast::PatternId part) { return has_alternatives(module, part); });
}

}  // namespace

ast::ExprId parse_block_expression(Parser& p) {
  const Span start = p.here();
  if (p.peek().bracketed) {
    p.fail(start, fmt::format("`{}` cannot stand inside brackets", p.text(p.peek())),
           "its block needs lines of its own: assign it to a variable first");
  }
  Expr expr = p.at(Tok::If)      ? parse_if(p)
              : p.at(Tok::Match) ? parse_match(p)
              : p.at(Tok::Loop)  ? parse_loop(p)
                                 : parse_race(p);
  expr.span = p.since(start);
  return p.add(std::move(expr));
}

ast::Stmt parse_while(Parser& p) {
  p.advance();
  ast::Stmt loop{.kind = ast::StmtKind::While};
  loop.body = parse_block(p, [&] {
    parse_condition(p, loop.pattern, loop.value);
    if (loop.pattern && has_alternatives(*p.module, loop.pattern)) {
      p.fail(p.module->patterns[loop.pattern].span, "the pattern of `while let` cannot have alternatives",
             "use `match` inside `loop:`");
    }
  });
  return loop;
}

}  // namespace incan::syntax
