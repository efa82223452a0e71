use std::cell::RefCell;
use std::rc::Rc;

use crate::cell::Content;
use crate::{fail, Cell, List};

#[cold]
fn empty() -> ! {
    fail("RuntimeError: a shared value was used while it was being changed")
}

pub fn cell_new<T>(value: T) -> Cell<T> {
    Cell(Rc::new(Content { value: RefCell::new(Some(value)), heir: RefCell::new(None) }))
}

pub fn cell_get<T: Clone>(cell: &Cell<T>) -> T {
    cell.0.value.borrow().clone().unwrap_or_else(|| empty())
}

pub fn cell_take<T>(cell: &Cell<T>) -> T {
    cell.0.value.take().unwrap_or_else(|| empty())
}

/// The cell is empty while its old value goes, which may have this very cell as its heir.
pub fn cell_set<T>(cell: &Cell<T>, value: T) {
    drop(cell.0.value.take());
    cell.0.value.replace(Some(value));
}

pub fn cell_bequeath<T: Clone + 'static>(cell: &Cell<T>, heir: &Cell<List<T>>) {
    let heir = heir.clone();
    cell.0.heir.replace(Some(Box::new(move |value| {
        if let Some(inherited) = heir.0.value.borrow_mut().as_mut() {
            inherited.items_mut().push(value);
        }
    })));
}

#[inline]
pub fn keep_alive<T>(_: &T) {}
