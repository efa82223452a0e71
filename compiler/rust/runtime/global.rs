//! Statics and consts.

use std::cell::{Ref, RefCell, RefMut};

use crate::fail;

pub struct Global<T> {
    value: RefCell<Option<T>>,
}

impl<T> Global<T> {
    /// It is never freed, so that a guard may outlive the access to the thread-local that names it.
    pub fn unset() -> &'static Self {
        Box::leak(Box::new(Global { value: RefCell::new(None) }))
    }

    pub fn initialize(&self, value: T) {
        self.value.replace(Some(value));
    }

    #[inline]
    pub fn read(&self) -> Ref<'_, T> {
        let cell = self.value.try_borrow().unwrap_or_else(|_| misused(LENT));
        Ref::map(cell, |value| value.as_ref().unwrap_or_else(|| misused(UNSET)))
    }

    #[inline]
    pub fn write(&self) -> RefMut<'_, T> {
        let cell = self.value.try_borrow_mut().unwrap_or_else(|_| misused(LENT));
        RefMut::map(cell, |value| value.as_mut().unwrap_or_else(|| misused(UNSET)))
    }
}

const LENT: &str = "while a call was changing it";
const UNSET: &str = "before it had a value";

#[cold]
fn misused(when: &str) -> ! {
    fail(&format!("RuntimeError: a static was used {when}"))
}

/// Declares a function that gives the cell of one static.
#[macro_export]
macro_rules! global {
    ($name:ident: $type:ty) => {
        #[inline]
        fn $name() -> &'static $crate::Global<$type> {
            thread_local!(static CELL: &'static $crate::Global<$type> = $crate::Global::unset());
            CELL.with(|cell| *cell)
        }
    };
}
