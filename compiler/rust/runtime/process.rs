//! How a program starts and ends.

use std::io::Write;
use std::{env, fs, io, process, thread};

use crate::exhaustion::turn_aborts_into_failures;
use crate::failure::{out_of_memory, FAILURE_STATUS};
use crate::providers::remove_temporaries;
use crate::Depth;

/// Only the pages that are touched cost memory.
const LARGEST_STACK: usize = 1 << 30;
const SMALLEST_STACK: usize = 1 << 23;

const RESULT_NOT_WRITTEN: i32 = 86;
const RESULT_NOT_RENAMED: i32 = 87;

/// Runs the program on the largest stack that the system grants.
pub fn run(program: fn(Depth)) {
    turn_aborts_into_failures();
    let mut bytes = LARGEST_STACK;
    while bytes >= SMALLEST_STACK {
        let start = move || {
            program(Depth::outermost(bytes));
            exit(0)
        };
        if let Ok(running) = thread::Builder::new().stack_size(bytes).spawn(start) {
            // Only a fault in this runtime comes back here, and Rust has reported it.
            let _ = running.join();
            exit(FAILURE_STATUS);
        }
        bytes /= 2;
    }
    out_of_memory()
}

pub(crate) fn exit(status: i32) -> ! {
    remove_temporaries();
    process::exit(status)
}

pub(crate) fn exit_with_message(message: &str, status: i32) -> ! {
    let _ = writeln!(io::stderr(), "{message}");
    exit(status)
}

/// For a `main` that returned `Err`.
pub fn exit_with_error(error: &str) -> ! {
    exit_with_message(&format!("Error: {error}"), 1)
}

/// Hands a shadow comparison its result, in the file that it named. Both streams belong to the program, so only the
/// exit status tells of a fault.
pub fn publish_result(kind: &str, payload: &str) {
    let path = env::var_os("INCAN_SHADOW_RESULT").unwrap_or_else(|| exit(RESULT_NOT_WRITTEN));
    let mut staged = path.clone();
    staged.push(".next");
    if fs::write(&staged, format!("incan-shadow-result-v2:{kind}:{payload}")).is_err() {
        exit(RESULT_NOT_WRITTEN);
    }
    if fs::rename(&staged, &path).is_err() {
        exit(RESULT_NOT_RENAMED);
    }
}
