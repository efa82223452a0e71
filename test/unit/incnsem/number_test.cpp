#include <doctest/doctest.h>

#include <limits>

#include "incnsem/number_rules.hpp"

namespace incan::incnsem {
namespace {

using enum TypeKind;
using enum Arithmetic;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::string integer(Arithmetic operation, TypeKind kind, Int128 left, Int128 right = 0) {
  const auto [value, fault] = compute_integer(operation, kind, left, right);
  return fault == NumberFault::None ? display_integer(value, kind) : fault_message(fault, kind);
}

std::string real(Arithmetic operation, TypeKind kind, double left, double right) {
  const auto [value, fault] = compute_float(operation, kind, left, right);
  return fault == NumberFault::None ? display_float(value, kind) : fault_message(fault, kind);
}

TEST_CASE("float displays as Python does, and debugs as Rust does") {
  const struct {
    double value;
    std::string display, debug;
  } cases[] = {
      {3, "3.0", "3.0"},
      {-0.0, "-0.0", "-0.0"},
      {0.0001, "0.0001", "0.0001"},
      {1e-5, "1e-05", "1e-5"},
      {0.1 + 0.2, "0.30000000000000004", "0.30000000000000004"},
      {9999999999999998.0, "9999999999999998.0", "9999999999999998.0"},
      {2.5e16, "2.5e+16", "2.5e16"},
      {5e-324, "5e-324", "5e-324"},
      {-kInfinity, "-inf", "-inf"},
      {-std::nan(""), "nan", "NaN"},
  };
  for (const auto& each : cases) {
    CHECK(display_float(each.value, Float) == each.display);
    CHECK(debug_float(each.value, Float) == each.debug);
  }
}

TEST_CASE("exact floats display without an exponent") {
  CHECK(display_float(3, F32) == "3");
  CHECK(debug_float(3, F32) == "3.0");
  CHECK(display_float(1.0F / 3, F32) == "0.33333334");
  CHECK(display_float(1e-7F, F32) == "0.0000001");
  CHECK(display_float(1e20, F64) == "100000000000000000000");
  CHECK(display_float(1.00390625, F32) == "1.0039063");
}

TEST_CASE("parsing takes a sign and separators between digits, and nothing else") {
  CHECK(parse_int("+1_000") == 1000);
  CHECK(parse_int("-9223372036854775808") == INT64_MIN);
  for (const char* bad : {"", "+", "+-1", "++1", " 1", "1 ", "_1", "1_", "1__0", "1.0", "9223372036854775808"}) {
    CHECK_MESSAGE(!parse_int(bad), bad);
  }
  CHECK(parse_float("1.25e1_0") == 1.25e10);
  CHECK(parse_float(".5") == 0.5);
  CHECK(parse_float("+5.") == 5);
  CHECK(parse_float("-Infinity") == -kInfinity);
  CHECK(parse_float("0.001e400") == kInfinity);
  CHECK(parse_float("1000e-400") == 0);
  CHECK(std::isnan(parse_float("NaN").value_or(0)));
  for (const char* bad : {"", ".", "1e", "1_.0", "1e_2", "0x10", "nan(1)", "infin", " 1"}) {
    CHECK_MESSAGE(!parse_float(bad), bad);
  }
  CHECK(conversion_message("1_", I64) == "ValueError: cannot convert '1_' to int");
}

TEST_CASE("decimals keep their written digits and compare by value") {
  CHECK(display_decimal(150, 2) == "1.50");
  CHECK(display_decimal(-5, 3) == "-0.005");
  CHECK(display_decimal(7, 0) == "7");
  CHECK(compare_decimals(150, 2, 15, 1) == 0);
  CHECK(compare_decimals(-151, 2, -15, 1) < 0);
  CHECK(compare_decimals(-1000, 0, -1, 38) < 0);
  Int128 coefficient = 1500;
  unsigned scale = 1;
  normalize_decimal(coefficient, scale);
  CHECK(display_decimal(coefficient, scale) == "150");
  const Type money{.kind = Decimal, .precision = 4, .scale = 2};
  CHECK(decimal_fits(999, 1, money));
  CHECK_FALSE(decimal_fits(1000, 1, money));
  CHECK_FALSE(decimal_fits(1, 3, money));
}

TEST_CASE("integer ranges and casts") {
  CHECK(display_integer(integer_min(I128), I128) == "-170141183460469231731687303715884105728");
  CHECK(display_integer(-1, U128) == "340282366920938463463374607431768211455");
  CHECK(integer_fits(true, 128, I8));
  CHECK_FALSE(integer_fits(false, 128, I8));
  CHECK_FALSE(integer_fits(true, 1, U8));
  CHECK(compare_integers(-1, 1, U128) > 0);
  CHECK(display_integer(wrap_integer(200, I8), I8) == "-56");
  CHECK(display_integer(float_to_integer(-1.9, I64), I64) == "-1");
  CHECK(display_integer(float_to_integer(1e19, I64), I64) == "9223372036854775807");
  CHECK(display_integer(float_to_integer(-1, U8), U8) == "0");
  CHECK(display_integer(float_to_integer(std::nan(""), I64), I64) == "0");
  // By way of a double this would become a tie, and round down.
  CHECK(integer_to_float((Int128{1} << 60) + (Int128{1} << 36) + 1, I64, F32) > 0x1p60);
}

TEST_CASE("integer arithmetic floors, and fails on overflow") {
  CHECK(integer(FloorDivide, I64, -7, 2) == "-4");
  CHECK(integer(Modulo, I64, 7, -2) == "-1");
  CHECK(integer(Modulo, I128, integer_min(I128), -1) == "0");
  CHECK(integer(FloorDivide, I64, INT64_MIN, -1) == "ValueError: integer floor division result overflows Incan int");
  CHECK(integer(FloorDivide, I8, -128, -1) == "ValueError: integer floor division result overflows i8");
  CHECK(integer(Modulo, U8, 1, 0) == "ZeroDivisionError: integer division or modulo by zero");
  CHECK(integer(Add, U8, 200, 55) == "255");
  CHECK(integer(Add, U128, -1, 1) == "attempt to add with overflow");
  CHECK(integer(Subtract, U64, 0, 1) == "attempt to subtract with overflow");
  CHECK(integer(Negate, I8, -128) == "attempt to negate with overflow");
  CHECK(integer(Power, I8, -2, 7) == "-128");
  CHECK(integer(Power, I8, 2, 7) == "attempt to multiply with overflow");
  CHECK(integer(Power, I64, -1, INT64_MAX) == "-1");
  CHECK(integer(ShiftLeft, I8, 3, 7) == "-128");
  CHECK(integer(ShiftLeft, I8, 1, 8) == "attempt to shift left with overflow");
  CHECK(integer(ShiftRight, U8, 1, -1) == "attempt to shift right with overflow");
  CHECK(integer(BitNot, U8, 1) == "254");
  CHECK(divide_integers(I64, 1, 4).value == 0.25);
  CHECK(fault_message(divide_integers(I64, 1, 0).fault) == "ZeroDivisionError: division by zero");
}

TEST_CASE("float arithmetic fails on a zero divisor, and where an exact float is not finite") {
  CHECK(real(Modulo, Float, -7.5, 2) == "0.5");
  CHECK(real(FloorDivide, Float, -7.5, 2) == "-4.0");
  CHECK(real(Modulo, Float, 1, 0) == "ZeroDivisionError: float modulo");
  CHECK(real(Multiply, Float, 1e200, 1e200) == "inf");
  CHECK(real(Multiply, F64, 1e200, 1e200) == "ValueError: non-finite float cannot initialize exact f64");
  CHECK(real(Multiply, F32, 1e20, 1e20) == "ValueError: non-finite float cannot initialize exact f32");
}

}  // namespace
}  // namespace incan::incnsem
