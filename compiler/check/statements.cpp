#include "compiler/check/statements.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/assertions.hpp"
#include "compiler/check/assignments.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/iteration.hpp"

namespace incan::check {

void check_statements(BodyContext& cx, std::span<const ast::StmtId> statements, Exprs& out) {
  for (const ast::StmtId id : statements) {
    const ast::Stmt& statement = cx.syntax[id];
    switch (statement.kind) {
      case ast::StmtKind::Error: out.push_back(cx.tree.error(statement.span)); break;
      case ast::StmtKind::Pass: break;
      case ast::StmtKind::Expression:
        if (cx.syntax[statement.value].kind != ast::ExprKind::String) {
          out.push_back(check_expression(cx, statement.value));
        }
        break;
      case ast::StmtKind::Assign: check_assignment(cx, statement, out); break;
      case ast::StmtKind::Unpack: check_unpacking(cx, statement, out); break;
      case ast::StmtKind::Update: check_update(cx, statement, out); break;
      case ast::StmtKind::Return: out.push_back(check_return(cx, statement)); break;
      case ast::StmtKind::Break:
      case ast::StmtKind::Continue: out.push_back(check_loop_exit(cx, statement)); break;
      case ast::StmtKind::Assert: out.push_back(check_assert(cx, statement)); break;
      case ast::StmtKind::While: out.push_back(check_while(cx, statement)); break;
      case ast::StmtKind::For: out.push_back(check_for(cx, statement)); break;
      case ast::StmtKind::Unsafe: check_statements(cx, statement.body, out); break;
    }
  }
}

namespace {

/// Whether the last statement of a function is an expression that gives its result.
bool gives_result(const ast::Module& syntax, const ast::Stmt& last) {
  if (last.kind != ast::StmtKind::Expression) {
    return false;
  }
  const ast::Expr& written = syntax[last.value];
  return written.kind == ast::ExprKind::Match
             ? std::ranges::any_of(written.arms, [](const ast::Arm& arm) { return static_cast<bool>(arm.value); })
             : written.kind != ast::ExprKind::If && written.kind != ast::ExprKind::String;
}

bool tests_type(BodyContext& cx, ExprId id) {
  const sem::Expr& expr = cx.tree[id];
  return is_standard_call(cx, id, "std::core::operations", "is_instance") ||
         (expr.kind == ExprKind::Primitive && expr.op == ir::Op::Tag) ||
         std::ranges::any_of(expr.operands, [&](ExprId operand) { return operand && tests_type(cx, operand); });
}

/// Whether control plainly gets past the statement. It may not after tests that exhaust a union, or a call such as
/// `fail` of `std.testing`.
bool plainly_continues(BodyContext& cx, ExprId id) {
  const sem::Expr& expr = cx.tree[id];
  const auto continues = [&](ExprId part) { return plainly_continues(cx, part); };
  if (expr.type == sem::kNever || expr.type == sem::kError) {
    return false;
  }
  switch (expr.kind) {
    case ExprKind::Block: return expr.operands.empty() || continues(expr.operands.back());
    case ExprKind::Call: return !is_standard_call(cx, id, "std::testing", "fail");
    case ExprKind::If: {
      const bool is_assert = cx.tree[expr.operands[1]].kind == ExprKind::Fail;
      const bool falls_through = expr.operands.size() == 2
                                     ? !is_assert && !tests_type(cx, expr.operands[0])
                                     : continues(expr.operands[2]) && !tests_type(cx, expr.operands[0]);
      return falls_through || continues(expr.operands[1]);
    }
    case ExprKind::Match:
      for (size_t arm = 2; arm < expr.operands.size(); arm += 2) {
        if (continues(expr.operands[arm])) {
          return true;
        }
      }
      return false;
    default: return true;
  }
}

ExprId check_result_block(BodyContext& cx, const ast::Function& syntax) {
  if (syntax.body.empty() || !gives_result(cx.syntax, cx.syntax[syntax.body.back()])) {
    return check_block(cx, syntax.body, syntax.name.span);
  }
  Exprs statements;
  check_statements(cx, std::span(syntax.body).first(syntax.body.size() - 1), statements);
  const ExprId last = check_expression(cx, cx.syntax[syntax.body.back()].value, cx.result);
  const TypeId type = cx.type_of(last);
  // A last statement without a value may be a call that never returns.
  statements.push_back(
      type == sem::kUnit || type == sem::kNever
          ? last
          : cx.tree.add(ExprKind::Return, sem::kNever, cx.tree[last].span, {coerce(cx, last, cx.result)}));
  return cx.tree.block(std::move(statements), syntax.name.span);
}

}  // namespace

ExprId check_block(BodyContext& cx, const ast::Block& block, Span span) {
  const Locals::Scope scope(cx.locals);
  Exprs statements;
  check_statements(cx, block, statements);
  return cx.tree.block(std::move(statements), span);
}

ExprId check_function_body(BodyContext& cx, const ast::Function& syntax) {
  if (cx.result == sem::kUnit) {
    return check_block(cx, syntax.body, syntax.name.span);
  }
  const ExprId block = check_result_block(cx, syntax);
  const bool is_generator = cx.kind_of(cx.result) == TypeKind::Generator;
  const bool is_stub = cx.tree[block].operands.empty() && !is_generator;
  if (cx.result != sem::kError && !is_stub && !cx.in_standard() && plainly_continues(cx, block)) {
    cx.refuse(syntax.name.span,
              fmt::format("`{}` can reach its end without returning a `{}`", syntax.name.text,
                          cx.display(cx.program.functions[cx.function].result)),
              is_generator ? "`yield` the items, or return a generator" : "end every path with `return`");
  }
  return block;
}

}  // namespace incan::check
