#include "compiler/lower/expressions.hpp"

#include <stdexcept>

#include "compiler/ir/walk.hpp"
#include "compiler/lower/loops.hpp"
#include "compiler/lower/nested_bodies.hpp"
#include "compiler/lower/operands.hpp"
#include "compiler/lower/patterns.hpp"
#include "compiler/lower/places.hpp"
#include "compiler/lower/tasks.hpp"

namespace incan::lower {
namespace {

using sem::ExprKind;

bool is_negation(const sem::Expr& expr) { return expr.kind == ExprKind::Primitive && expr.op == ir::Op::Not; }

bool short_circuits(const Frame& frame, const sem::Expr& expr) {
  if (is_negation(expr)) return short_circuits(frame, frame[expr.operands[0]]);
  return expr.kind == ExprKind::And || expr.kind == ExprKind::Or;
}

template <class Then, class Else>
void branch(Frame& frame, sem::ExprId condition, Then&& then, Else&& otherwise) {
  if (!short_circuits(frame, frame[condition])) {
    ir::Operand value = evaluate(frame, condition);
    frame.build.span = frame[condition].span;
    return frame.build.if_else(std::move(value), then, otherwise);
  }
  frame.build.block([&](uint32_t done) {
    frame.build.block([&](uint32_t failed) {
      jump_if(frame, condition, false, frame.exit_to(failed));
      then();
      frame.build.break_out(done);
    });
    otherwise();
  });
}

void lower_logic(Frame& frame, const sem::Expr& expr, Destination destination) {
  auto rest = [&] { lower_into(frame, expr.operands[1], destination); };
  auto decided = [&] { frame.deliver(destination, ir::bool_constant(expr.kind == ExprKind::Or)); };
  if (expr.kind == ExprKind::And)
    branch(frame, expr.operands[0], rest, decided);
  else
    branch(frame, expr.operands[0], decided, rest);
}

/// The `If` that is the whole of this one's `else`, if there is one.
const sem::Expr* next_branch(const Frame& frame, const sem::Expr& expr) {
  const bool has_else = expr.operands.size() > 2 && expr.operands[2];
  return has_else && frame[expr.operands[2]].kind == ExprKind::If ? &frame[expr.operands[2]] : nullptr;
}

/// Tests that leave one block, where nesting would be too deep for rustc and for passes that look into every `else`.
void lower_flat_branches(Frame& frame, std::span<const sem::Expr* const> branches, Destination destination) {
  frame.build.block([&](uint32_t done) {
    for (const sem::Expr* each : branches) {
      auto taken = [&] {
        lower_into(frame, each->operands[1], destination);
        frame.build.break_out(done);
      };
      if (frame.build.reachable()) branch(frame, each->operands[0], taken, [] {});
    }
    const std::vector<sem::ExprId>& last = branches.back()->operands;
    if (last.size() > 2 && last[2]) lower_into(frame, last[2], destination);
  });
}

void lower_if(Frame& frame, const sem::Expr& expr, Destination destination) {
  constexpr size_t kMostNestedBranches = 32;
  std::vector<const sem::Expr*> branches;
  for (const sem::Expr* each = &expr; each; each = next_branch(frame, *each)) branches.push_back(each);
  if (branches.size() > kMostNestedBranches) return lower_flat_branches(frame, branches, destination);
  auto arm = [&](size_t operand) {
    if (operand < expr.operands.size() && expr.operands[operand])
      lower_into(frame, expr.operands[operand], destination);
  };
  branch(
      frame, expr.operands[0], [&] { arm(1); }, [&] { arm(2); });
}

void lower_block(Frame& frame, const sem::Expr& expr, Destination destination) {
  frame.scope([&] {
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      lower_into(frame, expr.operands[i], i + 1 == expr.operands.size() ? destination : Destination());
    }
  });
}

/// Returns early on `Err` or `None`, and otherwise gives the place of the payload.
ir::Place unwrap_or_return(Frame& frame, const sem::Expr& expr) {
  ir::Place outcome = ir::place_of(evaluate_into_temporary(frame, expr.operands[0]));
  bool is_option = frame.types().kind(frame[expr.operands[0]].type) == sem::TypeKind::Option;
  uint32_t success = is_option ? incnsem::kSomeVariant : incnsem::kOkVariant;
  frame.build.span = expr.span;
  frame.build.switch_on(ir::read(outcome), 2, [&](uint32_t variant) {
    if (variant == success) return;
    std::vector<ir::Operand> error;
    if (!is_option) error.push_back(ir::read(ir::payload_of(outcome, variant)));
    frame.deliver(Destination::caller(), frame.result_type(), ir::Op::MakeVariant, std::move(error), variant);
  });
  return ir::payload_of(outcome, success);
}

void lower_read(Frame& frame, sem::ExprId id, Destination destination) {
  const sem::Expr& expr = frame[id];
  ir::Place place = locate(frame, id);
  frame.build.span = expr.span;
  if (destination.kind == Destination::Kind::Nowhere && ir::can_fail(place)) {
    frame.build.copy(expr.type, ir::read(place));
  }
  frame.deliver(destination, ir::read(place));
}

void lower_jump(Frame& frame, const sem::Expr& expr) {
  bool has_value = !expr.operands.empty() && expr.operands[0];
  Destination destination = expr.kind == ExprKind::Return ? Destination::caller() : frame.loop.destination;
  frame.build.span = expr.span;
  if (expr.kind == ExprKind::Continue) return frame.jump(ir::Op::Continue, frame.loop.exit);
  if (has_value)
    lower_into(frame, expr.operands[0], destination);
  else
    frame.deliver(destination, ir::unit_constant());
  if (expr.kind == ExprKind::Break) frame.jump(ir::Op::Break, frame.loop.exit);
}

void dispatch(Frame& frame, sem::ExprId id, Destination destination) {
  const sem::Expr& expr = frame[id];
  Declaration& declaration = frame.declaration;
  frame.build.span = expr.span;
  if (makes_task(frame, expr)) return lower_task_call(frame, expr, destination);
  switch (expr.kind) {
    case ExprKind::Constant: return frame.deliver(destination, evaluate(frame, id));
    case ExprKind::Local:
    case ExprKind::Global:
    case ExprKind::Field:
    case ExprKind::RequiredField:
    case ExprKind::Element:
    case ExprKind::Entry:
    case ExprKind::Narrow:
    case ExprKind::Current: return lower_read(frame, id, destination);
    case ExprKind::Primitive:
      return frame.deliver(destination, expr.type, expr.op,
                           is_concat(expr) ? evaluate_pieces(frame, expr) : evaluate_operands(frame, expr), expr.index);
    case ExprKind::And:
    case ExprKind::Or: return lower_logic(frame, expr, destination);
    case ExprKind::Call: {
      std::vector<ir::Operand> arguments = evaluate_operands(frame, expr);
      uint32_t callee = declaration.callee(declaration.source.callees[expr.index]);
      return frame.deliver(destination, expr.type, ir::Op::Call, std::move(arguments), callee);
    }
    case ExprKind::CallValue:
      return frame.deliver(destination, expr.type, ir::Op::CallValue, evaluate_operands(frame, expr));
    case ExprKind::FunctionRef:
      return frame.deliver(destination, expr.type, ir::Op::MakeClosure, {},
                           declaration.callee(declaration.source.callees[expr.index]));
    case ExprKind::Closure: return lower_closure(frame, expr, destination);
    case ExprKind::LazyBlock: return lower_lazy_block(frame, expr, destination);
    case ExprKind::Catch: return lower_catch(frame, expr, destination);
    case ExprKind::Try: return frame.deliver(destination, ir::read(unwrap_or_return(frame, expr)));
    case ExprKind::Await: return lower_await(frame, expr, destination);
    case ExprKind::Race: return lower_race(frame, expr, destination);
    case ExprKind::Block: return lower_block(frame, expr, destination);
    case ExprKind::Let: return lower_let(frame, expr);
    case ExprKind::Assign:
    case ExprKind::Update: return lower_assignment(frame, expr);
    case ExprKind::If: return lower_if(frame, expr, destination);
    case ExprKind::Match: return lower_match(frame, expr, destination);
    case ExprKind::Loop: return lower_loop(frame, expr, destination);
    case ExprKind::For: return lower_for(frame, expr);
    case ExprKind::Break:
    case ExprKind::Continue:
    case ExprKind::Return: return lower_jump(frame, expr);
    case ExprKind::Yield: return frame.build.perform(ir::Op::Yield, evaluate_operands(frame, expr));
    case ExprKind::Fail: return frame.build.perform(ir::Op::Fail, evaluate_operands(frame, expr));
    default: throw std::logic_error("an expression without a value reached lowering");
  }
}

}  // namespace

