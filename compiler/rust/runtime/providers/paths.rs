//! Operations on paths.

use std::cell::RefCell;
use std::collections::hash_map::RandomState;
use std::collections::BTreeSet;
use std::fs::{self, DirBuilder, OpenOptions, Permissions};
use std::hash::{BuildHasher, Hasher};
use std::io::{ErrorKind, Result};
use std::os::unix::fs::{symlink, DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::{refused, INVALID_ARGUMENT};
use crate::{List, Str};

thread_local!(static TEMPORARIES: RefCell<BTreeSet<PathBuf>> = RefCell::default());

fn text_of(path: PathBuf) -> Str {
    Str::from(&*path.to_string_lossy())
}

pub fn fs_read(path: &str) -> Result<List<u8>> {
    fs::read(path).map(List::from)
}

pub fn fs_write(path: &str, data: &List<u8>) -> Result<()> {
    fs::write(path, data.items())
}

pub fn fs_stat(path: &str, follow_link: bool) -> Result<List<i64>> {
    let info = if follow_link { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
    let time = |seconds: i64, nanoseconds| seconds.saturating_mul(1_000_000_000).saturating_add(nanoseconds);
    Ok(List::from(vec![
        i64::from(info.mode()),
        info.size() as i64,
        time(info.mtime(), info.mtime_nsec()),
        time(info.atime(), info.atime_nsec()),
        time(info.ctime(), info.ctime_nsec()),
        info.dev() as i64,
        info.ino() as i64,
    ]))
}

pub fn fs_list(path: &str) -> Result<List<Str>> {
    let names = fs::read_dir(path)?.map(|entry| Ok(text_of(entry?.file_name().into())));
    let mut names = names.collect::<Result<Vec<Str>>>()?;
    names.sort_by(|a, b| str::cmp(a, b));
    Ok(List::from(names))
}

pub fn fs_resolve(path: &str) -> Result<Str> {
    fs::canonicalize(path).map(text_of)
}

pub fn fs_read_link(path: &str) -> Result<Str> {
    fs::read_link(path).map(text_of)
}

pub fn fs_make_dir(path: &str) -> Result<()> {
    fs::create_dir(path)
}

/// What this makes is removed when the program ends, unless it has been forgotten.
pub fn fs_make_temporary(folder: &str, prefix: &str, suffix: &str, is_dir: bool) -> Result<Str> {
    if prefix.contains('/') || suffix.contains('/') {
        return refused(INVALID_ARGUMENT);
    }
    loop {
        let random = RandomState::new().build_hasher().finish() >> 40;
        let path = Path::new(folder).join(format!("{prefix}{random:06x}{suffix}"));
        let made = if is_dir {
            DirBuilder::new().mode(0o700).create(&path)
        } else {
            OpenOptions::new().write(true).create_new(true).mode(0o600).open(&path).map(drop)
        };
        if !matches!(&made, Err(error) if error.kind() == ErrorKind::AlreadyExists) {
            made?;
            TEMPORARIES.with(|temporaries| temporaries.borrow_mut().insert(path.clone()));
            return Ok(text_of(path));
        }
    }
}

pub fn fs_forget_temporary(path: &str) -> Result<()> {
    TEMPORARIES.with(|temporaries| temporaries.borrow_mut().remove(Path::new(path)));
    Ok(())
}

pub(crate) fn remove_temporaries() {
    for path in TEMPORARIES.with(RefCell::take) {
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }
}

pub fn fs_remove_file(path: &str) -> Result<()> {
    fs::remove_file(path)
}

pub fn fs_remove_dir(path: &str) -> Result<()> {
    fs::remove_dir(path)
}

pub fn fs_rename(source: &str, target: &str) -> Result<()> {
    fs::rename(source, target)
}

pub fn fs_symlink(target: &str, link: &str) -> Result<()> {
    symlink(target, link)
}

pub fn fs_hard_link(target: &str, link: &str) -> Result<()> {
    fs::hard_link(target, link)
}

pub fn fs_set_mode(path: &str, mode: i64) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode as u32 & 0o777))
}
