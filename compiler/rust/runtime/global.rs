//! Statics and consts.

use std::cell::{Ref, RefCell, RefMut};

use crate::fail;

pub struct Global<T> {
    identity: &'static str,
    value: RefCell<Option<T>>,
}

impl<T> Global<T> {
    /// It is never freed, so that a guard may outlive the access to the thread-local that names it.
    pub fn unset(identity: &'static str) -> &'static Self {
        Box::leak(Box::new(Global { identity, value: RefCell::new(None) }))
    }

    pub fn initialize(&self, value: T) {
        self.value.replace(Some(value));
    }

    #[inline]
    pub fn read(&self) -> Ref<'_, T> {
        let cell = self.value.try_borrow().unwrap_or_else(|_| misused(self.identity, LENT));
        Ref::map(cell, |value| value.as_ref().unwrap_or_else(|| misused(self.identity, UNSET)))
    }

    #[inline]
    pub fn write(&self) -> RefMut<'_, T> {
        let cell = self.value.try_borrow_mut().unwrap_or_else(|_| misused(self.identity, LENT));
        RefMut::map(cell, |value| value.as_mut().unwrap_or_else(|| misused(self.identity, UNSET)))
    }
}

const LENT: &str = "while a call was changing it";
const UNSET: &str = "before it had a value";

#[cold]
fn misused(identity: &str, when: &str) -> ! {
    fail(&format!("RuntimeError: static `{identity}` was used {when}"))
}

/// Declares a function that gives the cell of one static.
#[macro_export]
macro_rules! global {
    ($name:ident: $type:ty = $identity:expr) => {
        #[inline]
        fn $name() -> &'static $crate::Global<$type> {
            thread_local!(static CELL: &'static $crate::Global<$type> = $crate::Global::unset($identity));
            CELL.with(|cell| *cell)
        }
    };
}
