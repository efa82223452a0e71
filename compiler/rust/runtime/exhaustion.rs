//! Rust aborts when an allocation fails, or when freeing or comparing a very deep value overflows the stack. No safe
//! code can step in before that, so this is the runtime's one use of `unsafe`.

#![allow(unsafe_code)]

use std::os::raw::c_int;

use crate::failure::FAILURE_STATUS;

const SIGABRT: c_int = 6;
const STDERR: c_int = 2;

extern "C" {
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn write(descriptor: c_int, bytes: *const u8, count: usize) -> isize;
    fn _exit(status: c_int) -> !;
}

extern "C" fn fail_instead(_: c_int) {
    let message = "MemoryError: out of memory or stack\n";
    // SAFETY: both calls are allowed in a signal handler, and the bytes are static.
    unsafe {
        write(STDERR, message.as_ptr(), message.len());
        _exit(FAILURE_STATUS)
    }
}

/// From now on an abort ends the program as a failure does.
pub(crate) fn turn_aborts_into_failures() {
    // SAFETY: the handler touches none of the program's state.
    unsafe { signal(SIGABRT, fail_instead) };
}
