#include "compiler/lower/nested_bodies.hpp"

#include <set>

#include "compiler/lower/expressions.hpp"
#include "compiler/lower/places.hpp"

namespace incan::lower {
namespace {

using sem::ExprKind;

/// The variables of `frame` that the expression uses.
void collect_variables(const Frame& frame, sem::ExprId id, std::set<sem::LocalId>& variables) {
  if (!id) return;
  const sem::Expr& expr = frame[id];
  if (expr.kind == ExprKind::Local && frame.find(sem::LocalId(expr.index))) variables.emplace(expr.index);
  for (sem::ExprId operand : expr.operands) collect_variables(frame, operand, variables);
}

std::set<sem::LocalId> outer_variables(const Frame& frame, const sem::Expr& expr) {
  std::set<sem::LocalId> variables;
  collect_variables(frame, expr.operands[0], variables);
  return variables;
}

/// Passes a copy of each outer variable that `expr` reads.
std::vector<ir::Operand> capture(Frame& outer, Frame& inner, const sem::Expr& expr) {
  std::vector<ir::Operand> captures;
  for (sem::LocalId variable : outer_variables(outer, expr)) {
    inner.add_parameter(variable, ir::Passing::Owned);
    captures.push_back(ir::read(locate(outer, *outer.find(variable))));
  }
  return captures;
}

}  // namespace

void lower_closure(Frame& frame, const sem::Expr& expr, Destination destination) {
  const sem::Type& type = frame.types()[expr.type];
  ir::Body body{
      .name = "<closure>", .span = expr.span, .hidden = frame.build.body().hidden, .result = type.arguments.back()};
  Frame inner(frame.declaration, body);
  std::vector<ir::Operand> captures = capture(frame, inner, expr);
  body.capture_count = body.parameter_count;
  for (size_t i = 0; i < expr.locals.size(); ++i) {
    inner.add_parameter(expr.locals[i],
                        i < type.marked.size() && type.marked[i] ? ir::Passing::Lent : ir::Passing::Owned);
  }
  lower_into(inner, expr.operands[0], body.result == sem::kUnit ? Destination() : Destination::caller());
  inner.finish();
  frame.deliver(destination, expr.type, ir::Op::MakeClosure, std::move(captures),
                frame.declaration.callee(std::move(body)));
}

void lower_lazy_block(Frame& frame, const sem::Expr& expr, Destination destination) {
  ir::Body body{.name = "<generator>",
                .span = expr.span,
                .kind = ir::BodyKind::Generator,
                .hidden = frame.build.body().hidden,
                .result = expr.type};
  Frame inner(frame.declaration, body);
  std::vector<ir::Operand> captures = capture(frame, inner, expr);
  lower_into(inner, expr.operands[0], Destination());
  inner.finish();
  frame.deliver(destination, expr.type, ir::Op::Call, std::move(captures), frame.declaration.callee(std::move(body)));
}

void lower_catch(Frame& frame, const sem::Expr& expr, Destination destination) {
  ir::Body body{.name = "<assert>", .span = expr.span, .hidden = true, .result = sem::kUnit};
  Frame inner(frame.declaration, body);
  std::vector<ir::Operand> arguments;
  for (sem::LocalId variable : outer_variables(frame, expr)) {
    inner.share(frame, variable, frame.effects(expr.operands[0]), arguments);
  }
  lower_into(inner, expr.operands[0], Destination());
  inner.finish();
  frame.deliver(destination, expr.type, ir::Op::CallCatching, std::move(arguments),
                frame.declaration.callee(std::move(body)));
}

}  // namespace incan::lower
