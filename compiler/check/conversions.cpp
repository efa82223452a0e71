#include "compiler/check/conversions.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/bounds.hpp"
#include "compiler/check/closures.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/iteration.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/newtypes.hpp"

namespace incan::check {
namespace {

using sem::Scalar;

bool decimal_fits(const sem::Type& from, const sem::Type& to) {
  return from.precision != 0 && to.precision != 0 && from.scale <= to.scale &&
         from.precision - from.scale <= to.precision - to.scale;
}

bool is_constant(BodyContext& cx, ExprId value) {
  const sem::Expr& expr = cx.tree[value];
  return expr.kind == ExprKind::Constant ||
         (expr.kind == ExprKind::Global && cx.program.globals[GlobalId(expr.index)].kind == sem::GlobalKind::Const);
}

bool is_subset(const sem::Types& types, TypeId small, TypeId large) {
  const std::vector<TypeId> members = members_of(types, large);
  return std::ranges::all_of(members_of(types, small),
                             [&](TypeId member) { return std::ranges::count(members, member) != 0; });
}

ExprId convert(BodyContext& cx, ExprId value, TypeId from, TypeId to) {
  return cx.tree.implicit(call_operation(cx, "convert", {from, to}, {value}, cx.tree[value].span));
}

ExprId into_union(BodyContext& cx, ExprId value, TypeId from, TypeId to) {
  if (is_subset(cx.types, from, to)) {
    return convert(cx, value, from, to);
  }
  std::vector<TypeId> fitting;
  for (const TypeId member : cx.types[to].arguments) {
    if (const Trial trial(cx); try_coerce(cx, value, member)) {
      fitting.push_back(member);
    }
  }
  if (fitting.size() > 1 && std::ranges::all_of(fitting, sem::is_number)) {
    fitting = {std::ranges::min(fitting, [](TypeId a, TypeId b) { return widens(a, b); })};
  }
  if (fitting.size() != 1) {
    return {};
  }
  const ExprId member = try_coerce(cx, value, fitting[0]);
  return convert(cx, member, cx.resolve(fitting[0]), cx.resolve(to));
}

ExprId into_option(BodyContext& cx, ExprId value, TypeId from, TypeId to, Site site) {
  const TypeId payload = cx.types.argument(to);
  if (const ExprId inner = try_coerce(cx, value, payload, site)) {
    return cx.tree.implicit(cx.tree.variant(to, incnsem::kSomeVariant, cx.tree[value].span, {inner}));
  }
  const bool grows = cx.types.kind(from) == TypeKind::Option && cx.types.kind(payload) == TypeKind::Union;
  return grows && is_subset(cx.types, from, to) ? convert(cx, value, from, to) : ExprId();
}

ExprId into_newtype(BodyContext& cx, ExprId value, TypeId to, size_t depth) {
  if (cx.types.kind(to) != TypeKind::Nominal || depth > cx.program.decls.size()) {
    return {};
  }
  const sem::Decl& decl = cx.program.decl_of(to);
  if (decl.kind != sem::DeclKind::Newtype || decl.fields.empty() ||
      !cx.context.decl_sources[DeclId(cx.types[to].index)].coerces) {
    return {};
  }
  const TypeId underlying = cx.program.member_type(to, decl.fields[0].type);
  ExprId inner = try_coerce(cx, value, underlying);
  inner = inner ? inner : into_newtype(cx, value, underlying, depth + 1);
  return inner ? construct_newtype(cx, to, inner, cx.tree[value].span) : inner;
}

bool only_frozenness_differs(BodyContext& cx, ExprId value, TypeId from, TypeId to, Site site) {
  const bool is_scalar = sem::is_text(from) || cx.types.kind(from) == TypeKind::Bytes;
  if (cx.types[from].frozen) {
    return (is_scalar || site == Site::Builtin) && cx.inference.unify(cx.types.thawed(from), to);
  }
  return is_scalar && cx.types.thawed(to) == from && (is_constant(cx, value) || cx.in_const || site == Site::Builtin);
}

std::string mismatch_hint(BodyContext& cx, TypeId from, TypeId to) {
  const TypeKind kind = cx.types.kind(from);
  if (standard_trait_of(cx, from, "Awaitable")) {
    return "get its result with `await`";
  }
  if (sem::is_integer(from) && sem::is_float(to)) {
    return "convert it with `float(x)`";
  }
  if (sem::is_number(from) && sem::is_integer(to)) {
    return sem::is_float(from) ? "convert it with `int(x)`, or divide with `//`"
                               : "convert it with `try_resize()`, `wrapping_resize()` or `saturating_resize()`";
  }
  if ((kind == TypeKind::Option || kind == TypeKind::Result) && cx.types.argument(from) == to) {
    return kind == TypeKind::Option ? "take the value out with `match`, `if let` or `unwrap_or`"
                                    : "take the value out with `?` or `match`";
  }
  if (cx.types.kind(to) == TypeKind::Result && cx.types.argument(to) == from) {
    return "wrap it in `Ok(...)`";
  }
  if (cx.types.thawed(from) == to || (kind == TypeKind::Generator && cx.types.kind(to) == TypeKind::List)) {
    return "copy it with `list(x)`, `set(x)` or `dict(x)`";
  }
  return to == sem::kStr && from < sem::kStr && from != sem::kUnit ? "convert it with `str(x)`" : "";
}

}  // namespace

bool widens(TypeId from, TypeId to) {
  if (sem::is_float(from) && sem::is_float(to)) {
    return from < to;
  }
  if (!sem::is_integer(from) || !sem::is_integer(to)) {
    return false;
  }
  const auto source = static_cast<Scalar>(from.index);
  const auto target = static_cast<Scalar>(to.index);
  const auto is_pointer_sized = [](Scalar kind) { return kind == Scalar::ISize || kind == Scalar::USize; };
  return !is_pointer_sized(source) && !is_pointer_sized(target) &&
         incnsem::bit_width(source) < incnsem::bit_width(target) &&
         (incnsem::is_unsigned(source) || incnsem::is_signed(target));
}

bool is_none_literal(BodyContext& cx, ExprId value) {
  const sem::Expr& expr = cx.tree[value];
  return expr.kind == ExprKind::Primitive && expr.op == ir::Op::MakeVariant && expr.operands.empty() &&
         cx.kind_of(expr.type) == TypeKind::Option;
}

std::vector<TypeId> members_of(const sem::Types& types, TypeId type) {
  if (types.kind(type) != TypeKind::Option) {
    return types.kind(type) == TypeKind::Union ? types[type].arguments : std::vector{type};
  }
  std::vector<TypeId> members = members_of(types, types.argument(type));
  members.push_back(sem::kUnit);
  return members;
}

ExprId try_coerce(BodyContext& cx, ExprId value, TypeId to, Site site) {
  const TypeId from = cx.type_of(value);
  const Span span = cx.tree[value].span;
  to = cx.resolve(to);
  if (from == to || from == sem::kNever || cx.inference.unify(from, to) ||
      only_frozenness_differs(cx, value, from, to, site)) {
    return value;
  }
  if (const ExprId adapted = cx.types.kind(to) == TypeKind::Scalar ? adapt_number(cx, value, to) : ExprId()) {
    return adapted;
  }
  if (widens(from, to) || (from == sem::kFloat && to == sem::scalar(Scalar::F64)) ||
      decimal_fits(cx.types[from], cx.types[to])) {
    return cx.tree.primitive(ir::Op::Cast, to, span, {value});
  }
  if (is_none_literal(cx, value) && (to == sem::kUnit || cx.types.kind(to) == TypeKind::Option)) {
    return to == sem::kUnit ? cx.tree.unit(span) : cx.tree.variant(to, incnsem::kNoneVariant, span);
  }
  switch (cx.types.kind(to)) {
    case TypeKind::Option: return into_option(cx, value, from, to, site);
    case TypeKind::Union: return into_union(cx, value, from, to);
    case TypeKind::Function: return site == Site::Builtin ? callable_as_function(cx, value, to) : ExprId();
    case TypeKind::Generator: {
      const TypeId adopted = standard_trait_of(cx, from, "Iterator");
      return adopted && cx.inference.unify(cx.types.argument(adopted), cx.types.argument(to))
                 ? protocol_generator(cx, value)
                 : ExprId();
    }
    default: return site == Site::Plain ? ExprId() : into_newtype(cx, value, to, 0);
  }
}

ExprId coerce(BodyContext& cx, ExprId value, TypeId to, Site site) {
  if (const ExprId converted = try_coerce(cx, value, to, site)) {
    return converted;
  }
  const TypeId from = cx.type_of(value);
  const Span span = cx.tree[value].span;
  to = cx.resolve(to);
  if (!cx.types.mentions(from, TypeKind::Error) && !cx.types.mentions(to, TypeKind::Error)) {
    const std::string actual = is_none_literal(cx, value) ? "None" : cx.display(from);
    Diagnostic& mismatch = cx.context.error(span, fmt::format("expected `{}`, found `{}`", cx.display(to), actual))
                               .hint(mismatch_hint(cx, from, to));
    mismatch.expected = cx.display(to);
    mismatch.actual = actual;
  }
  cx.inference.unify(to, sem::kError);
  return cx.tree.error(span);
}

ExprId check_as(BodyContext& cx, ast::ExprId written, TypeId type, Site site) {
  return coerce(cx, check_expression(cx, written, type), type, site);
}

ExprId copy_of(BodyContext& cx, ExprId value, TypeId type) {
  const bool is_fresh = cx.tree[value].kind == ExprKind::Call && cx.type_of(value) == cx.resolve(type);
  return is_fresh ? cx.tree.add(ExprKind::Block, type, cx.tree[value].span, {value})
                  : call_operation(cx, "convert", {type, type}, {value}, cx.tree[value].span);
}

TypeId common_type(BodyContext& cx, const Exprs& values) {
  const auto converts = [&](ExprId value, TypeId type) {
    const Trial trial(cx);
    return static_cast<bool>(try_coerce(cx, value, type));
  };
  Exprs ordered = values;
  std::erase_if(ordered, [&](ExprId value) { return cx.type_of(value) == sem::kNever; });
  std::stable_partition(ordered.begin(), ordered.end(),
                        [&](ExprId value) { return !is_adaptable(cx, value) && !is_none_literal(cx, value); });
  if (ordered.empty()) {
    return sem::kNever;
  }
  ExprId widest = ordered[0];
  TypeId type = cx.type_of(widest);
  bool optional = false;
  for (const ExprId value : ordered) {
    if (is_none_literal(cx, value)) {
      optional = optional || !converts(value, type);
    } else if (!converts(value, type) && converts(widest, cx.type_of(value))) {
      widest = value;
      type = cx.type_of(value);
    }
  }
  return optional ? cx.types.make(TypeKind::Option, {type}) : type;
}

TypeId join(BodyContext& cx, Exprs& values, TypeId expected) {
  TypeId type = common_type(cx, values);
  if (type != sem::kNever && cx.kind_of(expected) != TypeKind::Variable) {
    const Trial trial(cx);
    const auto all_convert = [&](TypeId to) {
      return std::ranges::all_of(values, [&](ExprId value) { return static_cast<bool>(try_coerce(cx, value, to)); });
    };
    // Where they agree among themselves, the destination decides whether their type will do.
    type = all_convert(expected) || !all_convert(type) ? expected : type;
  }
  for (ExprId& value : values) {
    value = coerce(cx, value, type);
  }
  return type;
}

TypeId expected_of_kind(BodyContext& cx, TypeId expected, TypeKind kind) {
  if (!expected || cx.kind_of(expected) == kind) {
    return cx.resolve(expected);
  }
  std::vector<TypeId> members = members_of(cx.types, cx.resolve(expected));
  std::erase_if(members, [&](TypeId member) { return cx.types.kind(member) != kind; });
  return members.size() == 1 ? members[0] : TypeId();
}

}  // namespace incan::check
