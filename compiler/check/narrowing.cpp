#include "compiler/check/narrowing.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {
namespace {

/// Keeps the members of the local's type that are, or are not, among `tested`.
void narrow(BodyContext& cx, ast::ExprId subject, const std::function<TypeId(TypeId)>& tested_for, bool outcome) {
  const ast::Expr& written = cx.syntax[ungrouped(cx.syntax, subject)];
  const auto entry = written.kind == ast::ExprKind::Name ? cx.locals.find(written.name.text) : std::nullopt;
  if (!entry) {
    return;
  }
  const TypeId type = cx.resolve(entry->narrowed ? entry->narrowed : cx.tree[entry->local].type);
  const TypeId tested = tested_for(type);
  if (!tested || (cx.types.kind(type) != TypeKind::Union && cx.types.kind(type) != TypeKind::Option)) {
    return;
  }
  if (tested == sem::kUnit && cx.types.kind(type) == TypeKind::Option && !outcome) {
    cx.locals.bind(written.name.text, {entry->local, cx.types.argument(type)});
    return;
  }
  std::vector<TypeId> members = members_of(cx.types, type);
  const std::vector<TypeId> wanted = members_of(cx.types, tested);
  std::erase_if(members, [&](TypeId member) {
    return outcome != std::ranges::any_of(wanted, [&](TypeId other) {
             return member == other || (sem::is_text(member) && sem::is_text(other));
           });
  });
  if (std::ranges::count_if(members, sem::is_text) > 1) {
    std::erase(members, sem::kFrozenStr);
  }
  if (!members.empty() && cx.types.union_of(members) != sem::kUnit) {
    cx.locals.bind(written.name.text, {entry->local, cx.types.union_of(members)});
  }
}

/// No block stands inside brackets, so arguments and items need no look.
void forget_assigned_in_blocks_of(BodyContext& cx, ast::ExprId expression) {
  for (std::vector<ast::ExprId> pending{expression}; !pending.empty();) {
    const ast::ExprId next = pending.back();
    pending.pop_back();
    if (!next) {
      continue;
    }
    const ast::Expr& written = cx.syntax[next];
    pending.insert(pending.end(), written.operands.begin(), written.operands.end());
    for (const ast::Branch& branch : written.branches) {
      forget_assigned(cx, branch.body);
    }
    for (const ast::Arm& arm : written.arms) {
      pending.push_back(arm.value);
      forget_assigned(cx, arm.body);
    }
  }
}

}  // namespace

TypeId tested_type(BodyContext& cx, ast::ExprId written, TypeId subject) {
  const TypeId type =
      type_from_expression(cx.context, cx.scope, written, {.infer = [&] { return cx.inference.fresh(sem::kUnit); }});
  for (const TypeId member : members_of(cx.types, subject)) {
    if (type && !cx.is_known(type)) {
      cx.inference.unify(type, member);
    }
  }
  return cx.resolve(type);
}

void assume(BodyContext& cx, ast::ExprId condition, bool outcome) {
  const ast::Expr& written = cx.syntax[ungrouped(cx.syntax, condition)];
  if (written.kind == ast::ExprKind::Unary && written.op == ast::Operator::Not) {
    assume(cx, written.operands[0], !outcome);
  } else if (written.kind == ast::ExprKind::Call && written.items.size() == 2 &&
             builtin_name(cx, written.operands[0]) == "isinstance") {
    narrow(
        cx, written.items[0].value, [&](TypeId subject) { return tested_type(cx, written.items[1].value, subject); },
        outcome);
  } else if (written.kind != ast::ExprKind::Binary) {
    return;
  } else if (written.op == (outcome ? ast::Operator::And : ast::Operator::Or)) {
    assume(cx, written.operands[0], outcome);
    assume(cx, written.operands[1], outcome);
  } else if ((written.op == ast::Operator::Is || written.op == ast::Operator::IsNot) &&
             cx.syntax[written.operands[1]].kind == ast::ExprKind::None) {
    narrow(
        cx, written.operands[0], [](TypeId) { return sem::kUnit; }, outcome == (written.op == ast::Operator::Is));
  }
}

void forget_assigned(BodyContext& cx, const ast::Block& body) {
  for (const ast::StmtId id : body) {
    const ast::Stmt& statement = cx.syntax[id];
    const bool reassigns = statement.kind != ast::StmtKind::Update && statement.binder == ast::Binder::Bare;
    for (const ast::ExprId target : statement.targets) {
      const ast::Expr& written = cx.syntax[target];
      const auto entry =
          reassigns && written.kind == ast::ExprKind::Name ? cx.locals.find(written.name.text) : std::nullopt;
      if (entry) {
        cx.locals.forget_narrowing(written.name.text, entry->local);
      }
    }
    forget_assigned(cx, statement.body);
    forget_assigned_in_blocks_of(cx, statement.value);
  }
}

ExprId read_local(BodyContext& cx, Locals::Entry entry, Span span) {
  ExprId value = cx.tree.read(entry.local, span);
  const TypeId wanted = cx.resolve(entry.narrowed);
  for (TypeId type = cx.type_of(value); wanted && type != wanted; type = cx.type_of(value)) {
    if (cx.types.kind(type) == TypeKind::Option &&
        (cx.types.kind(wanted) != TypeKind::Option || cx.types.kind(cx.types.argument(type)) == TypeKind::Option)) {
      value = cx.tree.add(ExprKind::Narrow, cx.types.argument(type), span, {value});
    } else if (std::ranges::count(cx.types[type].arguments, wanted) != 0) {
      value = cx.tree.add(ExprKind::Narrow, wanted, span, {value});
    } else {
      return cx.tree.implicit(call_operation(cx, "convert", {type, wanted}, {value}, span));
    }
  }
  return value;
}

}  // namespace incan::check
