#include "incnsem/number_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace incan::incnsem {
namespace {

Int128 power_of_ten(unsigned exponent) {
  Int128 power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

/// Computes in 128 bits of the right signedness, then checks the range of the narrower kind.
template <class Wide>
class IntegerCalculator {
 public:
  explicit IntegerCalculator(TypeKind kind) : kind_(kind) {}

  Computed<Int128> compute(Arithmetic operation, Wide left, Wide right) const {
    Wide value = 0;
    switch (operation) {
      case Arithmetic::Add:
        return checked(__builtin_add_overflow(left, right, &value), value, NumberFault::AddOverflow);
      case Arithmetic::Subtract:
        return checked(__builtin_sub_overflow(left, right, &value), value, NumberFault::SubtractOverflow);
      case Arithmetic::Multiply: return multiply(left, right);
      case Arithmetic::Negate: return negate(left, NumberFault::NegateOverflow);
      case Arithmetic::Divide:
      case Arithmetic::FloorDivide: return divide(left, right);
      case Arithmetic::Modulo: return modulo(left, right);
      case Arithmetic::Power: return power(left, static_cast<Int128>(right));
      case Arithmetic::BitAnd: return wrapped(left & right);
      case Arithmetic::BitOr: return wrapped(left | right);
      case Arithmetic::BitXor: return wrapped(left ^ right);
      case Arithmetic::BitNot: return wrapped(~left);
      case Arithmetic::ShiftLeft:
        if (static_cast<UInt128>(right) >= bit_width(kind_)) return {.fault = NumberFault::ShiftLeftOverflow};
        return wrapped(left << right);
      case Arithmetic::ShiftRight:
        if (static_cast<UInt128>(right) >= bit_width(kind_)) return {.fault = NumberFault::ShiftRightOverflow};
        return wrapped(left >> right);
    }
    return {};
  }

 private:
  static constexpr bool kSigned = std::is_same_v<Wide, Int128>;

  Computed<Int128> wrapped(Wide value) const { return {wrap_integer(static_cast<Int128>(value), kind_)}; }

  /// `value` is a reference because the caller's first argument writes it.
  Computed<Int128> checked(bool overflowed, const Wide& value, NumberFault fault) const {
    const auto bits = static_cast<Int128>(value);
    if (overflowed || wrap_integer(bits, kind_) != bits) return {.fault = fault};
    return {bits};
  }

  Computed<Int128> multiply(Wide left, Wide right) const {
    Wide value = 0;
    return checked(__builtin_mul_overflow(left, right, &value), value, NumberFault::MultiplyOverflow);
  }

  Computed<Int128> negate(Wide operand, NumberFault fault) const {
    Wide value = 0;
    return checked(__builtin_sub_overflow(Wide{0}, operand, &value), value, fault);
  }

  Computed<Int128> divide(Wide left, Wide right) const {
    if (right == 0) return {.fault = NumberFault::IntegerDivisionByZero};
    if constexpr (kSigned) {
      return right == -1 ? negate(left, NumberFault::FloorDivideOverflow) : wrapped(floor_divide(left, right));
    } else {
      return wrapped(left / right);
    }
  }

  Computed<Int128> modulo(Wide left, Wide right) const {
    if (right == 0) return {.fault = NumberFault::IntegerDivisionByZero};
    if constexpr (kSigned) {
      return wrapped(floor_modulo(left, right));
    } else {
      return wrapped(left % right);
    }
  }

  Computed<Int128> power(Wide base, Int128 exponent) const {
    if (exponent < 0) return {.fault = NumberFault::NegativeExponent};
    Computed<Int128> product{1};
    while (true) {
      if (exponent % 2 != 0) product = multiply(static_cast<Wide>(product.value), base);
      exponent /= 2;
      if (exponent == 0 || product.fault != NumberFault::None) return product;
      const Computed<Int128> square = multiply(base, base);
      if (square.fault != NumberFault::None) return square;
      base = static_cast<Wide>(square.value);
    }
  }

  TypeKind kind_;
};

template <class Float>
Computed<double> compute_in(Arithmetic operation, Float left, Float right) {
  switch (operation) {
    case Arithmetic::Add: return {left + right};
    case Arithmetic::Subtract: return {left - right};
    case Arithmetic::Multiply: return {left * right};
    case Arithmetic::Divide:
      if (right == 0) return {.fault = NumberFault::FloatDivisionByZero};
      return {left / right};
    case Arithmetic::FloorDivide:
      if (right == 0) return {.fault = NumberFault::FloatFloorDivisionByZero};
      return {float_floor_divide(left, right)};
    case Arithmetic::Modulo:
      if (right == 0) return {.fault = NumberFault::FloatModuloByZero};
      return {float_modulo(left, right)};
    case Arithmetic::Power: return {std::pow(left, right)};
    default: return {-left};
  }
}

}  // namespace

int compare_decimals(Int128 left, unsigned left_scale, Int128 right, unsigned right_scale) {
  if (left_scale > right_scale) return -compare_decimals(right, right_scale, left, left_scale);
  Int128 scaled = 0;
  if (__builtin_mul_overflow(left, power_of_ten(right_scale - left_scale), &scaled)) return left < 0 ? -1 : 1;
  return compare_integers(scaled, right, TypeKind::I128);
}

void normalize_decimal(Int128& coefficient, unsigned& scale) {
  for (; scale > 0 && coefficient % 10 == 0; --scale) coefficient /= 10;
}

bool decimal_fits(Int128 coefficient, unsigned written_scale, const Type& decimal) {
  if (written_scale > decimal.scale) return false;
  const Int128 limit = power_of_ten(decimal.precision - decimal.scale + written_scale);
  return coefficient > -limit && coefficient < limit;
}

Int128 float_to_integer(double value, TypeKind to) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(integer_min(to))) return integer_min(to);
  if (value >= static_cast<double>(integer_max(to))) return static_cast<Int128>(integer_max(to));
  return is_signed(to) ? static_cast<Int128>(value) : static_cast<Int128>(static_cast<UInt128>(value));
}

