//! Lists. Copies share their items until one of them is written.

use std::rc::Rc;

use crate::{fail, Digest, Digester};

/// A list that was never written has no allocation.
#[derive(Clone)]
pub struct List<T>(Option<Rc<Vec<T>>>);

impl<T> List<T> {
    #[inline]
    pub fn empty() -> Self {
        List(None)
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        match &self.0 {
            Some(items) => items,
            None => &[],
        }
    }
}

impl<T: Clone> List<T> {
    #[inline]
    pub fn items_mut(&mut self) -> &mut Vec<T> {
        Rc::make_mut(self.0.get_or_insert_with(Rc::default))
    }
}

impl<T> From<Vec<T>> for List<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        List(Some(Rc::new(items)))
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        List::from(Vec::from_iter(items))
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items() == other.items()
    }
}

impl<T: Digest> Digest for List<T> {
    fn digest(&self, digester: &mut Digester) {
        digester.word(self.items().len() as u64);
        self.items().iter().for_each(|item| item.digest(digester));
    }
}

#[cold]
#[inline(never)]
fn out_of_range(index: i64, length: usize) -> ! {
    fail(&format!("IndexError: index {index} out of range for list of length {length}"))
}

#[cold]
#[inline]
fn from_end(index: i64, length: usize) -> usize {
    let position = index.wrapping_add(length as i64) as u64;
    if position >= length as u64 {
        out_of_range(index, length);
    }
    position as usize
}

/// A negative index counts from the end.
#[inline(always)]
pub(crate) fn position(index: i64, length: usize) -> usize {
    if (index as u64) < length as u64 {
        index as usize
    } else {
        from_end(index, length)
    }
}

#[inline(always)]
pub fn at<T>(items: &[T], index: i64) -> &T {
    &items[position(index, items.len())]
}

#[inline(always)]
pub fn at_mut<T>(items: &mut [T], index: i64) -> &mut T {
    &mut items[position(index, items.len())]
}
