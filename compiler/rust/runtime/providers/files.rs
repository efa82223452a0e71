//! Open files.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{Read, Result, Seek, SeekFrom, Write};

use super::{refused, BAD_HANDLE, INVALID_ARGUMENT};
use crate::List;

// As the standard library's `core/host.incn` numbers them.
const READ: i64 = 1;
const CREATE: i64 = 2;
const EXCLUSIVE: i64 = 4;
const TRUNCATE: i64 = 8;
const APPEND: i64 = 16;

const BLOCK: usize = 1 << 16;

#[derive(Default)]
struct OpenFiles {
    by_handle: HashMap<i64, File>,
    next_handle: i64,
}

thread_local!(static OPEN: RefCell<OpenFiles> = RefCell::default());

fn keep_open(file: File) -> i64 {
    OPEN.with(|open| {
        let open = &mut *open.borrow_mut();
        open.by_handle.insert(open.next_handle, file);
        open.next_handle += 1;
        open.next_handle - 1
    })
}

pub(super) fn with_file<T>(handle: i64, action: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    OPEN.with(|open| open.borrow_mut().by_handle.get_mut(&handle).map_or_else(|| refused(BAD_HANDLE), action))
}

pub fn fs_open_to_read(path: &str) -> Result<i64> {
    File::open(path).map(keep_open)
}

pub fn fs_open_to_write(path: &str, flags: i64) -> Result<i64> {
    let has = |flag| flags & flag != 0;
    let mut options = OpenOptions::new();
    options.write(true).read(has(READ)).create(has(CREATE)).create_new(has(EXCLUSIVE));
    // `std` refuses to do both at once.
    let file = options.append(has(APPEND)).truncate(has(TRUNCATE) && !has(APPEND)).open(path)?;
    if has(TRUNCATE) && has(APPEND) {
        file.set_len(0)?;
    }
    Ok(keep_open(file))
}

/// All the rest if `size` is negative. Otherwise it also stops when a pipe has no more for now.
pub fn file_read(handle: i64, size: i64) -> Result<List<u8>> {
    with_file(handle, |file| {
        let mut data = Vec::new();
        if size < 0 {
            file.read_to_end(&mut data)?;
        }
        while (data.len() as i64) < size {
            let start = data.len();
            let wanted = BLOCK.min(size as usize - start);
            data.resize(start + wanted, 0);
            let count = file.read(&mut data[start..])?;
            data.truncate(start + count);
            if count < wanted {
                break;
            }
        }
        Ok(List::from(data))
    })
}

pub fn file_write(handle: i64, data: &List<u8>) -> Result<()> {
    with_file(handle, |file| file.write_all(data.items()))
}

pub fn file_seek(handle: i64, offset: i64, whence: i64) -> Result<i64> {
    let from = match whence {
        0 => SeekFrom::Start(offset as u64),
        1 => SeekFrom::Current(offset),
        2 => SeekFrom::End(offset),
        _ => return refused(INVALID_ARGUMENT),
    };
    with_file(handle, |file| Ok(file.seek(from)? as i64))
}

pub fn file_sync(handle: i64) -> Result<()> {
    with_file(handle, |file| file.sync_all())
}

pub fn file_close(handle: i64) -> Result<()> {
    OPEN.with(|open| open.borrow_mut().by_handle.remove(&handle)).map_or_else(|| refused(BAD_HANDLE), |_| Ok(()))
}