double integer_to_float(Int128 value, TypeKind from, TypeKind to) {
  // Going to f32 by way of a double would round twice.
  const auto convert = [to](auto integer) {
    return to == TypeKind::F32 ? static_cast<float>(integer) : static_cast<double>(integer);
  };
  return from == TypeKind::U128 ? convert(static_cast<UInt128>(value)) : convert(value);
}

Computed<Int128> compute_integer(Arithmetic operation, TypeKind kind, Int128 left, Int128 right) {
  if (is_signed(kind)) return IntegerCalculator<Int128>(kind).compute(operation, left, right);
  return IntegerCalculator<UInt128>(kind).compute(operation, left, right);
}

Computed<double> divide_integers(TypeKind kind, Int128 left, Int128 right) {
  if (right == 0) return {.fault = NumberFault::DivisionByZero};
  return {integer_to_float(left, kind, TypeKind::Float) / integer_to_float(right, kind, TypeKind::Float)};
}

Computed<double> compute_float(Arithmetic operation, TypeKind kind, double left, double right) {
  const Computed<double> result = kind == TypeKind::F32
                                      ? compute_in(operation, static_cast<float>(left), static_cast<float>(right))
                                      : compute_in(operation, left, right);
  return float_fits(result.value, kind) ? result : Computed<double>{.fault = NumberFault::NonFinite};
}

std::string fault_message(NumberFault fault, TypeKind kind) {
  switch (fault) {
    case NumberFault::None: break;
    case NumberFault::AddOverflow: return "attempt to add with overflow";
    case NumberFault::SubtractOverflow: return "attempt to subtract with overflow";
    case NumberFault::MultiplyOverflow: return "attempt to multiply with overflow";
    case NumberFault::NegateOverflow: return "attempt to negate with overflow";
    case NumberFault::ShiftLeftOverflow: return "attempt to shift left with overflow";
    case NumberFault::ShiftRightOverflow: return "attempt to shift right with overflow";
    case NumberFault::FloorDivideOverflow:
      return fmt::format("ValueError: integer floor division result overflows {}",
                         kind == TypeKind::I64 ? "Incan int" : scalar_name(kind));
    case NumberFault::NegativeExponent: return "ValueError: an integer power needs a non-negative exponent";
    case NumberFault::DivisionByZero: return "ZeroDivisionError: division by zero";
    case NumberFault::IntegerDivisionByZero: return "ZeroDivisionError: integer division or modulo by zero";
    case NumberFault::FloatDivisionByZero: return "ZeroDivisionError: float division by zero";
    case NumberFault::FloatFloorDivisionByZero: return "ZeroDivisionError: float floor division by zero";
    case NumberFault::FloatModuloByZero: return "ZeroDivisionError: float modulo";
    case NumberFault::NonFinite:
      return fmt::format("ValueError: non-finite float cannot initialize exact {}", scalar_name(kind));
  }
  return {};
}

std::string conversion_message(std::string_view text, TypeKind target) {
  return fmt::format("ValueError: cannot convert '{}' to {}", text, scalar_name(target));
}

std::string list_index_message(int64_t index, size_t length) {
  return fmt::format("IndexError: index {} out of range for list of length {}", index, length);
}

std::string list_repeat_message(int64_t count) {
  return fmt::format("ValueError: list.repeat count must be non-negative, got {}", count);
}

}  // namespace incan::incnsem
