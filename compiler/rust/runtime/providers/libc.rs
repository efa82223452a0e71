//! What the `std` of Rust 1.63 cannot do, from the C library that it links. The types are those of 64-bit Linux.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::io::{Error, ErrorKind, Result};
use std::os::raw::{c_char, c_int};
use std::os::unix::io::AsRawFd;

use super::files::with_file;
use crate::List;

const CURRENT_DIRECTORY: c_int = -100;
const LOCK_SHARED: c_int = 1;
const LOCK_EXCLUSIVE: c_int = 2;
const LOCK_WITHOUT_WAITING: c_int = 4;
const NANOSECONDS: i64 = 1_000_000_000;

/// Accessed and modified, each in seconds and nanoseconds.
type Times = [[i64; 2]; 2];
/// More than a `struct statvfs`, which starts with two sizes of block and the total, free and available blocks.
type Volume = [u64; 32];

extern "C" {
    fn flock(descriptor: c_int, how: c_int) -> c_int;
    fn statvfs(path: *const c_char, volume: &mut Volume) -> c_int;
    fn utimensat(folder: c_int, path: *const c_char, times: Option<&Times>, flags: c_int) -> c_int;
}

fn checked(status: c_int) -> Result<()> {
    if status < 0 {
        return Err(Error::last_os_error());
    }
    Ok(())
}

fn change_times(path: &str, times: Option<&Times>) -> Result<()> {
    let path = CString::new(path)?;
    // SAFETY: both pointers outlive the call, and no times means now.
    checked(unsafe { utimensat(CURRENT_DIRECTORY, path.as_ptr(), times, 0) })
}

pub fn fs_touch(path: &str) -> Result<()> {
    change_times(path, None)
}

pub fn fs_set_times(path: &str, accessed: i64, modified: i64) -> Result<()> {
    let split = |time: i64| [time.div_euclid(NANOSECONDS), time.rem_euclid(NANOSECONDS)];
    change_times(path, Some(&[split(accessed), split(modified)]))
}

pub fn fs_disk_usage(path: &str) -> Result<List<i64>> {
    let path = CString::new(path)?;
    let mut volume = Volume::default();
    // SAFETY: both pointers outlive the call, and `volume` has room for the answer.
    checked(unsafe { statvfs(path.as_ptr(), &mut volume) })?;
    let [_, block, total, free, available, ..] = volume;
    Ok([total, total - free, available].iter().map(|blocks| (blocks * block) as i64).collect())
}

pub fn file_lock(handle: i64, exclusive: bool, wait: bool) -> Result<bool> {
    let how = if exclusive { LOCK_EXCLUSIVE } else { LOCK_SHARED } | if wait { 0 } else { LOCK_WITHOUT_WAITING };
    // SAFETY: it takes only numbers.
    match with_file(handle, |file| checked(unsafe { flock(file.as_raw_fd(), how) })) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
        locked => locked.map(|()| true),
    }
}
