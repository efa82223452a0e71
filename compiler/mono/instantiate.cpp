#include "compiler/mono/instantiate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/checked/handles.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/mono/malformed.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::mono {
namespace {

using ir::Op;
using sem::TypeKind;
using StepKind = ir::Step::Kind;

/// Locals keep their checker types until all statements are done, since generic steps are resolved by those.
class Instantiator {
 public:
  Instantiator(Worklist& worklist, const Instance& instance, const ir::GenericFunction& generic, ir::Body body)
      : worklist_(worklist),
        types_(worklist.types()),
        program_(worklist.library().program()),
        instance_(instance),
        generic_(generic),
        body_(std::move(body)) {}

  ir::Body run() {
    const bool has_unchecked_keys = instance_.is_user_code || program_.functions[instance_.callee.function].published;
    for (ir::Local& local : body_.locals) {
      if (has_unchecked_keys) check_keys(local.type);
      local.type = canonical(local.type);
    }
    rewrite(body_.statements);
    for (ir::Local& local : body_.locals) local.type = worklist_.runtime_types().of(local.type);
    body_.result = runtime(body_.result);
    return std::move(body_);
  }

 private:
  TypeId revealed(TypeId written) { return types_.revealed(program_.callee_type(instance_.callee, written)); }
  TypeId canonical(TypeId written) { return types_.canonical(revealed(written)); }
  TypeId runtime(TypeId written) { return worklist_.runtime_types().of(revealed(written)); }
  bool is_generic(TypeId written) const { return program_.types.mentions(written, TypeKind::Param); }

  /// The rules have seen every key type but those that depend on a type parameter.
  void check_keys(TypeId written) {
    if (!is_generic(written)) return;
    const sem::Type& shape = program_.types[written];
    for (const TypeId argument : shape.arguments) check_keys(argument);
    if ((shape.kind != TypeKind::Set && shape.kind != TypeKind::Dict) || shape.frozen) return;
    const TypeId key = revealed(shape.arguments[0]);
    if (rules::supports(program_, key, sem::Derive::Eq) && rules::supports(program_, key, sem::Derive::Hash)) return;
    worklist_.report(Code::KeyNotHashable,
                     fmt::format("`{}` cannot be a set element or a dict key, as `{}` needs it to be",
                                 program_.display(key), program_.functions[instance_.callee.function].name),
                     program_.types.kind(key) == TypeKind::Nominal ? "add `@derive(Eq, Hash)` to its declaration" : "",
                     {instance_.origin.chosen, body_.span});
  }

  void rewrite(ir::Block& block) {
    ir::Block rewritten;
    rewritten.reserve(block.size());
    for (ir::Statement& statement : block) {
      if (statement.op == Op::Drop) keep_handles_alive(statement);
      if (statement.op == Op::Drop && !worklist_.holds_generator(body_[ir::local_of(statement.operands[0])].type)) {
        continue;
      }
      ir::for_each_place(statement, [&](ir::Place& place) { resolve(place, statement.span, rewritten); });
      for (ir::Operand& operand : statement.operands) {
        if (auto* constant = std::get_if<ir::Constant>(&operand)) constant->type = runtime(constant->type);
      }
      if (ir::names_function(statement.op)) link(statement);
      for (ir::Block& nested : statement.blocks) rewrite(nested);
      rewritten.push_back(std::move(statement));
    }
    block = std::move(rewritten);
  }

  /// A program can tell when a guard or a channel end is released, so the end of its scope becomes a use that no later
  /// pass will move.
  void keep_handles_alive(ir::Statement& drop) const {
    if (!instance_.is_user_code || !sem::holds_cell(program_, body_[ir::local_of(drop.operands[0])].type)) return;
    drop.op = Op::Intrinsic;
    drop.index = static_cast<uint32_t>(incnsem::Intrinsic::KeepAlive);
    ir::reset_ownership(drop);
  }

  void link(ir::Statement& statement) {
    const auto& target = generic_.callees[statement.index];
    if (const auto* nested = std::get_if<ir::NestedBody>(&target)) {
      statement.index = instance_.bodies[nested->index].index;
      return;
    }
    sem::Callee callee = std::get<sem::Callee>(target);
    Origin origin = instance_.origin;
    if (instance_.is_user_code) {
      origin.used = statement.span;
      if (std::ranges::none_of(callee.type_arguments, [&](TypeId type) { return is_generic(type); })) {
        origin = Origin::at(statement.span);
      }
    }
    for (TypeId& argument : callee.type_arguments) argument = revealed(argument);
    link(statement, callee, origin);
  }

