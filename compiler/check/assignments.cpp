#include "compiler/check/assignments.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/builtins.hpp"
#include "compiler/check/closures.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/members.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/operators.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/targets.hpp"

namespace incan::check {
namespace {

bool is_name(BodyContext& cx, ast::ExprId target) { return cx.syntax[target].kind == ast::ExprKind::Name; }

/// The local or static that a bare `name = …` writes; no id if it declares a new local instead.
ExprId existing_place(BodyContext& cx, ast::Name name) {
  if (const auto entry = cx.locals.find(name.text)) {
    return cx.tree.read(entry->local, name.span);
  }
  const auto& names = cx.context.scopes[cx.scope.module].names;
  const auto binding = names.find(name.text);
  if (binding == names.end() || (binding->second.global == nullptr && binding->second.import == nullptr)) {
    return {};
  }
  const Symbol symbol = lookup(cx.context, cx.scope.module, name.text);
  const bool is_global = symbol.global && cx.program.globals[symbol.global].kind != sem::GlobalKind::Decorated;
  return is_global ? read_global(cx, symbol.global, name.span) : ExprId();
}

ExprId assign(BodyContext& cx, ExprKind kind, ExprId place, ExprId value, Span span) {
  if (const sem::Expr& target = cx.tree[place]; target.kind == ExprKind::Local) {
    const LocalId local(target.index);
    if (kind == ExprKind::Assign) {
      cx.locals.forget_narrowing(cx.tree[local].name, local);
    }
  }
  return cx.tree.add(kind, sem::kUnit, span, {place, value});
}

ExprId as_place(BodyContext& cx, ExprId value) {
  const sem::Expr& expr = cx.tree[value];
  if (expr.kind <= ExprKind::Narrow && expr.kind != ExprKind::Constant) {
    return value;
  }
  const bool is_property =
      expr.kind == ExprKind::Call &&
      cx.program.functions[cx.tree.body.callees[expr.index].function].kind == sem::FunctionKind::Property;
  return cx.refuse(expr.span, is_property ? "a property cannot be assigned" : "this cannot be assigned to",
                   is_property ? "assign a field, or call a method" : "");
}

/// Where an assignment goes: a place, an object's `__setitem__`, or else a new local.
class Destination {
 public:
  Destination(BodyContext& cx, ast::ExprId target, ast::Binder binder)
      : cx_(cx), written_(cx.syntax[target]), binder_(binder) {
    if (written_.kind == ast::ExprKind::Name) {
      place_ = binder == ast::Binder::Bare && written_.name.text != "_" ? existing_place(cx, written_.name) : ExprId();
    } else if (written_.kind != ast::ExprKind::Index) {
      place_ = as_place(cx, check_expression(cx, target));
    } else if (const ExprId owner = check_expression(cx, written_.operands[0]);
               !declared_methods(cx, cx.type_of(owner), "__setitem__").empty()) {
      object_ = owner;
    } else {
      place_ = as_place(cx, check_index(cx, owner, written_.operands[1], written_.span));
    }
  }

  /// No id if the value decides.
  TypeId type() const { return place_ ? cx_.tree[place_].type : TypeId(); }
  ExprId place() const { return place_; }
  ExprId object() const { return object_; }
  LocalId declared() const { return declared_; }

  ExprId store(ExprId value, TypeId annotation, Span span) {
    if (object_) {
      return call_hook(cx_, object_, "__setitem__", {{.written = written_.operands[1]}, {value}}, span);
    }
    if (place_) {
      return assign(cx_, ExprKind::Assign, place_, coerce(cx_, value, type()), span);
    }
    const TypeId type = annotation ? annotation : cx_.type_of(value);
    if (written_.name.text == "_") {
      return cx_.tree.let(cx_.tree.wildcard(type, written_.span), value, span);
    }
    declared_ = declare_local(cx_, written_.name, type, sem::LocalKind::Binding, binder_ == ast::Binder::Mut);
    return cx_.tree.let(cx_.tree.binding(declared_), value, span);
  }

