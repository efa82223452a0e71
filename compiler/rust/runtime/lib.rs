//! What natively built Incan programs run on. It shares no code with the VM, so that each checks the other.

#![deny(unsafe_code)]

mod calls;
mod cell;
mod decimal;
mod dict;
mod digest;
mod exhaustion;
mod failure;
mod generator;
mod global;
mod hashes;
mod integer;
pub mod intrinsics;
mod list;
mod process;
pub mod providers;
mod real;
mod text;

pub use calls::{Depth, Function};
pub use cell::Cell;
pub use decimal::Decimal;
pub use dict::Dict;
pub use digest::{Digest, Digester};
pub use failure::{catching, changed_variant, fail};
pub use generator::{Frame, Generator};
pub use global::Global;
pub use integer::{Integer, Range};
pub use list::{at, at_mut, List};
pub use process::{exit_with_error, publish_result, run};
pub use real::Real;
pub use std::rc::Rc;
pub use text::Str;