  void link(ir::Statement& statement, const sem::Callee& callee, const Origin& origin) {
    const Plan& plan = worklist_.plan(callee);
    const auto* primitive = std::get_if<Primitive>(&plan);
    const auto* known = std::get_if<Known>(&plan);
    if (const auto* refusal = std::get_if<Unsupported>(&plan)) {
      return worklist_.report(refusal->code, refusal->message, refusal->hint, origin);
    }
    if (statement.op != Op::Call || (!primitive && !known)) {
      statement.index = worklist_.request(callee, origin).index;
      return;
    }
    const TypeId result = types_.canonical(program_.callee_type(callee, program_.functions[callee.function].result));
    statement.op = primitive ? primitive->op : Op::Use;
    statement.index = primitive ? primitive->index : 0;
    if (known) statement.operands = {ir::Constant{worklist_.runtime_types().of(result), known->value}};
    if (!statement.target && statement.op < Op::Call) statement.target = temporary(result);
    ir::reset_ownership(statement);
  }

  ir::Place temporary(TypeId type) {
    body_.locals.push_back({type});
    return ir::place_of(ir::LocalId(body_.locals.size() - 1));
  }

  /// Renumbers a static root and replaces the generic steps. Statements that must come first go to `before`.
  void resolve(ir::Place& place, Span span, ir::Block& before) {
    const sem::GlobalId global(place.global.index);
    if (global) place.global = worklist_.request(global);
    if (std::ranges::all_of(place.path, [](const ir::Step& step) { return step.kind < StepKind::Member; })) return;

    TypeId type = global ? types_.canonical(program_.globals[global].type) : body_[place.local].type;
    for (ir::Step step : std::exchange(place.path, {})) {
      if (step.kind == StepKind::Member) {
        const TypeId member = canonical(TypeId(step.index));
        narrow(place, std::exchange(type, member), member, span, before);
        continue;
      }
      if (step.kind == StepKind::Required) {
        require_well_formed(program_.types.kind(type) == TypeKind::Nominal, "a type has no named fields");
        const std::vector<sem::Field>& fields = program_.decl_of(type).fields;
        const auto field = std::ranges::find(fields, program_.required_fields[step.index], &sem::Field::name);
        step = {StepKind::Field, static_cast<uint32_t>(field - fields.begin())};
      }
      type = type_after(type, step);
      place.path.push_back(step);
    }
  }

  TypeId type_after(TypeId type, const ir::Step& step) {
    switch (step.kind) {
      case StepKind::Field:
      case StepKind::Payload: {
        const std::vector<TypeList>& variants = types_.variants(type);
        require_well_formed(step.variant < variants.size() && step.index < variants[step.variant].size(),
                            "a field does not exist");
        return variants[step.variant][step.index];
      }
      case StepKind::Value: return types_.mapped(type);
      default: return types_.element(type);
    }
  }

  /// After substitution a union may have become one type or an Option, and its member may have become a union.
  void narrow(ir::Place& place, TypeId type, TypeId member, Span span, ir::Block& before) {
    if (type == member) return;
    if (const auto variant = types_.member_number(type, member)) {
      place = ir::payload_of(std::move(place), *variant);
      return;
    }
    if (program_.types.kind(type) == TypeKind::Option && program_.types.kind(member) != TypeKind::Option &&
        member != sem::kUnit) {
      place = ir::payload_of(std::move(place), incnsem::kSomeVariant);
      return narrow(place, program_.types.argument(type), member, span, before);
    }
    ir::Statement convert{
        .op = Op::Call, .target = temporary(member), .operands = {ir::read(place, span)}, .span = span};
    link(convert, {worklist_.library().function("core.operations", "convert"), {type, member}}, instance_.origin);
    place = *convert.target;
    before.push_back(std::move(convert));
  }

  Worklist& worklist_;
  GroundTypes& types_;
  sem::Program& program_;
  const Instance& instance_;
  const ir::GenericFunction& generic_;
  ir::Body body_;
};

}  // namespace

ir::Body instantiate_body(Worklist& worklist, const Instance& instance, const ir::GenericFunction& generic,
                          ir::Body body) {
  return Instantiator(worklist, instance, generic, std::move(body)).run();
}

}  // namespace incan::mono
