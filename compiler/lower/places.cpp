#include "compiler/lower/places.hpp"

#include <algorithm>
#include <stdexcept>

#include "compiler/checked/handles.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expressions.hpp"
#include "compiler/lower/operands.hpp"

namespace incan::lower {
namespace {

using sem::ExprKind;

/// The item that a variable, or a part of an unbuilt pair, stands for.
const Item* find_item(const Frame& frame, const sem::Expr& expr) {
  if (expr.kind == ExprKind::Local) return frame.find(sem::LocalId(expr.index));
  const Item* whole = expr.kind == ExprKind::Field ? find_item(frame, frame[expr.operands[0]]) : nullptr;
  return whole && !whole->parts.empty() ? &whole->parts[expr.index] : nullptr;
}

uint32_t dict_function(Frame& frame, std::string_view name, TypeId dict) {
  sem::FunctionId function = frame.declaration.library.function("core.dict", name);
  return frame.declaration.callee({function, frame.types()[dict].arguments});
}

/// The list or dict of an Element or Entry, and then its index or key.
std::pair<ir::Place, ir::Operand> evaluate_subscript(Frame& frame, const sem::Expr& expr) {
  ir::Place base = locate(frame, expr.operands[0]);
  frame.build.span = frame[expr.operands[0]].span;
  secure_place(frame, base, frame[expr.operands[0]].type, frame.effects(expr.operands[1]));
  SavedKeys keys(frame, expr.operands[0], base, frame.effects(expr.operands[1]));
  ir::Operand subscript = evaluate(frame, expr.operands[1]);
  frame.build.span = expr.span;
  keys.look_up(frame);
  return {std::move(base), std::move(subscript)};
}

ir::Place locate_element(Frame& frame, const sem::Expr& expr) {
  auto [list, index] = evaluate_subscript(frame, expr);
  ir::LocalId position = ir::local_of(index);
  return ir::element_of(std::move(list), position ? position : frame.build.copy(sem::kInt, std::move(index)));
}

ir::Place locate_entry(Frame& frame, const sem::Expr& expr) {
  auto [dict, key] = evaluate_subscript(frame, expr);
  uint32_t entry_of = dict_function(frame, "entry_of", frame[expr.operands[0]].type);
  ir::LocalId entry = frame.build.compute(ir::Op::Call, sem::kInt, {ir::read(dict), std::move(key)}, entry_of);
  return ir::value_of(std::move(dict), entry);
}

ir::Place locate_narrowed(Frame& frame, const sem::Expr& expr) {
  ir::Place place = locate(frame, expr.operands[0]);
  TypeId type = frame[expr.operands[0]].type;
  if (frame.types().kind(type) == sem::TypeKind::Option) {
    place = ir::payload_of(std::move(place), incnsem::kSomeVariant);
    type = frame.types().argument(type);
  }
  bool is_union = frame.types().kind(type) == sem::TypeKind::Union;
  return is_union && type != expr.type ? member_of(std::move(place), expr.type) : place;
}

/// Whether two expressions spell the same place, with nothing to compute on the way.
bool same_place(const Frame& frame, const sem::Expr& a, const sem::Expr& b) {
  if (a.kind != b.kind || a.kind > ExprKind::Narrow) return false;
  const std::vector<ir::Literal>& constants = frame.declaration.source.constants;
  if (a.kind == ExprKind::Constant) return constants[a.index] == constants[b.index];
  auto same = [&](sem::ExprId left, sem::ExprId right) { return same_place(frame, frame[left], frame[right]); };
  return a.index == b.index && std::ranges::equal(a.operands, b.operands, same);
}

bool is_field_path(const Frame& frame, const sem::Expr& expr) {
  if (expr.kind == ExprKind::Field) return is_field_path(frame, frame[expr.operands[0]]);
  return expr.kind == ExprKind::Local || expr.kind == ExprKind::Global;
}

bool joins_lists(const Frame& frame, const sem::Expr& expr) {
  if (expr.kind != ExprKind::Call) return false;
  const sem::Program& program = frame.declaration.program;
  const sem::Function& callee = program.functions[frame.declaration.source.callees[expr.index].function];
  return callee.name == "concat" && program.modules[callee.module].path == "std::core::list";
}

/// Where an assignment adds text or items to the end of its own target, the operand that reads the target.
sem::ExprId appended_to(const Frame& frame, const sem::Expr& assignment) {
  const sem::Expr& value = frame[assignment.operands[1]];
  if (!is_concat(value) && !joins_lists(frame, value)) return {};
  sem::ExprId head = value.operands[0];
  while (is_concat(frame[head])) head = frame[head].operands[0];
  bool is_target = assignment.kind == ExprKind::Update ? frame[head].kind == ExprKind::Current
                                                       : same_place(frame, frame[head], frame[assignment.operands[0]]);
  return is_target ? head : sem::ExprId();
}

void append_in_place(Frame& frame, const sem::Expr& assignment, const ir::Place& target) {
  const sem::Expr& joining = frame[assignment.operands[1]];
  SavedKeys keys(frame, assignment.operands[0], target, frame.effects(assignment.operands[1]));
  bool is_text = is_concat(joining);
  std::vector<ir::Operand> pieces = is_text ? evaluate_pieces(frame, joining) : evaluate_operands(frame, joining);
  if (!frame.build.reachable()) return;
  keys.look_up(frame);
  ir::Operand head = std::move(pieces.front());
  pieces.erase(pieces.begin());
  if (pieces.size() != 1) pieces = {ir::read(frame.build.compute(ir::Op::Concat, sem::kStr, pieces))};
  std::vector<ir::Operand> arguments = {ir::lend(target), std::move(pieces[0])};
  separate_from_lent(frame, arguments, {joining.type, joining.type});
  // The old value was saved if evaluating the rest could change it. Putting it back leaves the target its only owner.
  if (std::get<ir::Read>(head).place != target) frame.build.assign(target, std::move(head));
  if (is_text) return frame.build.perform(incnsem::Intrinsic::StrAppend, std::move(arguments));
  sem::FunctionId extend = frame.declaration.library.function("core.list", "extend");
  frame.build.perform(ir::Op::Call, std::move(arguments),
                      frame.declaration.callee({extend, frame.types()[joining.type].arguments}));
}

/// Assigns to a place that is already located.
void store(Frame& frame, const sem::Expr& assignment, const ir::Place& target) {
  sem::ExprId source = assignment.operands[1];
  if (const LiveAlias* found = frame.alias_at(target)) {
    LiveAlias alias = *found;
    lower_into(frame, source, Destination::in(alias.own));
    return frame.build.assign(ir::place_of(alias.is_shared), ir::bool_constant(false));
  }
  bool is_own_local = target.is_local() && frame.build.body()[target.local].passing == ir::Passing::Owned;
  if (is_own_local && sem::holds_cell(frame.declaration.program, frame[source].type)) {
    // The old guard or channel end lasts until the new value is there.
    ir::LocalId value = evaluate_into_temporary(frame, source);
    frame.build.perform(ir::Op::Drop, {ir::read(target)});
    return frame.build.assign(target, ir::read(value));
  }
  if (is_own_local && !frame.effects(source).writes) return lower_into(frame, source, Destination::in(target.local));
  if (appended_to(frame, assignment)) return append_in_place(frame, assignment, target);
  SavedKeys keys(frame, assignment.operands[0], target, frame.effects(source));
  ir::Operand value = evaluate(frame, source);
  frame.build.span = frame[assignment.operands[0]].span;
  keys.look_up(frame);
  frame.build.assign(target, std::move(value));
}

void insert_entry(Frame& frame, const sem::Expr& entry, ir::Operand value, TypeId value_type) {
  auto [dict, key] = evaluate_subscript(frame, entry);
  TypeId dict_type = frame[entry.operands[0]].type;
  std::vector<ir::Operand> arguments = {ir::lend(std::move(dict)), std::move(key), std::move(value)};
  separate_from_lent(frame, arguments, {dict_type, frame[entry.operands[1]].type, value_type});
  frame.build.perform(ir::Op::Call, std::move(arguments), dict_function(frame, "insert", dict_type));
}

}  // namespace

bool is_place(const sem::Expr& expr) {
  return (expr.kind >= ExprKind::Local && expr.kind <= ExprKind::Narrow) || expr.kind == ExprKind::Current;
}

ir::Place locate(Frame& frame, sem::ExprId id) {
  const sem::Expr& expr = frame[id];
  if (!frame.build.reachable()) return ir::place_of(frame.build.local(expr.type));
  if (const Item* item = find_item(frame, expr)) return locate(frame, *item);
  switch (expr.kind) {
    case ExprKind::Global: return ir::place_of(ir::StaticId(expr.index));
    case ExprKind::Field: return ir::field_of(locate(frame, expr.operands[0]), expr.index);
    case ExprKind::RequiredField:
      return ir::extended(locate(frame, expr.operands[0]), {ir::Step::Kind::Required, expr.index});
    case ExprKind::Element: return locate_element(frame, expr);
    case ExprKind::Entry: return locate_entry(frame, expr);
    case ExprKind::Narrow: return locate_narrowed(frame, expr);
    case ExprKind::Current: return frame.updated;
    case ExprKind::Local: throw std::logic_error("a variable is used outside its scope");
    default: return ir::place_of(evaluate_into_temporary(frame, id));
  }
}

ir::Place locate(Frame& frame, const Item& item) {
  if (item.parts.empty()) return item.place;
  std::vector<ir::Operand> fields;
  fields.reserve(item.parts.size());
  for (const Item& part : item.parts) fields.push_back(ir::read(locate(frame, part)));
  return ir::place_of(frame.build.compute(ir::Op::MakeRecord, item.type, std::move(fields)));
}

void pin_positions(Frame& frame, ir::Place& place, Effects later) {
  for (ir::Step& step : place.path) {
    if (frame.can_change(step.position, later)) step.position = frame.build.copy(sem::kInt, ir::read(step.position));
  }
}

void secure_place(Frame& frame, ir::Place& place, TypeId type, Effects later) {
  pin_positions(frame, place, later);
  if (!later.calls || !ir::can_fail(place)) return;
  sem::TypeKind kind = frame.types().kind(type);
  if (kind >= sem::TypeKind::Bytes && kind <= sem::TypeKind::Dict) {
    frame.build.compute(ir::Op::Length, sem::kInt, {ir::read(place)});
  } else {
    frame.build.copy(type, ir::read(place));
  }
}

SavedKeys::SavedKeys(Frame& frame, sem::ExprId id, const ir::Place& place, Effects later) {
  if (!frame.can_change(ir::Place{place.local, place.global}, later)) return;
  ir::Place dict = place;
  for (; frame[id].kind >= ExprKind::Field && frame[id].kind <= ExprKind::Narrow; id = frame[id].operands[0]) {
    if (frame[id].kind != ExprKind::Entry) continue;
    while (!dict.path.empty() && dict.path.back().kind != ir::Step::Kind::Value) dict.path.pop_back();
    if (dict.path.empty()) return;
    ir::LocalId position = dict.path.back().position;
    dict.path.pop_back();
    TypeId type = frame[frame[id].operands[0]].type;
    ir::LocalId key = frame.build.copy(frame.types().argument(type), ir::read(ir::key_of(dict, position)));
    entries_.insert(entries_.begin(), {dict, type, key, position});
  }
}

void SavedKeys::look_up(Frame& frame) const {
  for (const Entry& entry : entries_) {
    frame.build.emit(ir::Op::Call, ir::place_of(entry.position), {ir::read(entry.dict), ir::read(entry.key)},
                     dict_function(frame, "entry_of", entry.dict_type));
  }
}

ir::Place member_of(ir::Place base, TypeId member) {
  return ir::extended(std::move(base), {ir::Step::Kind::Member, member.index});
}

void lower_assignment(Frame& frame, const sem::Expr& expr) {
  sem::ExprId target = expr.operands[0];
  sem::ExprId source = expr.operands[1];
  if (expr.kind == ExprKind::Update) {
    ir::Place place = locate(frame, target);
    pin_positions(frame, place, frame.effects(source));
    ir::Place outer = std::exchange(frame.updated, place);
    store(frame, expr, place);
    frame.updated = std::move(outer);
  } else if (is_field_path(frame, frame[target])) {
    store(frame, expr, locate(frame, target));
  } else if (sem::ExprId head = appended_to(frame, expr); head && !frame.effects(source).writes) {
    append_in_place(frame, expr, locate(frame, head));
  } else {
    ir::Operand value = evaluate(frame, source);
    keep_value(frame, value, frame[source].type, frame.effects(target));
    if (frame[target].kind == ExprKind::Entry) {
      return insert_entry(frame, frame[target], std::move(value), frame[source].type);
    }
    ir::Place place = locate(frame, target);
    frame.build.span = frame[target].span;
    frame.build.assign(std::move(place), std::move(value));
  }
}

}  // namespace incan::lower
