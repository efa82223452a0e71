use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::fs::File;
use std::io::{Read, Result};
use std::os::unix::ffi::OsStringExt;
use std::time::{Instant, SystemTime};

use super::{refused, INVALID_ARGUMENT, NO_SUCH_ENTRY};
use crate::{List, Str};

const MAX_RANDOM_BYTES: i64 = 256;

thread_local! {
    /// The variables that the program has set or removed.
    static CHANGED: RefCell<HashMap<String, Option<List<u8>>>> = RefCell::default();
    static FIRST_READING: Instant = Instant::now();
}

fn variable_name(name: &str) -> Result<&str> {
    if name.is_empty() || name.contains(['=', '\0']) {
        return refused(INVALID_ARGUMENT);
    }
    Ok(name)
}

fn change_variable(name: &str, value: Option<List<u8>>) -> Result<()> {
    let name = variable_name(name)?.to_owned();
    CHANGED.with(|changed| changed.borrow_mut().insert(name, value));
    Ok(())
}

pub fn env_get(name: &str) -> Result<List<u8>> {
    let name = variable_name(name)?;
    let inherited = || env::var_os(name).map(|value| List::from(value.into_vec()));
    let value = CHANGED.with(|changed| changed.borrow().get(name).cloned()).unwrap_or_else(inherited);
    value.map_or_else(|| refused(NO_SUCH_ENTRY), Ok)
}

pub fn env_set(name: &str, value: &List<u8>) -> Result<()> {
    change_variable(name, Some(value.clone()))
}

pub fn env_remove(name: &str) -> Result<()> {
    change_variable(name, None)
}

pub fn env_arguments() -> Result<List<Str>> {
    Ok(env::args_os().skip(1).map(|argument| Str::from(&*argument.to_string_lossy())).collect())
}

pub fn clock_wall() -> Result<i64> {
    Ok(match SystemTime::UNIX_EPOCH.elapsed() {
        Ok(since) => since.as_nanos() as i64,
        Err(before) => -(before.duration().as_nanos() as i64),
    })
}

pub fn clock_monotonic() -> Result<i64> {
    Ok(FIRST_READING.with(Instant::elapsed).as_nanos() as i64)
}

pub fn random_bytes(count: i64) -> Result<List<u8>> {
    if !(0..=MAX_RANDOM_BYTES).contains(&count) {
        return refused(INVALID_ARGUMENT);
    }
    let mut bytes = vec![0; count as usize];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(List::from(bytes))
}
