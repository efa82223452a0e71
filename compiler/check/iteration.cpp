#include "compiler/check/iteration.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/control.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/methods.hpp"
#include "compiler/check/names.hpp"

namespace incan::check {
namespace {

ExprId walk(BodyContext& cx, ExprKind kind, TypeId item, ExprId iterable, Exprs operands) {
  return cx.tree.add(kind, item, cx.tree[iterable].span, std::move(operands));
}

/// The iterator that `__iter__` gives, or the value itself if it has only `__next__`.
ExprId iterator_of(BodyContext& cx, ExprId iterable) {
  const ExprId iterator = call_hook(cx, iterable, "__iter__", {}, cx.tree[iterable].span);
  return iterator ? iterator : iterable;
}

/// The `Result[Option[T], E]` that the type's `__next__` gives; no id if it is no fallible iterator.
TypeId fallible_step(BodyContext& cx, ExprId iterable) {
  const Trial trial(cx);
  const ExprId next = call_hook(cx, iterator_of(cx, iterable), "__next__", {}, cx.tree[iterable].span);
  const bool is_fallible = next && cx.kind_of(cx.type_of(next)) == TypeKind::Result &&
                           cx.kind_of(cx.types.argument(cx.type_of(next))) == TypeKind::Option;
  return is_fallible ? cx.type_of(next) : TypeId();
}

/// The source for a call whose result need not be built; no id for any other value.
ExprId unbuilt_source(BodyContext& cx, ExprId call) {
  if (cx.tree[call].kind != ExprKind::Call || cx.types[cx.type_of(call)].arguments.empty()) {
    return {};
  }
  const Exprs operands = cx.tree[call].operands;
  const TypeId item = cx.types.argument(cx.type_of(call));
  const auto is = [&](std::string_view module, std::string_view name) {
    return is_standard_call(cx, call, module, name);
  };
  if (is("std::core::list", "from_range") || is("std::core::list", "from_inclusive_range")) {
    return walk(cx, ExprKind::OverRange, item, call, operands);
  }
  if (is("std::core::list", "pairs")) {
    return walk(cx, ExprKind::OverEnumerate, item, call, {source_of(cx, operands[0])});
  }
  if (is("std::core::dict", "values")) {
    return walk(cx, ExprKind::OverValues, item, call, operands);
  }
  if (is("std::core::iterator", "zip") && cx.tree[call].implicit) {
    return walk(cx, ExprKind::OverZip, item, call, {source_of(cx, operands[0]), source_of(cx, operands[1])});
  }
  const bool only_repackages =
      cx.tree[call].implicit && operands.size() == 1 && !is("std::core::operations", "convert");
  return only_repackages || is("std::core::dict", "keys") ? source_of(cx, operands[0]) : ExprId();
}

ExprId refuse_iteration(BodyContext& cx, ExprId iterable) {
  const TypeId type = cx.type_of(iterable);
  const Span span = cx.tree[iterable].span;
  if (type == sem::kError) {
    return iterable;
  }
  if (fallible_step(cx, iterable)) {
    return cx.refuse(span, "each step of this iterator can fail", "write `for item in source?:`");
  }
  return cx.refuse(span, fmt::format("a value of type `{}` cannot be iterated", cx.display(type)),
                   sem::is_integer(type)                      ? "count with `range(n)`"
                   : cx.types.kind(type) == TypeKind::Nominal ? "give the type `__iter__` and `__next__` methods"
                                                              : "");
}

ExprId object_generator(BodyContext& cx, ExprId iterable) {
  const ExprId iterator = iterator_of(cx, iterable);
  const ExprId generator =
      cx.kind_of(cx.type_of(iterator)) == TypeKind::Generator ? iterator : protocol_generator(cx, iterator);
  return generator ? generator : refuse_iteration(cx, iterable);
}

/// Pulls with `__next__` until it gives `None`, returning from the function at the first `Err`.
ExprId fallible_loop(BodyContext& cx, const ast::Stmt& loop, ExprId iterable, Span span) {
  Exprs statements;
  const ExprId iterator = cx.tree.hold(iterator_of(cx, iterable), statements);
  const ExprId step = propagate(cx, call_hook(cx, iterator, "__next__", {}, span), span);
  const TypeId option = cx.type_of(step);
  const TypeId item = option == sem::kError ? option : cx.types.argument(option);
  const PatternId some = cx.tree.pattern(sem::PatternKind::Variant, option, span, incnsem::kSomeVariant,
                                         {bind_loop_names(cx, loop.names, item)});
  const std::vector<MatchArm> arms{{some, check_loop_body(cx, loop.body, loop.span)},
                                   {cx.tree.wildcard(option, span), cx.tree.add(ExprKind::Break, sem::kNever, span)}};
  statements.push_back(cx.tree.add(ExprKind::Loop, sem::kUnit, loop.span,
                                   {cx.tree.implicit(cx.tree.match(step, arms, sem::kUnit, span))}));
  return cx.tree.block(std::move(statements), loop.span);
}

}  // namespace

ExprId protocol_generator(BodyContext& cx, ExprId iterator) {
  const TypeId type = cx.type_of(iterator);
  const Span span = cx.tree[iterator].span;
  const LocalId state = cx.tree.temporary(type, span);
  cx.tree[state].kind = sem::LocalKind::Parameter;
  cx.tree[state].marked = true;
  const ExprId next = call_hook(cx, cx.tree.read(state, span), "__next__", {}, span);
  if (!next || cx.kind_of(cx.type_of(next)) != TypeKind::Option) {
    return {};
  }
  const TypeId signature =
      cx.types.intern({.kind = TypeKind::Function, .arguments = {type, cx.type_of(next)}, .marked = {true}});
  const ExprId step = cx.tree.implicit(cx.tree.add(ExprKind::Closure, signature, span, {cx.tree.implicit(next)}));
  cx.tree[step].locals = {state};
  return call_standard(cx, "core.iterator", "from_protocol", {iterator, step}, span);
}

ExprId source_of(BodyContext& cx, ExprId iterable) {
  if (const ExprId source = unbuilt_source(cx, iterable)) {
    return source;
  }
  const TypeId type = cx.type_of(iterable);
  switch (cx.types.kind(type)) {
    case TypeKind::List: return walk(cx, ExprKind::OverElements, cx.types.argument(type), iterable, {iterable});
    case TypeKind::Bytes: return walk(cx, ExprKind::OverElements, sem::kInt, iterable, {iterable});
    case TypeKind::Set:
    case TypeKind::Dict: return walk(cx, ExprKind::OverKeys, cx.types.argument(type), iterable, {iterable});
    case TypeKind::Generator: return walk(cx, ExprKind::OverGenerator, cx.types.argument(type), iterable, {iterable});
    default: break;
  }
  if (sem::is_text(type)) {
    return walk(cx, ExprKind::OverScalars, sem::kStr, iterable, {iterable});
  }
  const ExprId generator = object_generator(cx, iterable);
  return cx.type_of(generator) == sem::kError ? generator : source_of(cx, generator);
}

ExprId as_list(BodyContext& cx, ExprId iterable) {
  const auto through = [&](std::string_view module, std::string_view name, ExprId value) {
    return cx.tree.implicit(call_standard(cx, module, name, {value}, cx.tree[value].span));
  };
  const TypeId type = cx.type_of(iterable);
  switch (cx.types.kind(type)) {
    case TypeKind::List: return iterable;
    case TypeKind::Bytes: return through("core.bytes", "ints", iterable);
    case TypeKind::Set: return through("core.set", "to_list", iterable);
    case TypeKind::Dict: return through("core.dict", "keys", iterable);
    default:
      return sem::is_text(type) ? through("core.str", "scalars", iterable)
                                : through("core.iterator", "collect", as_generator(cx, iterable));
  }
}

ExprId as_generator(BodyContext& cx, ExprId iterable) {
  const TypeKind kind = cx.kind_of(cx.tree[iterable].type);
  if (kind == TypeKind::Generator) {
    return iterable;
  }
  if (sem::is_text(cx.type_of(iterable)) || (kind >= TypeKind::Bytes && kind <= TypeKind::Dict)) {
    return cx.tree.implicit(call_standard(cx, "core.list", "iter", {as_list(cx, iterable)}, cx.tree[iterable].span));
  }
  return object_generator(cx, iterable);
}

PatternId bind_loop_names(BodyContext& cx, const std::vector<ast::Name>& names, TypeId item) {
  const auto bind = [&](ast::Name name, TypeId type) {
    return name.text == "_" ? cx.tree.wildcard(type, name.span)
                            : cx.tree.binding(declare_local(cx, name, type, sem::LocalKind::LoopVariable));
  };
  if (names.size() == 1) {
    return bind(names[0], item);
  }
  const Span span = names.front().span.to(names.back().span);
  const std::vector<TypeId> elements = cx.inference.fresh_types(names.size());
  const TypeId tuple = cx.types.make(TypeKind::Tuple, elements);
  if (!cx.inference.unify(tuple, item)) {
    cx.refuse(span, fmt::format("items of type `{}` cannot be unpacked into {} names", cx.display(item), names.size()));
    cx.inference.unify(tuple, sem::kError);
  }
  std::vector<PatternId> parts;
  std::ranges::transform(names, elements, std::back_inserter(parts), bind);
  return cx.tree.pattern(sem::PatternKind::Record, tuple, span, 0, std::move(parts));
}

ExprId check_for(BodyContext& cx, const ast::Stmt& loop) {
  const ast::Expr& written = cx.syntax[loop.value];
  const bool propagates = written.kind == ast::ExprKind::Try;
  ExprId iterable = check_expression(cx, propagates ? written.operands[0] : loop.value);
  const Locals::Scope scope(cx.locals);
  if (propagates && fallible_step(cx, iterable)) {
    return fallible_loop(cx, loop, iterable, written.span);
  }
  iterable = propagates ? propagate(cx, iterable, written.span) : iterable;
  const ExprId source = source_of(cx, iterable);
  const PatternId pattern = bind_loop_names(cx, loop.names, cx.type_of(source));
  return cx.tree.for_each(pattern, source, check_loop_body(cx, loop.body, loop.span), loop.span);
}

}  // namespace incan::check
