#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "incnsem/types.hpp"
#include "receipts/support/int128.hpp"

// What numbers mean, for the compiler's constant folding and the VM alike. An integer of any kind travels as an
// Int128 (a `u128` keeps its bits), and a float of any kind as a double.
namespace incan::incnsem {

// Text. Debug equals Display for all but floats.
constexpr std::string_view display_bool(bool value) { return value ? "true" : "false"; }
std::string display_integer(Int128 value, TypeKind kind);
std::string display_float(double value, TypeKind kind);
std::string debug_float(double value, TypeKind kind);
std::string display_decimal(Int128 coefficient, unsigned written_scale);

/// `int(text)` and `float(text)`: no surrounding space, and `_` only between two digits.
std::optional<int64_t> parse_int(std::string_view text);
std::optional<double> parse_float(std::string_view text);

/// By value, so `1.50` equals `1.5`. Negative, zero or positive. No scale exceeds kMaxDecimalPrecision.
int compare_decimals(Int128 left, unsigned left_scale, Int128 right, unsigned right_scale);
/// Removes trailing zeros from the fraction, after which equal decimals have equal parts.
void normalize_decimal(Int128& coefficient, unsigned& scale);
bool decimal_fits(Int128 coefficient, unsigned written_scale, const Type& decimal);

constexpr UInt128 integer_max(TypeKind kind) {
  return ~UInt128{0} >> (128 - bit_width(kind) + (is_signed(kind) ? 1 : 0));
}
constexpr Int128 integer_min(TypeKind kind) {
  return is_signed(kind) ? -static_cast<Int128>(integer_max(kind)) - 1 : 0;
}
constexpr bool integer_fits(bool negative, UInt128 magnitude, TypeKind kind) {
  return magnitude <= (negative ? -static_cast<UInt128>(integer_min(kind)) : integer_max(kind));
}
/// Negative, zero or positive.
constexpr int compare_integers(Int128 left, Int128 right, TypeKind kind) {
  if (left == right) return 0;
  return (is_signed(kind) ? left < right : static_cast<UInt128>(left) < static_cast<UInt128>(right)) ? -1 : 1;
}

// Casts, as Rust's `as`: integers wrap, and a float truncates and saturates, with NaN giving 0.
constexpr Int128 wrap_integer(Int128 value, TypeKind to) {
  const unsigned spare = 128 - bit_width(to);
  const UInt128 high = static_cast<UInt128>(value) << spare;
  return is_signed(to) ? static_cast<Int128>(high) >> spare : static_cast<Int128>(high >> spare);
}
Int128 float_to_integer(double value, TypeKind to);
double integer_to_float(Int128 value, TypeKind from, TypeKind to);
inline double round_float(double value, TypeKind to) { return to == TypeKind::F32 ? static_cast<float>(value) : value; }
inline bool float_fits(double value, TypeKind kind) { return kind == TypeKind::Float || std::isfinite(value); }

/// Of signed integers. The divisor is not zero, and the quotient does not overflow.
template <class Integer>
constexpr Integer floor_divide(Integer dividend, Integer divisor) {
  const Integer quotient = dividend / divisor;
  return dividend % divisor != 0 && (dividend < 0) != (divisor < 0) ? quotient - 1 : quotient;
}
/// Of signed integers, taking the sign of the divisor, which is not zero.
template <class Integer>
constexpr Integer floor_modulo(Integer dividend, Integer divisor) {
  if (divisor == -1) return 0;  // The machine's division would overflow on the least integer.
  const Integer remainder = dividend % divisor;
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}
template <class Float>
Float float_floor_divide(Float dividend, Float divisor) {
  return std::floor(dividend / divisor);
}
template <class Float>
Float float_modulo(Float dividend, Float divisor) {
  const Float remainder = std::fmod(dividend, divisor);
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

enum class Arithmetic : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  Power,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Negate,
  BitNot,
};

enum class NumberFault : uint8_t {
  None,
  AddOverflow,
  SubtractOverflow,
  MultiplyOverflow,
  NegateOverflow,
  ShiftLeftOverflow,
  ShiftRightOverflow,
  FloorDivideOverflow,
  NegativeExponent,
  DivisionByZero,
  IntegerDivisionByZero,
  FloatDivisionByZero,
  FloatFloorDivisionByZero,
  FloatModuloByZero,
  NonFinite,
};

template <class Number>
struct Computed {
  Number value = 0;
  NumberFault fault = NumberFault::None;
};

/// Anything but Divide. An exponent or shift count is an `int`; a unary operation ignores `right`.
Computed<Int128> compute_integer(Arithmetic operation, TypeKind kind, Int128 left, Int128 right = 0);
/// `/` on two integers of one kind.
Computed<double> divide_integers(TypeKind kind, Int128 left, Int128 right);
/// Add to Power, and Negate.
Computed<double> compute_float(Arithmetic operation, TypeKind kind, double left, double right = 0);

// What a failing program prints.
std::string fault_message(NumberFault fault, TypeKind kind = TypeKind::I64);
/// `target` is I64 or Float.
std::string conversion_message(std::string_view text, TypeKind target);
std::string list_index_message(int64_t index, size_t length);
std::string list_repeat_message(int64_t count);
constexpr std::string_view kStringIndexMessage = "IndexError: string index out of range";
constexpr std::string_view kEmptyPopMessage = "IndexError: pop from empty list";
constexpr std::string_view kZeroRangeStepMessage = "ValueError: range() arg 3 must not be zero";

}  // namespace incan::incnsem
