#include "compiler/check/arithmetic.hpp"

#include <algorithm>

#include "compiler/check/application.hpp"
#include "compiler/check/conversions.hpp"
#include "compiler/check/literals.hpp"

namespace incan::check {
namespace {

using ast::Operator;
using sem::Scalar;

constexpr TypeId kF32 = sem::scalar(Scalar::F32);
constexpr TypeId kF64 = sem::scalar(Scalar::F64);

/// The narrowest integer type that holds both. No id if there is none.
TypeId holding_both(TypeId a, TypeId b) {
  const auto holds = [](TypeId wide, TypeId narrow) { return wide == narrow || widens(narrow, wide); };
  for (const TypeId type :
       {a, b, sem::scalar(Scalar::I16), sem::scalar(Scalar::I32), sem::kInt, sem::scalar(Scalar::I128)}) {
    if (holds(type, a) && holds(type, b)) {
      return type;
    }
  }
  return {};
}

ExprId compute(BodyContext& cx, Operator op, TypeId type, ExprId left, ExprId right, Span span) {
  return cx.tree.primitive(primitive_of(op), is_comparison(op) ? sem::kBool : type, span,
                           {cast_number(cx, left, type), cast_number(cx, right, type)});
}

/// An integer literal takes the type of a sized integer on the other side.
void adapt_to(BodyContext& cx, ExprId& literal, ExprId other, bool only_if_it_fits) {
  if (sem::is_integer(cx.type_of(literal)) && sem::is_integer(cx.type_of(other)) && is_adaptable(cx, literal) &&
      !is_adaptable(cx, other)) {
    const Trial trial(cx);
    number_value(cx, cx.numbers[literal], cx.type_of(other), {});
    literal = adapt_number(cx, literal, trial.succeeded() || !only_if_it_fits ? cx.type_of(other) : sem::kInt);
  }
}

/// A shift count as an `int`. Cutting a 128-bit one short could bring it into range.
ExprId as_count(BodyContext& cx, ExprId count) {
  const TypeId type = cx.type_of(count);
  return type == sem::scalar(sem::Scalar::I128) || type == sem::scalar(sem::Scalar::U128)
             ? call_standard(cx, "core.integer", "saturating_resize", {count}, cx.tree[count].span, {sem::kInt, type})
             : cast_number(cx, count, sem::kInt);
}

ExprId integer_operator(BodyContext& cx, Operator op, ExprId left, ExprId right, Span span) {
  const auto exponent = cx.numbers.find(right);
  if (op == Operator::ShiftLeft || op == Operator::ShiftRight ||
      (op == Operator::Power && exponent != cx.numbers.end() && !exponent->second.negative)) {
    return cx.tree.primitive(primitive_of(op), cx.type_of(left), span, {left, as_count(cx, right)});
  }
  if (op == Operator::Power || (op == Operator::Divide && cx.type_of(left) != cx.type_of(right) &&
                                !is_adaptable(cx, right) && !is_adaptable(cx, left))) {
    return compute(cx, op, sem::kFloat, left, right, span);
  }
  if (op != Operator::Divide) {
    adapt_to(cx, left, right, is_comparison(op));
    adapt_to(cx, right, left, is_comparison(op));
  }
  const TypeId a = cx.type_of(left);
  const TypeId b = cx.type_of(right);
  const TypeId both = holding_both(a, b);
  if (op == Operator::Divide) {
    return both ? cx.tree.primitive(ir::Op::Divide, sem::kFloat, span,
                                    {cast_number(cx, left, both), cast_number(cx, right, both)})
                : compute(cx, op, sem::kFloat, left, right, span);
  }
  if (a == b || (is_comparison(op) && both)) {
    return compute(cx, op, both, left, right, span);
  }
  return cx.refuse(span, fmt::format("`{}` cannot mix `{}` and `{}`", ast::spelling(op), cx.display(a), cx.display(b)),
                   "bring both to one type, with an annotated binding or one of the `resize` methods");
}

}  // namespace

ir::Op primitive_of(Operator op) {
  const int base = is_comparison(op) ? static_cast<int>(ir::Op::Equal) - static_cast<int>(Operator::Equal)
                                     : static_cast<int>(ir::Op::Add);
  return static_cast<ir::Op>(base + static_cast<int>(op));
}

ExprId cast_number(BodyContext& cx, ExprId value, TypeId type) {
  return cx.type_of(value) == type ? value : cx.tree.primitive(ir::Op::Cast, type, cx.tree[value].span, {value});
}

ExprId number_operator(BodyContext& cx, Operator op, ExprId left, ExprId right, Span span) {
  const TypeId a = cx.type_of(left);
  const TypeId b = cx.type_of(right);
  if (op > Operator::ShiftRight && !is_comparison(op)) {
    return {};
  }
  if (sem::is_integer(a) && sem::is_integer(b)) {
    return integer_operator(cx, op, left, right, span);
  }
  if (op > Operator::Power && !is_comparison(op)) {
    return {};
  }
  // Two `f32` stay so. `f64` stays finite-only beside another exact float or a literal.
  const auto keeps_f64 = [&](ExprId other) {
    return cx.type_of(other) == kF64 || cx.type_of(other) == kF32 || is_adaptable(cx, other);
  };
  const bool is_f64 = (a == kF64 && keeps_f64(right)) || (b == kF64 && keeps_f64(left));
  return compute(cx, op, a == kF32 && b == kF32 ? kF32 : is_f64 ? kF64 : sem::kFloat, left, right, span);
}

}  // namespace incan::check