void lower_into(Frame& frame, sem::ExprId id, Destination destination) {
  if (!frame.build.reachable()) return;
  const sem::Expr& expr = frame[id];
  if (expr.type != sem::kUnit && expr.type != sem::kNever) return dispatch(frame, id, destination);
  dispatch(frame, id, Destination());
  if (!frame.build.reachable()) return;
  frame.build.span = expr.span;
  if (expr.type == sem::kUnit)
    frame.deliver(destination, ir::unit_constant());
  else
    frame.build.fail(ir::str_constant("entered unreachable code"));
}

ir::Operand evaluate(Frame& frame, sem::ExprId id) {
  const sem::Expr& expr = frame[id];
  if (expr.kind == ExprKind::Constant) return ir::Constant{expr.type, frame.declaration.source.constants[expr.index]};
  if (expr.type == sem::kUnit) {
    lower_into(frame, id, Destination());
    return ir::unit_constant();
  }
  if (is_place(expr)) return ir::read(locate(frame, id), expr.span);
  return ir::read(evaluate_into_temporary(frame, id), expr.span);
}

ir::LocalId evaluate_into_temporary(Frame& frame, sem::ExprId id) {
  ir::LocalId temporary = frame.build.local(frame[id].type);
  lower_into(frame, id, Destination::in(temporary));
  return temporary;
}

void jump_if(Frame& frame, sem::ExprId condition, bool value, Exit exit) {
  const sem::Expr& expr = frame[condition];
  if (is_negation(expr)) return jump_if(frame, expr.operands[0], !value, exit);
  if (!short_circuits(frame, expr)) {
    auto leave_if = [&](bool found) {
      if (found == value) frame.jump(ir::Op::Break, exit);
    };
    return branch(
        frame, condition, [&] { leave_if(true); }, [&] { leave_if(false); });
  }
  bool deciding = expr.kind == ExprKind::Or;
  if (value == deciding) {
    jump_if(frame, expr.operands[0], value, exit);
    return jump_if(frame, expr.operands[1], value, exit);
  }
  frame.build.block([&](uint32_t stay) {
    jump_if(frame, expr.operands[0], deciding, frame.exit_to(stay));
    jump_if(frame, expr.operands[1], value, exit);
  });
}

}  // namespace incan::lower
