#include "compiler/lower/operands.hpp"

#include <algorithm>
#include <numeric>

#include "compiler/ir/walk.hpp"
#include "compiler/lower/expressions.hpp"
#include "compiler/lower/places.hpp"

namespace incan::lower {
namespace {

using sem::ExprKind;

void copy_to_temporary(Frame& frame, ir::Read& read, TypeId type) {
  Span outer = std::exchange(frame.build.span, read.span.file ? read.span : frame.build.span);
  read.place = ir::place_of(frame.build.copy(type, ir::read(std::move(read.place), read.span)));
  frame.build.span = outer;
}

/// Whether a marked parameter gets the argument itself. Otherwise the call does not change it, and gets a copy.
bool can_lend(const Frame& frame, const sem::Expr& call, size_t operand) {
  const sem::Expr* root = &frame[call.operands[operand]];
  while (root->kind >= ExprKind::Field && root->kind <= ExprKind::Narrow) root = &frame[root->operands[0]];
  if (root->kind == ExprKind::Local) return is_changeable(frame[sem::LocalId(root->index)]);
  if (root->kind != ExprKind::Global) return true;
  const sem::Program& program = frame.declaration.program;
  if (call.kind != ExprKind::Call || program.globals[sem::GlobalId(root->index)].kind != sem::GlobalKind::Static) {
    return false;
  }
  // Other code may read the static by its name, which it could not do while that is lent.
  const sem::Function& callee = program.functions[frame.declaration.source.callees[call.index].function];
  return program.modules[callee.module].standard || (operand == 0 && callee.parameters[0].name == "self");
}

ir::Operand evaluate_marked(Frame& frame, const sem::Expr& call, size_t operand, Effects later) {
  sem::ExprId id = call.operands[operand];
  ir::Place place =
      can_lend(frame, call, operand) ? locate(frame, id) : ir::place_of(evaluate_into_temporary(frame, id));
  frame.build.span = frame[id].span;
  secure_place(frame, place, frame[id].type, later);
  return ir::lend(std::move(place), frame[id].span);
}

void collect_pieces(const Frame& frame, const sem::Expr& concat, std::vector<sem::ExprId>& pieces) {
  for (sem::ExprId operand : concat.operands) {
    if (is_concat(frame[operand]))
      collect_pieces(frame, frame[operand], pieces);
    else
      pieces.push_back(operand);
  }
}

}  // namespace

void keep_value(Frame& frame, ir::Operand& value, TypeId type, Effects later) {
  auto* read = std::get_if<ir::Read>(&value);
  if (read && (frame.can_change(read->place, later) || (later.acts && ir::can_fail(read->place)))) {
    copy_to_temporary(frame, *read, type);
  }
}

std::vector<ir::Operand> evaluate_operands(Frame& frame, const sem::Expr& expr) {
  size_t count = expr.operands.size();
  std::vector<uint32_t> order = expr.order;
  if (order.empty()) {
    order.resize(count);
    std::iota(order.begin(), order.end(), 0);
  }
  // The statement reads its operands by position, so in any other order none that can fail may wait for it.
  std::vector<Effects> later(count, {.acts = !std::ranges::is_sorted(order)});
  for (size_t turn = count; turn > 1; --turn) {
    later[turn - 2] = later[turn - 1];
    later[turn - 2] |= frame.effects(expr.operands[order[turn - 1]]);
  }

  std::vector<ir::Operand> operands(count);
  std::vector<TypeId> types(count);
  std::vector<SavedKeys> lent_keys;
  for (size_t turn = 0; turn < count; ++turn) {
    size_t position = order[turn];
    types[position] = frame[expr.operands[position]].type;
    if (frame.declaration.effects.is_marked(expr, position)) {
      operands[position] = evaluate_marked(frame, expr, position, later[turn]);
      lent_keys.emplace_back(frame, expr.operands[position], std::get<ir::Read>(operands[position]).place, later[turn]);
    } else {
      operands[position] = evaluate(frame, expr.operands[position]);
      keep_value(frame, operands[position], types[position], later[turn]);
    }
  }
  frame.build.span = expr.span;
  for (const SavedKeys& keys : lent_keys) keys.look_up(frame);
  separate_from_lent(frame, operands, types);
  return operands;
}

bool is_concat(const sem::Expr& expr) {
  return expr.kind == ExprKind::Primitive && expr.op == ir::Op::Concat && !expr.operands.empty();
}

std::vector<ir::Operand> evaluate_pieces(Frame& frame, const sem::Expr& concat) {
  sem::Expr flat{.kind = ExprKind::Primitive, .span = concat.span};
  collect_pieces(frame, concat, flat.operands);
  return evaluate_operands(frame, flat);
}

void separate_from_lent(Frame& frame, std::vector<ir::Operand>& arguments, const std::vector<TypeId>& types) {
  for (size_t lent = 0; lent < arguments.size(); ++lent) {
    if (!ir::is_lent(arguments[lent])) continue;
    const ir::Place& place = std::get<ir::Read>(arguments[lent]).place;
    for (size_t other = 0; other < arguments.size(); ++other) {
      auto* read = std::get_if<ir::Read>(&arguments[other]);
      if (read && other != lent && ir::may_overlap(read->place, place)) copy_to_temporary(frame, *read, types[other]);
    }
  }
}

bool is_changeable(const sem::Local& variable) {
  return variable.is_mut || variable.marked || variable.is_view || variable.alias_of;
}

}  // namespace incan::lower
