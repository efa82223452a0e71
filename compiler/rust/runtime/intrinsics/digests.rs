use std::cell::RefCell;

use crate::hashes::Hasher;
use crate::{fail, List};

// By handle. The standard library closes each hasher once, and uses none that it has closed.
thread_local!(static OPEN: RefCell<Vec<Option<Hasher>>> = RefCell::default());

fn with_slot<T>(handle: i64, action: impl FnOnce(&mut Option<Hasher>) -> Option<T>) -> T {
    let done = OPEN.with(|open| open.borrow_mut().get_mut(handle as usize).and_then(action));
    done.unwrap_or_else(|| fail("ValueError: no such hasher"))
}

pub fn digest_open(algorithm: &str) -> i64 {
    let hasher = Hasher::named(algorithm);
    let hasher = hasher.unwrap_or_else(|| fail(&format!("ValueError: unknown hash algorithm '{algorithm}'")));
    OPEN.with(|open| {
        let mut open = open.borrow_mut();
        let handle = open.iter().position(Option::is_none).unwrap_or(open.len());
        if handle == open.len() {
            open.push(None);
        }
        open[handle] = Some(hasher);
        handle as i64
    })
}

pub fn digest_update(handle: i64, data: &[u8]) {
    with_slot(handle, |slot| slot.as_mut().map(|hasher| hasher.update(data)));
}

pub fn digest_close(handle: i64, length: i64) -> List<u8> {
    List::from(with_slot(handle, Option::take).finish(length as usize))
}
