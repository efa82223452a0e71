#pragma once

#include <cmath>
#include <functional>

#include "incnsem/number_rules.hpp"
#include "vm/interpreter/cursor.hpp"
#include "vm/interpreter/natives.hpp"

// The steps that compute and compare numbers of one word.
namespace incan::vm {

/// Leaves every case but the common one to the number rules.
struct ByTheRules {
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    natives::arithmetic(*op, frame, machine);
    return op + 1;
  }
};

struct Faults {
  static const Op* slow(const Op* op, Address, Machine&) {
    raise_fault(static_cast<incnsem::NumberFault>(op->e), static_cast<TypeKind>(op->f));
  }
};

// Each computes its result, or says that it cannot.
struct CheckedAdd {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) { return !__builtin_add_overflow(b, c, &a); }
};
struct CheckedSubtract {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) { return !__builtin_sub_overflow(b, c, &a); }
};
struct CheckedMultiply {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) { return !__builtin_mul_overflow(b, c, &a); }
};
struct PositiveDivide {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) {
    if (c <= 0) return false;
    a = b / c + (b % c >> 63);
    return true;
  }
};
struct PositiveModulo {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) {
    if (c <= 0) return false;
    a = b % c + (c & (b % c >> 63));
    return true;
  }
};
template <bool kLeft>
struct Shift {
  INCAN_INLINE static bool apply(int64_t b, int64_t c, int64_t& a) {
    if (static_cast<uint64_t>(c) >= 64) return false;
    a = kLeft ? b << c : b >> c;
    return true;
  }
};
struct NonZeroDivide {
  INCAN_INLINE static bool apply(double b, double c, double& a) {
    if (c == 0) return false;
    a = b / c;
    return true;
  }
};
template <class Function>
struct Total {
  template <class T>
  INCAN_INLINE static bool apply(T b, T c, T& a) {
    a = Function()(b, c);
    return true;
  }
};

template <class T, class Operation, bool kConstant = false>
struct Binary : std::conditional_t<kConstant, Faults, ByTheRules> {
  INCAN_INLINE static Flow run(auto& in) {
    T result{};
    const T right = kConstant ? in.template k<T>() : in.template c<T>();
    if (!Operation::apply(in.template b<T>(), right, result)) [[unlikely]]
      return Flow::Slow;
    return in.put(result);
  }
};
INCAN_STEP_IS(Add, Binary<int64_t, CheckedAdd>);
INCAN_STEP_IS(Subtract, Binary<int64_t, CheckedSubtract>);
INCAN_STEP_IS(Multiply, Binary<int64_t, CheckedMultiply>);
INCAN_STEP_IS(FloorDivide, Binary<int64_t, PositiveDivide>);
INCAN_STEP_IS(Modulo, Binary<int64_t, PositiveModulo>);
INCAN_STEP_IS(And, Binary<int64_t, Total<std::bit_and<>>>);
INCAN_STEP_IS(Or, Binary<int64_t, Total<std::bit_or<>>>);
INCAN_STEP_IS(Xor, Binary<int64_t, Total<std::bit_xor<>>>);
INCAN_STEP_IS(ShiftLeft, Binary<int64_t, Shift<true>>);
INCAN_STEP_IS(ShiftRight, Binary<int64_t, Shift<false>>);
INCAN_STEP_IS(WrappingAdd, Binary<uint64_t, Total<std::plus<>>>);
INCAN_STEP_IS(WrappingSubtract, Binary<uint64_t, Total<std::minus<>>>);
INCAN_STEP_IS(WrappingMultiply, Binary<uint64_t, Total<std::multiplies<>>>);
INCAN_STEP_IS(AddK, Binary<int64_t, CheckedAdd, true>);
INCAN_STEP_IS(MultiplyK, Binary<int64_t, CheckedMultiply, true>);
INCAN_STEP_IS(AndK, Binary<int64_t, Total<std::bit_and<>>, true>);
INCAN_STEP_IS(XorK, Binary<int64_t, Total<std::bit_xor<>>, true>);
INCAN_STEP_IS(FloatAdd, Binary<double, Total<std::plus<>>>);
INCAN_STEP_IS(FloatSubtract, Binary<double, Total<std::minus<>>>);
INCAN_STEP_IS(FloatMultiply, Binary<double, Total<std::multiplies<>>>);
INCAN_STEP_IS(FloatDivide, Binary<double, NonZeroDivide>);
INCAN_STEP_IS(FloatAddK, Binary<double, Total<std::plus<>>, true>);
INCAN_STEP_IS(FloatMultiplyK, Binary<double, Total<std::multiplies<>>, true>);

