#include "compiler/check/finish.hpp"

#include <algorithm>

#include "compiler/check/bounds.hpp"
#include "compiler/check/literals.hpp"

namespace incan::check {
namespace {

class Finisher {
 public:
  explicit Finisher(BodyContext& cx) : cx_(cx), draft_(cx.tree.body), body_(std::make_unique<sem::Body>()) {}

  std::unique_ptr<sem::Body> finish(ExprId root, bool has_errors) {
    quiet_ = has_errors;
    body_->root = copy(root);
    body_->parameters = draft_.parameters;
    // What is still open now belongs to a reading that was given up.
    quiet_ = true;
    for (sem::Local local : draft_.locals) {
      local.type = settled(local.type, local.span);
      body_->locals.add(local);
    }
    for (const auto& [type, span] : draft_.annotations) {
      body_->annotations.emplace_back(settled(type, span), span);
    }
    return std::move(body_);
  }

 private:
  TypeId settled(TypeId type, Span span) {
    if (!cx_.is_known(type)) {
      if (!std::exchange(quiet_, true)) {
        cx_.refuse(span, fmt::format("cannot infer the whole of this type: `{}`", cx_.display(type)),
                   "annotate the binding, or give the type arguments");
      }
      cx_.inference.unify(type, sem::kError);
    }
    return cx_.resolve(type);
  }

  uint32_t add_constant(ir::Literal value) {
    body_->constants.push_back(std::move(value));
    return body_->constants.size() - 1;
  }

  uint32_t copy_callee(sem::Callee callee, Span span) {
    for (const Obligation& obligation : obligations_of(cx_, callee, span)) {
      require(cx_, obligation);
    }
    for (TypeId& argument : callee.type_arguments) {
      argument = settled(argument, span);
    }
    body_->callees.push_back(std::move(callee));
    return body_->callees.size() - 1;
  }

  PatternId copy(PatternId id) {
    sem::Pattern pattern = draft_.patterns[id];
    pattern.type = settled(pattern.type, pattern.span);
    pattern.index =
        pattern.kind == sem::PatternKind::Constant ? add_constant(draft_.constants[pattern.index]) : pattern.index;
    std::ranges::transform(pattern.parts, pattern.parts.begin(), [&](PatternId part) { return copy(part); });
    return body_->patterns.add(std::move(pattern));
  }

  ExprId copy(ExprId id) {
    if (!id) {
      return id;
    }
    sem::Expr expr = draft_.exprs[id];
    std::ranges::transform(expr.operands, expr.operands.begin(), [&](ExprId operand) { return copy(operand); });
    std::ranges::transform(expr.patterns, expr.patterns.begin(), [&](PatternId pattern) { return copy(pattern); });
    if (expr.kind == ExprKind::Call || expr.kind == ExprKind::FunctionRef) {
      expr.index = copy_callee(draft_.callees[expr.index], expr.span);
    }
    expr.type = settled(expr.type, expr.span);
    if (expr.kind == ExprKind::Constant) {
      const auto number = cx_.numbers.find(id);
      expr.index = add_constant(number == cx_.numbers.end() ? draft_.constants[expr.index]
                                                            : number_value(cx_, number->second, expr.type, expr.span));
    }
    return body_->exprs.add(std::move(expr));
  }

  BodyContext& cx_;
  const sem::Body& draft_;
  std::unique_ptr<sem::Body> body_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<sem::Body> finish_body(BodyContext& cx, ExprId root, bool has_errors) {
  for (const Obligation& obligation : cx.obligations) {
    require(cx, obligation);
  }
  cx.inference.apply_fallbacks();
  return Finisher(cx).finish(root, has_errors);
}

}  // namespace incan::check
