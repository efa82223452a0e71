//! The built-in provider operations: `fs.read` is the function `fs_read`. The emitter refuses a program that needs one
//! which is not here. A native program has its user's authority, so nothing is granted or logged.

mod ambient;
mod files;
mod libc;
mod paths;

use std::io;

pub use ambient::*;
pub use files::*;
pub use libc::*;
pub use paths::*;

use crate::Str;

const NO_SUCH_ENTRY: i32 = 2;
const BAD_HANDLE: i32 = 9;
const INVALID_ARGUMENT: i32 = 22;

fn refused<T>(code: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(code))
}

/// An error becomes its number and its message. One that `std` raised itself, as for a NUL in a path, has no number.
pub fn answer<T>(result: io::Result<T>) -> Result<T, (i64, Str)> {
    result.map_err(|error| {
        let code = error.raw_os_error().unwrap_or(INVALID_ARGUMENT);
        (i64::from(code), Str::from(io::Error::from_raw_os_error(code).to_string()))
    })
}
