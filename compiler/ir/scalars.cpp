#include "compiler/ir/scalars.hpp"

#include <compare>

namespace incan::ir {
namespace {

using incnsem::TypeKind;

template <class Number>
Folded unless_faulty(incnsem::Computed<Number> computed) {
  if (computed.fault != incnsem::NumberFault::None) return {.fault = computed.fault};
  return {computed.value};
}

Folded compute(Op op, TypeKind kind, const Literal& a, const Literal& b) {
  static_assert(static_cast<int>(Op::BitNot) - static_cast<int>(Op::Add) ==
                static_cast<int>(incnsem::Arithmetic::BitNot));
  auto operation = static_cast<incnsem::Arithmetic>(static_cast<int>(op) - static_cast<int>(Op::Add));
  if (is_float(kind)) return unless_faulty(compute_float(operation, kind, std::get<double>(a), std::get<double>(b)));
  if (op == Op::Divide) return unless_faulty(divide_integers(kind, std::get<Int128>(a), std::get<Int128>(b)));
  return unless_faulty(compute_integer(operation, kind, std::get<Int128>(a), std::get<Int128>(b)));
}

std::optional<Literal> compare(Op op, TypeKind kind, const Literal& a, const Literal& b) {
  if (kind == TypeKind::Decimal) return std::nullopt;
  std::partial_ordering order = std::partial_ordering::unordered;
  if (kind == TypeKind::Str)
    order = std::get<std::string>(a) <=> std::get<std::string>(b);
  else if (is_float(kind))
    order = std::get<double>(a) <=> std::get<double>(b);
  else
    order = compare_integers(std::get<Int128>(a), std::get<Int128>(b), kind) <=> 0;
  switch (op) {
    case Op::Equal: return Int128{std::is_eq(order)};
    case Op::NotEqual: return Int128{std::is_neq(order)};
    case Op::Less: return Int128{std::is_lt(order)};
    case Op::LessEqual: return Int128{std::is_lteq(order)};
    case Op::Greater: return Int128{std::is_gt(order)};
    default: return Int128{std::is_gteq(order)};
  }
}

Folded cast(TypeKind from, TypeKind to, const Literal& value) {
  if (!is_number(to) || from == TypeKind::Decimal) return {};
  if (is_integer(to)) {
    return {is_float(from) ? float_to_integer(std::get<double>(value), to) : wrap_integer(std::get<Int128>(value), to)};
  }
  double number =
      is_float(from) ? round_float(std::get<double>(value), to) : integer_to_float(std::get<Int128>(value), from, to);
  if (!float_fits(number, to)) return {.fault = incnsem::NumberFault::NonFinite};
  return {number};
}

}  // namespace

Folded fold(Op op, TypeKind kind, TypeKind result, const Literal& a, const Literal& b) {
  if (op >= Op::Add && op <= Op::BitNot) return compute(op, kind, a, b);
  if (op >= Op::Equal && op <= Op::GreaterEqual) return {compare(op, kind, a, b)};
  if (op == Op::Not) return {Int128{std::get<Int128>(a) == 0}};
  return op == Op::Cast ? cast(kind, result, a) : Folded();
}

}  // namespace incan::ir
