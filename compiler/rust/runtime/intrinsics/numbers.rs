use std::fmt::{Debug, Display};
use std::str::FromStr;

use crate::real::python_repr;
use crate::{fail, Integer, Str};

pub fn scalar_display<S: Display>(value: S) -> Str {
    Str::from(value.to_string())
}

/// Stands in for `scalar_display` on a `float`, which is an `f64` here but is not shown like one.
pub fn float_display(value: f64) -> Str {
    Str::from(python_repr(value))
}

pub fn scalar_debug<S: Debug>(value: S) -> Str {
    Str::from(format!("{value:?}"))
}

/// Rust's `parse`, with `_` allowed between two digits.
fn parse<T: FromStr>(text: &str, type_name: &str) -> T {
    let is_digit = |neighbour: Option<char>| matches!(neighbour, Some('0'..='9'));
    let separates = |at: usize| is_digit(text[..at].chars().next_back()) && is_digit(text[at + 1..].chars().next());
    match text.replace('_', "").parse() {
        Ok(number) if text.match_indices('_').all(|(at, _)| separates(at)) => number,
        _ => fail(&format!("ValueError: cannot convert '{text}' to {type_name}")),
    }
}

pub fn parse_int(text: &str) -> i64 {
    parse(text, "int")
}

pub fn parse_float(text: &str) -> f64 {
    parse(text, "float")
}

macro_rules! wrapping {
    ($(pub fn $result:ident, pub fn $overflows:ident = $method:ident;)*) => {$(
        #[inline]
        pub fn $result<N: Integer>(a: N, b: N) -> N {
            a.$method(b).0
        }

        #[inline]
        pub fn $overflows<N: Integer>(a: N, b: N) -> bool {
            a.$method(b).1
        }
    )*};
}

wrapping! {
    pub fn wrapping_add, pub fn add_overflows = wrapped_sum;
    pub fn wrapping_sub, pub fn sub_overflows = wrapped_difference;
    pub fn wrapping_mul, pub fn mul_overflows = wrapped_product;
}

macro_rules! float_methods {
    ($(pub fn $name:ident($($parameter:ident),*) = $method:ident;)*) => {$(
        #[inline]
        pub fn $name($($parameter: f64),*) -> f64 {
            f64::$method($($parameter),*)
        }
    )*};
}

float_methods! {
    pub fn sqrt(x) = sqrt;
    pub fn floor(x) = floor;
    pub fn ceil(x) = ceil;
    pub fn round(x) = round;
    pub fn exp(x) = exp;
    pub fn ln(x) = ln;
    pub fn log2(x) = log2;
    pub fn log10(x) = log10;
    pub fn sin(x) = sin;
    pub fn cos(x) = cos;
    pub fn tan(x) = tan;
    pub fn asin(x) = asin;
    pub fn acos(x) = acos;
    pub fn atan(x) = atan;
    pub fn sinh(x) = sinh;
    pub fn cosh(x) = cosh;
    pub fn tanh(x) = tanh;
    pub fn float_abs(x) = abs;
    pub fn atan2(y, x) = atan2;
    pub fn hypot(x, y) = hypot;
}

pub fn float_to_bits(value: f64, width: i64) -> i64 {
    if width == 4 {
        i64::from((value as f32).to_bits())
    } else {
        value.to_bits() as i64
    }
}

pub fn float_from_bits(bits: i64, width: i64) -> f64 {
    if width == 4 {
        f64::from(f32::from_bits(bits as u32))
    } else {
        f64::from_bits(bits as u64)
    }
}