template <>
struct Perform<Step::ShiftLeftK> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(in.b() << in.k()); }
};
template <>
struct Perform<Step::ShiftRightK> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(in.b() >> in.k()); }
};
template <>
struct Perform<Step::UnsignedShiftRightK> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(in.template b<uint64_t>() >> in.k()); }
};

template <bool kRemainder>
struct ByReciprocal {
  INCAN_INLINE static Flow run(auto& in) {
    const auto dividend = in.template b<uint64_t>();
    // floor(x / d) is ~(~x / d) for a negative x, so the product never needs more than 63 bits of dividend.
    const auto sign = static_cast<uint64_t>(in.b() >> 63);
    const auto high = static_cast<uint64_t>(static_cast<UInt128>(dividend ^ sign) * in.op->k >> 64);
    const uint64_t quotient = (high >> in.op->d) ^ sign;
    return in.put(kRemainder ? dividend - quotient * static_cast<uint32_t>(in.op->c) : quotient);
  }
};
INCAN_STEP_IS(FloorDivideK, ByReciprocal<false>);
INCAN_STEP_IS(ModuloK, ByReciprocal<true>);

template <>
struct Perform<Step::CheckRange> : Faults {
  INCAN_INLINE static Flow run(auto& in) {
    return in.template b<uint64_t>() - static_cast<uint64_t>(in.op->c) <= in.op->k ? Flow::Onward : Flow::Slow;
  }
};
template <>
struct Perform<Step::CheckFinite> : Faults {
  INCAN_INLINE static Flow run(auto& in) { return std::isfinite(in.template b<double>()) ? Flow::Onward : Flow::Slow; }
};

template <>
struct Perform<Step::Sqrt> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(std::sqrt(in.template b<double>())); }
};
template <>
struct Perform<Step::IntToFloat> {
  INCAN_INLINE static Flow run(auto& in) { return in.put(static_cast<double>(in.b())); }
};
template <>
struct Perform<Step::FloatToInt> {
  INCAN_INLINE static Flow run(auto& in) {
    const auto value = in.template b<double>();
    return std::abs(value) < 0x1p63 ? in.put(static_cast<int64_t>(value)) : Flow::Slow;
  }
  static const Op* slow(const Op* op, Address frame, Machine& machine) {
    natives::cast(*op, frame, machine);
    return op + 1;
  }
};

template <class Compare, bool kConstant = false>
struct IntTest {
  INCAN_INLINE static Flow run(auto& in) { return in.jump_if(Compare()(in.b(), kConstant ? in.k() : in.c())); }
};
INCAN_STEP_IS(IfEqual, IntTest<std::equal_to<>>);
INCAN_STEP_IS(IfNotEqual, IntTest<std::not_equal_to<>>);
INCAN_STEP_IS(IfLess, IntTest<std::less<>>);
INCAN_STEP_IS(IfNotLess, IntTest<std::greater_equal<>>);
INCAN_STEP_IS(IfEqualK, IntTest<std::equal_to<>, true>);
INCAN_STEP_IS(IfNotEqualK, IntTest<std::not_equal_to<>, true>);
INCAN_STEP_IS(IfLessK, IntTest<std::less<>, true>);
INCAN_STEP_IS(IfNotLessK, IntTest<std::greater_equal<>, true>);

template <class Compare, bool kConstant = false>
struct FloatTest {
  INCAN_INLINE static Flow run(auto& in) {
    const double right = kConstant ? in.template k<double>() : in.template c<double>();
    return in.jump_if(Compare()(in.template b<double>(), right) == in.op->e);
  }
};
INCAN_STEP_IS(IfFloatEqual, FloatTest<std::equal_to<>>);
INCAN_STEP_IS(IfFloatLess, FloatTest<std::less<>>);
INCAN_STEP_IS(IfFloatLessEqual, FloatTest<std::less_equal<>>);
INCAN_STEP_IS(IfFloatLessK, FloatTest<std::less<>, true>);
INCAN_STEP_IS(IfFloatGreaterK, FloatTest<std::greater<>, true>);

}  // namespace incan::vm
