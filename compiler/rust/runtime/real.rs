//! Floating-point arithmetic that can fail, and the text of a `float`.

use crate::fail;

pub trait Real: Copy {
    fn divide(self, other: Self) -> Self;
    fn floor_divide(self, other: Self) -> Self;
    fn modulo(self, other: Self) -> Self;
    fn power(self, exponent: Self) -> Self;
    /// Every `f32` and `f64` passes through this, and no `float` does.
    fn finite(self) -> Self;
}

macro_rules! reals {
    ($($type:ty)*) => {$(
        impl Real for $type {
            #[inline]
            fn divide(self, other: Self) -> Self {
                if other == 0.0 {
                    fail("ZeroDivisionError: float division by zero");
                }
                self / other
            }

            #[inline]
            fn floor_divide(self, other: Self) -> Self {
                if other == 0.0 {
                    fail("ZeroDivisionError: float floor division by zero");
                }
                (self / other).floor()
            }

            #[inline]
            fn modulo(self, other: Self) -> Self {
                if other == 0.0 {
                    fail("ZeroDivisionError: float modulo");
                }
                let remainder = self % other;
                if remainder != 0.0 && (remainder < 0.0) != (other < 0.0) { remainder + other } else { remainder }
            }

            // Inlined, LLVM would rewrite a power with a known exponent, and round it otherwise than libm does.
            #[inline(never)]
            fn power(self, exponent: Self) -> Self {
                self.powf(exponent)
            }

            #[inline]
            fn finite(self) -> Self {
                if !self.is_finite() {
                    fail(concat!("ValueError: non-finite float cannot initialize exact ", stringify!($type)));
                }
                self
            }
        }
    )*};
}

reals!(f32 f64);

/// As Python's `repr`, from Rust's shortest digits.
pub(crate) fn python_repr(value: f64) -> String {
    if value.is_nan() {
        return "nan".to_owned();
    }
    let text = with_even_last_digit(format!("{value:?}"), value);
    match text.split_once('e') {
        None => text,
        Some((mantissa, exponent)) => match exponent.strip_prefix('-') {
            Some(magnitude) => format!("{mantissa}e-{magnitude:0>2}"),
            None => format!("{mantissa}e+{exponent:0>2}"),
        },
    }
}

/// Where the value lies halfway between two shortest spellings, Rust takes the larger and Python the even one.
fn with_even_last_digit(text: String, value: f64) -> String {
    const FEWEST_DIGITS_AT_A_TIE: usize = 16;
    let end = text.find('e').unwrap_or(text.len());
    let last = text.as_bytes()[end - 1];
    if end < FEWEST_DIGITS_AT_A_TIE || last & 1 == 0 {
        return text;
    }
    let lower = format!("{}{}{}", &text[..end - 1], char::from(last - 1), &text[end..]);
    let halfway = significant_digits(&lower) + "5";
    let is_tie = significant_digits(&format!("{value:.60e}")).trim_end_matches('0') == halfway;
    if is_tie && lower.parse() == Ok(value) {
        lower
    } else {
        text
    }
}

fn significant_digits(number: &str) -> String {
    let digits = number.chars().take_while(|&c| c != 'e').filter(char::is_ascii_digit);
    digits.skip_while(|&c| c == '0').collect()
}
