#include "compiler/lower/frame.hpp"

#include <algorithm>

#include "compiler/checked/handles.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/moves.hpp"
#include "compiler/lower/tasks.hpp"

namespace incan::lower {

uint32_t Declaration::callee(sem::Callee callee) {
  output.callees.emplace_back(std::move(callee));
  return output.callees.size() - 1;
}

uint32_t Declaration::callee(ir::Body nested) {
  output.callees.emplace_back(ir::NestedBody{static_cast<uint32_t>(output.bodies.size())});
  output.bodies.push_back(std::move(nested));
  return output.callees.size() - 1;
}

TypeId Frame::result_type() {
  if (task) return task->result;
  return build.body().kind == ir::BodyKind::Generator ? sem::kUnit : build.body().result;
}

ir::LocalId Frame::add_parameter(sem::LocalId variable, ir::Passing passing) {
  ir::LocalId local = declare(variable);
  build.body()[local].passing = passing;
  ++build.body().parameter_count;
  if (passing == ir::Passing::Lent) mark(local, Changes::WhenWritten);
  return local;
}

ir::LocalId Frame::declare(sem::LocalId variable) {
  const sem::Local& declared = (*this)[variable];
  ir::LocalId local = build.local(declared.type, std::string(declared.name));
  variables_[variable] = {declared.type, ir::place_of(local)};
  if (declared.is_mut || declared.is_view) mark(local, Changes::WhenWritten);
  return local;
}

void Frame::declare_alias(sem::LocalId variable) {
  const sem::Local& declared = (*this)[variable];
  ir::StaticId shared(declared.alias_of.index);
  if (!declared.reassigned) {
    variables_[variable] = {declared.type, ir::place_of(shared)};
    return;
  }
  ir::LocalId stand_in = declare(variable);
  mark(stand_in, Changes::WithStatics);
  aliases_.push_back({stand_in, shared, build.copy(declared.type, ir::read(ir::place_of(shared))),
                      build.copy(sem::kBool, ir::bool_constant(true))});
}

void Frame::declare_view(sem::LocalId variable, Item item) {
  auto mark_roots = [&](const Item& each, auto& recurse) -> void {
    if (each.place.local) mark(each.place.local, Changes::WhenWritten);
    for (const Item& part : each.parts) recurse(part, recurse);
  };
  mark_roots(item, mark_roots);
  variables_[variable] = std::move(item);
}

void Frame::share(Frame& outer, sem::LocalId variable, Effects effects, std::vector<ir::Operand>& arguments) {
  auto pass = [&](ir::LocalId local, bool lent) {
    auto known = std::ranges::find(arguments, local, [](const ir::Operand& each) { return ir::local_of(each); });
    if (known != arguments.end()) return ir::LocalId(known - arguments.begin());
    const ir::Local& original = outer.build.body()[local];
    ir::LocalId parameter = build.local(original.type, original.name);
    ++build.body().parameter_count;
    if (lent) build.body()[parameter].passing = ir::Passing::Lent;
    if (lent) mark(parameter, Changes::WhenWritten);
    arguments.push_back(lent ? ir::lend(ir::place_of(local)) : ir::read(local));
    return parameter;
  };
  auto pass_root = [&](ir::LocalId root) {
    const LiveAlias* alias = outer.alias_at(ir::place_of(root));
    // No call changes an `int`, and one that is a position has to be a plain local.
    if (!alias) return pass(root, outer.can_change(root, effects) && outer.build.body()[root].type != sem::kInt);
    ir::LocalId stand_in = pass(root, false);
    if (alias_at(ir::place_of(stand_in))) return stand_in;
    mark(stand_in, Changes::WithStatics);
    aliases_.push_back({stand_in, alias->shared, pass(alias->own, effects.writes), pass(alias->is_shared, false)});
    return stand_in;
  };
  auto reroot = [&](Item& item, auto& recurse) -> void {
    if (item.place.local) item.place.local = pass_root(item.place.local);
    for (ir::Step& step : item.place.path) {
      if (step.position) step.position = pass(step.position, false);
    }
    for (Item& part : item.parts) recurse(part, recurse);
  };
  reroot(variables_[variable] = *outer.find(variable), reroot);
}

const Item* Frame::find(sem::LocalId variable) const {
  auto found = variables_.find(variable);
  return found == variables_.end() ? nullptr : &found->second;
}

const LiveAlias* Frame::alias_at(const ir::Place& place) const {
  auto found = std::ranges::find(aliases_, place.local, &LiveAlias::stand_in);
  return place.is_local() && found != aliases_.end() ? &*found : nullptr;
}

void Frame::mark(ir::LocalId local, Changes changes) {
  changes_.resize(build.body().locals.size());
  changes_[local.index] = std::max(changes_[local.index], changes);
}

bool Frame::can_change(ir::LocalId local, Effects effects) const {
  if (local.index >= changes_.size() || changes_[local.index] == Changes::Never) return false;
  return effects.writes || (effects.calls && changes_[local.index] == Changes::WithStatics);
}

bool Frame::can_change(const ir::Place& place, Effects effects) const {
  bool is_static =
      place.global && declaration.program.globals[sem::GlobalId(place.global.index)].kind == sem::GlobalKind::Static;
  if (is_static ? effects.calls || effects.writes : can_change(place.local, effects)) return true;
  return std::ranges::any_of(place.path, [&](const ir::Step& step) { return can_change(step.position, effects); });
}

void Frame::keep_until_scope_ends(ir::LocalId local) {
  // The fields of a declared type can be cloned, so it holds a generator only through its type arguments.
  auto mentions = [&](sem::TypeKind kind) { return types().mentions(build.body()[local].type, kind); };
  if (mentions(sem::TypeKind::Generator) || mentions(sem::TypeKind::Param) || mentions(sem::TypeKind::Opaque) ||
      sem::holds_cell(declaration.program, build.body()[local].type)) {
    kept_.push_back(local);
  }
}

void Frame::drop_down_to(size_t depth, ir::LocalId spared) {
  for (size_t i = kept_.size(); i > depth; --i) {
    if (kept_[i - 1] != spared) build.perform(ir::Op::Drop, {ir::read(kept_[i - 1])});
  }
}

void Frame::jump(ir::Op op, Exit exit) {
  drop_down_to(exit.depth);
  build.perform(op, {}, exit.label);
}

void Frame::return_value(ir::Operand value) {
  if (task) {
    value = final_step(*this, std::move(value));
    drop_down_to(0);
    build.perform(ir::Op::Yield, {std::move(value)});
    return build.return_value(ir::unit_constant());
  }
  if (!kept_.empty() && std::holds_alternative<ir::Read>(value) && !ir::local_of(value)) {
    value = ir::read(build.copy(result_type(), std::move(value)));
  }
  drop_down_to(0, ir::local_of(value));
  build.return_value(std::move(value));
}

void Frame::deliver(Destination destination, ir::Operand value) {
  if (destination.kind == Destination::Kind::Local)
    build.assign(ir::place_of(destination.local), std::move(value));
  else if (destination.kind == Destination::Kind::Caller)
    return_value(std::move(value));
}

void Frame::deliver(Destination destination, TypeId type, ir::Op op, std::vector<ir::Operand> operands,
                    uint32_t index) {
  if (destination.kind == Destination::Kind::Local) {
    return build.emit(op, ir::place_of(destination.local), std::move(operands), index);
  }
  bool is_call = op == ir::Op::Call || op == ir::Op::CallValue;
  if (is_call && (type == sem::kUnit || type == sem::kNever)) return build.perform(op, std::move(operands), index);
  deliver(destination, ir::read(build.compute(op, type, std::move(operands), index)));
}

void Frame::finish() {
  ir::Body& body = build.body();
  build.span = body.span;
  if (result_type() == sem::kUnit) {
    return_value(ir::unit_constant());
  } else {
    build.fail(ir::str_constant("function `" + body.name + "` ended without returning a value"));
  }
  resolve_aliases(body.statements, aliases_);
  remove_drops_of_moved(declaration, body);
}

}  // namespace incan::lower
