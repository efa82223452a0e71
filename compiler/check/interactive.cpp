#include "compiler/check/interactive.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/statements.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

/// A variable of an earlier input, and the field of a static that keeps its value.
struct Variable {
  sem::Local declaration;
  GlobalId holder;
  uint32_t field = 0;
};
using Variables = std::map<std::string_view, Variable>;

ExprId place_of(BodyContext& cx, const Variable& variable, Span span) {
  return cx.tree.add(ExprKind::Field, variable.declaration.type, span, {read_global(cx, variable.holder, span)},
                     variable.field);
}

void show(BodyContext& cx, ExprId value, Exprs& out) {
  const TypeId type = cx.type_of(value);
  const Span span = cx.tree[value].span;
  const TypeKind kind = cx.types.kind(type);
  const bool has_text = kind != TypeKind::Function && rules::supports(cx.program, type, sem::Derive::Debug);
  if (type == sem::kUnit || type == sem::kNever || type == sem::kError) return out.push_back(value);
  if (!has_text) out.push_back(value);
  const ExprId text = has_text ? call_operation(cx, "debug", {type}, {value}, span)
                               : cx.tree.text(fmt::format("<{}>", cx.display(type)), span);
  out.push_back(call_standard(cx, "core.builtins", "print_line", {text}, span));
}

Exprs check_and_show(BodyContext& cx, const ast::Block& statements) {
  const TypeId result = std::exchange(cx.result, sem::kUnit);
  Exprs checked;
  for (const ast::StmtId& id : statements) {
    const ast::Stmt& statement = cx.syntax[id];
    if (statement.kind == ast::StmtKind::Expression) {
      show(cx, check_expression(cx, statement.value), checked);
    } else {
      check_statements(cx, {&id, 1}, checked);
    }
  }
  cx.result = result;
  for (const sem::Expr& expr : cx.tree.body.exprs) {
    if (expr.kind == ExprKind::Return) cx.context.error(expr.span, "there is no function here to return from");
  }
  return checked;
}

/// Works on copies of the earlier variables and stores them back at the end, so that a failure leaves them as they
/// were. `declared` gets the new ones.
ExprId build_input(BodyContext& cx, const ast::Block& statements, const Variables& earlier,
                   std::vector<LocalId>& declared) {
  const Span span = cx.syntax[statements.front()].span;
  std::map<LocalId, const Variable*> copies;
  for (const auto& [name, variable] : earlier) {
    const sem::Local& original = variable.declaration;
    const LocalId copy =
        cx.tree.body.locals.add({name, original.type, original.span, sem::LocalKind::Binding, original.is_mut});
    cx.locals.bind(name, {copy});
    copies[copy] = &variable;
  }
  const Exprs checked = check_and_show(cx, statements);

  std::set<LocalId> used;
  for (const sem::Expr& expr : cx.tree.body.exprs) {
    if (expr.kind == ExprKind::Local && copies.contains(LocalId(expr.index))) used.emplace(expr.index);
  }
  const auto read = [&](LocalId local) { return cx.tree.implicit(cx.tree.read(local, span)); };
  Exprs body;
  for (const LocalId local : used) {
    body.push_back(cx.tree.implicit(cx.tree.let(cx.tree.binding(local), place_of(cx, *copies[local], span), span)));
  }
  body.insert(body.end(), checked.begin(), checked.end());
  for (const LocalId local : used) {
    if (!cx.tree[local].is_mut) continue;
    body.push_back(cx.tree.implicit(
        cx.tree.add(ExprKind::Assign, sem::kUnit, span, {place_of(cx, *copies[local], span), read(local)})));
  }

  Exprs values;
  std::vector<TypeId> types;
  for (const std::string_view name : cx.locals.names()) {
    const LocalId local = cx.locals.find(name).value_or(Locals::Entry()).local;
    if (copies.contains(local) || std::ranges::count(declared, local) != 0) continue;
    declared.push_back(local);
    values.push_back(read(local));
    types.push_back(cx.tree[local].type);
  }
  const TypeId kept = values.empty() ? sem::kUnit : cx.types.make(TypeKind::Tuple, std::move(types));
  cx.inference.unify(cx.result, kept);
  if (values.empty()) return cx.tree.block(std::move(body), span);
  return cx.tree.valued_block(std::move(body),
                              cx.tree.implicit(cx.tree.primitive(ir::Op::MakeRecord, kept, span, std::move(values))));
}

}  // namespace

void inherit_names(Context& context, ModuleId module) {
  const modules::ModuleId source = context.loader[context.scopes[module].source].previous_input;
  if (!source) return;
  const ModuleId previous = enter_module(context, source);
  for (const auto& [name, binding] : context.scopes[previous].names) {
    lookup(context, previous, name);
    context.scopes[module].names.emplace(name, binding);
  }
}

GlobalId check_inputs(Context& context, const std::vector<ModuleId>& modules) {
  constexpr std::string_view kName = "<input>";
  Variables variables;
  GlobalId holder;
  for (const ModuleId module : modules) {
    const modules::Module& source = context.loader[context.scopes[module].source];
    if (!source.interactive) continue;
    for (const auto& [name, binding] : context.scopes[module].names) {
      if (binding.name.span.file == source.file) variables.erase(name);
    }
    holder = {};
    if (source.statements.empty()) continue;

    std::vector<LocalId> declared;
    const Span span = source.syntax[source.statements.front()].span;
    Recipe recipe{{module}, [&](BodyContext& cx) { return build_input(cx, source.statements, variables, declared); }};
    recipe.infers_result = true;
    const FunctionId function = context.add_function({kName, sem::FunctionKind::Free, module, {}, span}, recipe);
    const sem::Body& body = *check_body(context, function);
    holder = context.program.globals.add(
        {sem::GlobalKind::Static, kName, module, span, context.program.functions[function].result, function});
    for (uint32_t field = 0; field < declared.size(); ++field) {
      variables[body.locals[declared[field]].name] = {body.locals[declared[field]], holder, field};
    }
  }
  return holder;
}

}  // namespace incan::check
