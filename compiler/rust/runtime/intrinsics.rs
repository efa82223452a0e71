//! One function for each intrinsic, under its name. The emitter refuses a program that needs one which is not here.
//!
//! A `list` parameter is a slice, or a `Vec` if it is `mut`. Another parameter that is only read comes by value if it
//! is a number or a bool, and otherwise by reference.

mod cells;
mod collections;
mod digests;
mod effects;
mod json;
mod numbers;
mod strings;

pub use cells::*;
pub use collections::*;
pub use digests::*;
pub use effects::*;
pub use json::*;
pub use numbers::*;
pub use strings::*;