 private:
  BodyContext& cx_;
  const ast::Expr& written_;
  ast::Binder binder_;
  ExprId place_;
  ExprId object_;
  LocalId declared_;
};

/// What a new local learns from the very expression that it is bound to.
void note_origin(BodyContext& cx, LocalId id, ExprId value) {
  sem::Local& local = cx.tree[id];
  const sem::Expr& origin = cx.tree[value];
  const TypeId type = cx.resolve(local.type);
  if (origin.kind == ExprKind::Global && cx.program.globals[GlobalId(origin.index)].kind == sem::GlobalKind::Static &&
      cx.types.kind(type) != TypeKind::Scalar) {
    local.alias_of = GlobalId(origin.index);
  } else if (origin.kind == ExprKind::FunctionRef && !local.is_mut) {
    cx.known_targets[id] = function_target(cx, cx.tree.body.callees[origin.index]);
  } else if (const auto known = cx.known_targets.find(LocalId(origin.index));
             origin.kind == ExprKind::Local && !local.is_mut && known != cx.known_targets.end()) {
    cx.known_targets[id] = known->second;
  }
}

bool is_pure_literal(BodyContext& cx, ast::ExprId id) {
  const ast::Expr& written = cx.syntax[ungrouped(cx.syntax, id)];
  const auto is_pure = [&](ast::ExprId part) { return !part || is_pure_literal(cx, part); };
  if (written.kind == ast::ExprKind::Call) {
    const std::string_view name = builtin_name(cx, written.operands[0]);
    const bool wraps = find_builtin_variant(name) != nullptr;
    return written.items.empty() ? name == "list" || name == "set" || name == "dict"
                                 : wraps && is_pure(written.items[0].value);
  }
  if (written.kind >= ast::ExprKind::Tuple && written.kind <= ast::ExprKind::Dict) {
    return std::ranges::all_of(written.items,
                               [&](const ast::Item& item) { return is_pure(item.key) && is_pure(item.value); });
  }
  return (written.kind >= ast::ExprKind::Integer && written.kind <= ast::ExprKind::None) ||
         (written.kind == ast::ExprKind::Unary && is_pure(written.operands[0]));
}

void assign_one(BodyContext& cx, const ast::Stmt& statement, ast::ExprId target, Exprs& out) {
  Destination destination(cx, target, statement.binder);
  const TypeId annotation = statement.type ? annotation_type(cx, statement.type) : TypeId();
  const ast::Expr& written = cx.syntax[statement.value];
  if (destination.object()) {
    out.push_back(call_hook(cx, destination.object(), "__setitem__",
                            {{.written = cx.syntax[target].operands[1]}, {.written = statement.value}},
                            statement.span));
    return;
  }
  std::optional<Target> partial;
  ExprId value;
  if (written.kind == ast::ExprKind::Partial) {
    partial = local_partial(cx, written, out);
    value = partial ? target_as_value(cx, *partial, annotation, written.span) : cx.tree.error(written.span);
  } else {
    value = check_expression(cx, statement.value, annotation ? annotation : destination.type());
  }
  if (annotation) {
    value = coerce(cx, value, annotation, destination.place() ? Site::Plain : Site::Initializer);
  }
  out.push_back(destination.store(value, annotation, statement.span));
  if (const LocalId local = destination.declared(); local && partial && !cx.tree[local].is_mut) {
    cx.known_targets[local] = *partial;
  } else if (local) {
    note_origin(cx, local, value);
  }
}

/// `list += items` need not copy the list, where growing it in place means the same.
bool extends_in_place(BodyContext& cx, ExprId place) {
  const sem::Expr& expr = cx.tree[place];
  if (expr.kind != ExprKind::Local) {
    return expr.kind == ExprKind::Element || expr.kind == ExprKind::Entry ||
           (expr.kind == ExprKind::Field && cx.kind_of(cx.tree[expr.operands[0]].type) == TypeKind::Nominal);
  }
  const sem::Local& local = cx.tree[LocalId(expr.index)];
  return local.kind == sem::LocalKind::Binding && local.is_mut && !local.alias_of;
}

/// The same place, with all that it computes on the way kept in temporaries, so that it can be mentioned twice.
ExprId evaluated_once(BodyContext& cx, ExprId place, Exprs& out) {
  sem::Expr& expr = cx.tree[place];
  if (expr.kind > ExprKind::Narrow) {
    return cx.tree.hold(place, out);
  }
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    expr.operands[i] = i == 0 ? evaluated_once(cx, expr.operands[i], out) : cx.tree.hold(expr.operands[i], out);
  }
  return place;
}

/// What the object's `__setitem__` takes as a key; no id if it has several.
TypeId key_type(BodyContext& cx, ExprId object) {
  const std::vector<sem::Callee> setters = declared_methods(cx, cx.type_of(object), "__setitem__");
  if (setters.size() != 1) {
    return {};
  }
  const Target setter = function_target(cx, setters[0]);
  return setter.formals.size() > 1 ? setter.formals[1].type : TypeId();
}

}  // namespace

