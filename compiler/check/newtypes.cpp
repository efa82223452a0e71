#include "compiler/check/newtypes.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/collections.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/scopes.hpp"

namespace incan::check {
namespace {

/// The parser accepts no others.
constexpr std::pair<std::string_view, ir::Op> kConstraints[] = {
    {"gt", ir::Op::Greater}, {"ge", ir::Op::GreaterEqual}, {"lt", ir::Op::Less}, {"le", ir::Op::LessEqual}};

FunctionId find_hook(sem::Program& program, const sem::Decl& decl) {
  const auto found = std::ranges::find_if(decl.methods, [&](FunctionId id) {
    return program.functions[id].name == "from_underlying" && program.functions[id].kind == sem::FunctionKind::Static;
  });
  return found == decl.methods.end() ? FunctionId() : *found;
}

ExprId validator_body(BodyContext& cx, DeclId id, const std::vector<ast::Constraint>& constraints, FunctionId hook) {
  const sem::Decl& decl = cx.program.decls[id];
  const Span span = decl.span;
  const TypeId underlying = decl.fields[0].type;
  const ExprId value = cx.tree.read(cx.tree.body.parameters[0], span);
  std::string text;
  ExprId holds;
  for (const ast::Constraint& constraint : constraints) {
    const auto* known =
        std::ranges::find(kConstraints, constraint.name.text, [](const auto& entry) { return entry.first; });
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", constraint.name.text, constraint.bound);
    const ir::Literal bound = sem::is_float(underlying) ? ir::Literal(static_cast<double>(constraint.bound))
                                                        : ir::Literal(Int128{constraint.bound});
    const ExprId test =
        cx.tree.primitive(known->second, sem::kBool, span, {value, cx.tree.constant(bound, underlying, span)});
    holds = holds ? cx.tree.add(ExprKind::And, sem::kBool, span, {holds, test}) : test;
  }
  const ExprId accepted = hook ? cx.tree.with_callee(ExprKind::Call, {hook, param_types(cx.program, decl.type_params)},
                                                     cx.result, span, {value})
                               : cx.tree.variant(cx.result, incnsem::kOkVariant, span,
                                                 {cx.tree.primitive(ir::Op::MakeRecord, cx.scope.self, span, {value})});
  if (!holds) {
    return accepted;
  }
  const ExprId error = call_standard(cx, "core.prelude", "constraint_error", {cx.tree.text(text, span)}, span);
  return cx.tree.add(ExprKind::If, cx.result, span,
                     {holds, accepted, cx.tree.variant(cx.result, incnsem::kErrVariant, span, {error})});
}

bool is_validation(BodyContext& cx, ExprId value) {
  const sem::Expr& expr = cx.tree[value];
  if (expr.kind != ExprKind::Match || !expr.implicit || cx.tree[expr.operands[0]].kind != ExprKind::Call ||
      cx.kind_of(expr.type) != TypeKind::Nominal) {
    return false;
  }
  return cx.tree.body.callees[cx.tree[expr.operands[0]].index].function ==
         cx.program.decl_of(cx.type_of(value)).validator;
}

}  // namespace

void declare_validator(Context& context, const TypeScope& scope, DeclId newtype) {
  sem::Program& program = context.program;
  sem::Decl& decl = program.decls[newtype];
  const std::vector<ast::Constraint>& constraints =
      context.syntax(scope.module)[context.decl_sources[newtype].syntax->underlying].constraints;
  FunctionId hook = find_hook(program, decl);
  if (!hook && constraints.empty()) {
    return;
  }
  const TypeId underlying = decl.fields[0].type;
  const TypeId result = program.types.make(
      TypeKind::Result, {scope.self, program.types.nominal(lookup_prelude(context, "ValidationError").decl)});
  if (const sem::Function* declared = hook ? &program.functions[hook] : nullptr;
      declared != nullptr && (declared->parameters.size() != 1 || declared->parameters[0].type != underlying ||
                              declared->result != result || declared->type_params != decl.type_params)) {
    context.error(declared->span, fmt::format("`from_underlying` must have the type `({}) -> {}`",
                                              program.display(underlying), program.display(result)));
    hook = {};
  }
  context.decl_sources[newtype].has_hook = static_cast<bool>(hook);
  sem::Function validator{.name = "from_underlying",
                          .kind = sem::FunctionKind::Generated,
                          .module = scope.module,
                          .span = decl.span,
                          .type_params = decl.type_params,
                          .parameters = {{"value", underlying, decl.span}},
                          .result = result};
  decl.validator = context.add_function(std::move(validator), {scope, [newtype, &constraints, hook](BodyContext& cx) {
                                                                 return validator_body(cx, newtype, constraints, hook);
                                                               }});
}

ExprId construct_newtype(BodyContext& cx, TypeId type, ExprId underlying, Span span) {
  const DeclId id(cx.types[type].index);
  const sem::Decl& decl = cx.program.decls[id];
  if (!decl.validator || cx.function == find_hook(cx.program, decl)) {
    return cx.tree.primitive(ir::Op::MakeRecord, type, span, {underlying});
  }
  const TypeId result = cx.program.member_type(type, cx.program.functions[decl.validator].result);
  const LocalId value = cx.tree.temporary(type, span);
  const LocalId error = cx.tree.temporary(cx.types.argument(result, 1), span);
  const ExprId subject = cx.tree.text(
      fmt::format("{}{}", decl.name, cx.context.decl_sources[id].has_hook ? "::from_underlying" : ""), span);
  const std::vector<MatchArm> arms{
      {cx.tree.unwrapping(result, incnsem::kOkVariant, value), cx.tree.read(value, span)},
      {cx.tree.unwrapping(result, incnsem::kErrVariant, error),
       cx.tree.fail(call_standard(cx, "core.prelude", "newtype_failure", {subject, cx.tree.read(error, span)}, span))}};
  return cx.tree.implicit(cx.tree.match(
      cx.tree.with_callee(ExprKind::Call, {decl.validator, cx.types[type].arguments}, result, span, {underlying}), arms,
      type, span));
}

ExprId construct_record(BodyContext& cx, const Target& target, Exprs fields, std::vector<uint32_t> order, Span span) {
  // An explicit `Name(value)` spans more than its value, and fails on its own.
  const auto is_coerced = [&](ExprId field) {
    return is_validation(cx, field) &&
           cx.tree[field].span == cx.tree[cx.tree[cx.tree[field].operands[0]].operands[0]].span;
  };
  Exprs statements;
  if (std::ranges::any_of(fields, is_coerced)) {
    const TypeId error_type = cx.types.nominal(lookup_prelude(cx.context, "ValidationError").decl);
    const ExprId names = cx.tree.hold(build_list(cx, cx.types.make(TypeKind::List, {sem::kStr}), {}, span), statements);
    const ExprId errors =
        cx.tree.hold(build_list(cx, cx.types.make(TypeKind::List, {error_type}), {}, span), statements);
    for (size_t i = 0; i < fields.size(); ++i) {
      const size_t position = order.empty() ? i : order[i];
      ExprId& field = fields[position];
      if (!is_coerced(field)) {
        field = cx.tree.hold(field, statements);
        continue;
      }
      const ExprId outcome = cx.tree.hold(cx.tree[field].operands[0], statements);
      cx.tree[field].operands[0] = outcome;
      const LocalId error = cx.tree.temporary(error_type, span);
      const Exprs gather{
          call_standard(cx, "core.list", "append", {names, cx.tree.text(target.formals[position].name, span)}, span),
          call_standard(cx, "core.list", "append", {errors, cx.tree.read(error, span)}, span)};
      const std::vector<MatchArm> arms{
          {cx.tree.unwrapping(cx.type_of(outcome), incnsem::kErrVariant, error), cx.tree.block(gather, span)},
          {cx.tree.wildcard(cx.type_of(outcome), span), cx.tree.block({}, span)}};
      statements.push_back(cx.tree.implicit(cx.tree.match(outcome, arms, sem::kUnit, span)));
    }
    const ExprId failed =
        cx.tree.primitive(ir::Op::NotEqual, sem::kBool, span,
                          {cx.tree.primitive(ir::Op::Length, sem::kInt, span, {errors}), cx.tree.integer(0, span)});
    statements.push_back(
        cx.tree.when(failed, cx.tree.fail(call_standard(cx, "core.prelude", "fields_failure",
                                                        {cx.tree.text(target.name, span), names, errors}, span))));
  }
  const ExprId record = cx.tree.primitive(ir::Op::MakeRecord, target.result, span, std::move(fields));
  cx.tree[record].order = std::move(order);
  return cx.tree.valued_block(std::move(statements), record);
}

}  // namespace incan::check
