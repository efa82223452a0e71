//! Incan failures. One that something waits to catch unwinds; any other ends the process on the spot.

use std::cell::Cell;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

use crate::process::exit_with_message;
use crate::Str;

pub(crate) const FAILURE_STATUS: i32 = 101;

thread_local!(static CATCHERS: Cell<usize> = const { Cell::new(0) });

struct Failure(String);

#[cold]
#[inline(never)]
pub fn fail(message: &str) -> ! {
    if CATCHERS.with(Cell::get) == 0 {
        exit_with_message(message, FAILURE_STATUS);
    }
    resume_unwind(Box::new(Failure(message.to_owned())))
}

/// The message of the failure that `action` ends in, if it does.
pub fn catching(action: impl FnOnce()) -> Option<Str> {
    CATCHERS.with(|count| count.set(count.get() + 1));
    let outcome = catch_unwind(AssertUnwindSafe(action));
    CATCHERS.with(|count| count.set(count.get() - 1));
    match outcome.err()?.downcast::<Failure>() {
        Ok(failure) => Some(Str::from(failure.0)),
        Err(panic) => resume_unwind(panic),
    }
}

#[cold]
pub fn changed_variant() -> ! {
    fail("ValueError: the matched value changed its variant")
}

/// Nothing catches this one.
#[cold]
pub(crate) fn out_of_memory() -> ! {
    exit_with_message("MemoryError: out of memory", FAILURE_STATUS)
}