void check_assignment(BodyContext& cx, const ast::Stmt& statement, Exprs& out) {
  if (statement.targets.size() == 1 || is_pure_literal(cx, statement.value)) {
    std::ranges::for_each(statement.targets, [&](ast::ExprId target) { assign_one(cx, statement, target, out); });
    return;
  }
  const ExprId value = cx.tree.hold(
      check_expression(cx, statement.value, Destination(cx, statement.targets[0], statement.binder).type()), out);
  cx.tree[out.back()].implicit = false;
  for (const ast::ExprId target : statement.targets) {
    out.push_back(Destination(cx, target, statement.binder).store(value, {}, statement.span));
  }
}

void check_unpacking(BodyContext& cx, const ast::Stmt& statement, Exprs& out) {
  std::vector<Destination> destinations;
  std::vector<TypeId> wanted;
  std::vector<TypeId> elements;
  for (const ast::ExprId target : statement.targets) {
    const TypeId type = destinations.emplace_back(cx, target, statement.binder).type();
    wanted.push_back(type ? type : cx.inference.fresh());
    elements.push_back(cx.inference.fresh());
  }
  const ExprId value = check_expression(cx, statement.value, cx.types.make(TypeKind::Tuple, wanted));
  const TypeId tuple = cx.types.make(TypeKind::Tuple, elements);
  const Span span = cx.tree[value].span;
  if (!cx.inference.unify(tuple, cx.tree[value].type)) {
    cx.refuse(span, fmt::format("a value of type `{}` cannot be unpacked into {} targets",
                                cx.display(cx.tree[value].type), elements.size()));
    cx.inference.unify(tuple, sem::kError);
  }
  std::vector<LocalId> parts;
  std::vector<PatternId> patterns;
  for (const TypeId element : elements) {
    parts.push_back(cx.tree.temporary(element, span));
    patterns.push_back(cx.tree.binding(parts.back()));
  }
  out.push_back(cx.tree.implicit(
      cx.tree.let(cx.tree.pattern(sem::PatternKind::Record, tuple, span, 0, std::move(patterns)), value, span)));
  for (size_t i = 0; i < parts.size(); ++i) {
    out.push_back(destinations[i].store(cx.tree.read(parts[i], span), {}, statement.span));
  }
}

void check_update(BodyContext& cx, const ast::Stmt& statement, Exprs& out) {
  const ast::ExprId target = statement.targets[0];
  const Span span = statement.span;
  const Destination destination(cx, target, ast::Binder::Bare);
  if (destination.object()) {
    const ExprId object = evaluated_once(cx, destination.object(), out);
    const ExprId key = cx.tree.hold(check_expression(cx, cx.syntax[target].operands[1], key_type(cx, object)), out);
    const ExprId old = call_hook(cx, object, "__getitem__", {{key}}, span);
    out.push_back(old ? call_hook(cx, object, "__setitem__",
                                  {{key}, {apply_operator(cx, statement.op, old, statement.value, {}, span)}}, span)
                      : cx.refuse(span, "updating an item needs `__getitem__` too"));
    return;
  }
  // A name is read as anywhere else, so that it may be narrowed or unknown.
  const ExprId read = is_name(cx, target) ? check_expression(cx, target) : destination.place();
  const ExprId place = destination.place() ? destination.place() : as_place(cx, read);
  const TypeId type = cx.type_of(place);
  const ExprId current = cx.type_of(read) == type ? cx.tree.add(ExprKind::Current, type, cx.tree[place].span) : read;
  if (statement.op == ast::Operator::Add && cx.types.kind(type) == TypeKind::List && extends_in_place(cx, place)) {
    out.push_back(call_standard(cx, "core.list", "extend", {place, check_expression(cx, statement.value, type)}, span));
    return;
  }
  const std::string hook = fmt::format("__i{}__", hook_stem(statement.op));
  if (const auto methods = declared_methods(cx, cx.type_of(read), hook);
      !methods.empty() && cx.program.functions[methods[0].function].result == sem::kUnit) {
    out.push_back(call_hook(cx, read, hook, {{.written = statement.value}}, span));
    return;
  }
  ExprId value = call_hook(cx, current, hook, {{.written = statement.value}}, span, type);
  value = value ? value : apply_operator(cx, statement.op, current, statement.value, type, span);
  // An update does not end a narrowing, so it must keep to the narrowed type.
  value = coerce(cx, value, cx.type_of(read));
  out.push_back(assign(cx, ExprKind::Update, place, coerce(cx, value, type), span));
}

}  // namespace incan::check
