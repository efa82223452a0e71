//! Cells, whose copies share one value or the lack of one.

use std::cell::RefCell;
use std::rc::Rc;

use crate::{Digest, Digester};

type Heir<T> = Box<dyn FnOnce(T)>;

pub(crate) struct Content<T> {
    pub(crate) value: RefCell<Option<T>>,
    /// Gets the value when the last copy of the cell goes.
    pub(crate) heir: RefCell<Option<Heir<T>>>,
}

impl<T> Drop for Content<T> {
    fn drop(&mut self) {
        if let (Some(value), Some(heir)) = (self.value.take(), self.heir.take()) {
            heir(value);
        }
    }
}

pub struct Cell<T>(pub(crate) Rc<Content<T>>);

impl<T> Clone for Cell<T> {
    fn clone(&self) -> Self {
        Cell(self.0.clone())
    }
}

impl<T> PartialEq for Cell<T> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl<T> Digest for Cell<T> {
    fn digest(&self, _: &mut Digester) {}
}
