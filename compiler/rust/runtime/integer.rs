//! Integer arithmetic, checked in every build profile.

use crate::fail;

pub trait Integer: Copy {
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    fn divide(self, other: Self) -> f64;
    fn floor_divide(self, other: Self) -> Self;
    fn modulo(self, other: Self) -> Self;
    fn power(self, exponent: i64) -> Self;
    fn shift_left(self, count: i64) -> Self;
    fn shift_right(self, count: i64) -> Self;
    fn negate(self) -> Self;
    /// These three give the wrapped result, and whether it overflowed.
    fn wrapped_sum(self, other: Self) -> (Self, bool);
    fn wrapped_difference(self, other: Self) -> (Self, bool);
    fn wrapped_product(self, other: Self) -> (Self, bool);
}

#[cold]
#[inline(never)]
fn overflowed(action: &str) -> ! {
    fail(&format!("attempt to {action} with overflow"))
}

#[inline(always)]
fn in_range<T>(result: Option<T>, action: &str) -> T {
    match result {
        Some(value) => value,
        None => overflowed(action),
    }
}

const ZERO_DIVISOR: &str = "ZeroDivisionError: integer division or modulo by zero";

macro_rules! integers {
    ($($type:ty: $name:literal),*) => {$(
        impl Integer for $type {
            #[inline]
            fn add(self, other: Self) -> Self {
                in_range(self.checked_add(other), "add")
            }

            #[inline]
            fn subtract(self, other: Self) -> Self {
                in_range(self.checked_sub(other), "subtract")
            }

            #[inline]
            fn multiply(self, other: Self) -> Self {
                in_range(self.checked_mul(other), "multiply")
            }

            #[inline]
            fn divide(self, other: Self) -> f64 {
                if other == 0 {
                    fail("ZeroDivisionError: division by zero");
                }
                self as f64 / other as f64
            }

            #[inline]
            fn floor_divide(self, other: Self) -> Self {
                if other == 0 {
                    fail(ZERO_DIVISOR);
                }
                let quotient = match self.checked_div_euclid(other) {
                    Some(quotient) => quotient,
                    None => fail(concat!("ValueError: integer floor division result overflows ", $name)),
                };
                // Euclid's quotient is rounded up when the divisor is negative.
                if other > 0 || self % other == 0 { quotient } else { quotient - 1 }
            }

            #[inline]
            fn modulo(self, other: Self) -> Self {
                if other == 0 {
                    fail(ZERO_DIVISOR);
                }
                let remainder = self.wrapping_rem_euclid(other);
                if other > 0 || remainder == 0 { remainder } else { remainder + other }
            }

            #[inline]
            fn power(self, exponent: i64) -> Self {
                if exponent < 0 {
                    fail("ValueError: an integer power needs a non-negative exponent");
                }
                // Only 0, 1 and -1 survive a larger exponent, and for them its parity is all that counts.
                let exponent = exponent.min(256 + exponent % 2) as u32;
                in_range(self.checked_pow(exponent), "multiply")
            }

            #[inline]
            fn shift_left(self, count: i64) -> Self {
                in_range(u32::try_from(count).ok().and_then(|count| self.checked_shl(count)), "shift left")
            }

            #[inline]
            fn shift_right(self, count: i64) -> Self {
                in_range(u32::try_from(count).ok().and_then(|count| self.checked_shr(count)), "shift right")
            }

            #[inline]
            fn negate(self) -> Self {
                in_range(self.checked_neg(), "negate")
            }

            #[inline]
            fn wrapped_sum(self, other: Self) -> (Self, bool) {
                self.overflowing_add(other)
            }

            #[inline]
            fn wrapped_difference(self, other: Self) -> (Self, bool) {
                self.overflowing_sub(other)
            }

            #[inline]
            fn wrapped_product(self, other: Self) -> (Self, bool) {
                self.overflowing_mul(other)
            }
        }
    )*};
}

integers!(i8: "i8", i16: "i16", i32: "i32", i64: "Incan int", i128: "i128");
integers!(u8: "u8", u16: "u16", u32: "u32", u64: "u64", u128: "u128");

/// `range(start, stop, step)`.
pub struct Range {
    next: i64,
    stop: i64,
    step: i64,
}

impl Range {
    #[inline]
    pub fn new(start: i64, stop: i64, step: i64) -> Range {
        if step == 0 {
            fail("ValueError: range() arg 3 must not be zero");
        }
        Range { next: start, stop, step }
    }
}

impl Iterator for Range {
    type Item = i64;

    #[inline]
    fn next(&mut self) -> Option<i64> {
        let current = self.next;
        if (self.step > 0 && current >= self.stop) || (self.step < 0 && current <= self.stop) {
            return None;
        }
        self.next = current.checked_add(self.step).unwrap_or(self.stop);
        Some(current)
    }
}
