//! Dicts and sets: entries in insertion order, under an open-addressed index. Copies share them until one is written.

use std::rc::Rc;

use crate::{fail, Digest, Digester};

#[derive(Clone)]
struct Entry<K, V> {
    hash: u64,
    key: K,
    value: V,
}

#[derive(Clone)]
struct Table<K, V> {
    entries: Vec<Entry<K, V>>,
    /// Entry numbers. The length is zero or a power of two, and at least half are vacant.
    slots: Vec<usize>,
}

const VACANT: usize = usize::MAX;
const FEWEST_SLOTS: usize = 8;

fn occupy(slots: &mut [usize], hash: u64, number: usize) {
    let mask = slots.len() - 1;
    let mut slot = hash as usize & mask;
    while slots[slot] != VACANT {
        slot = (slot + 1) & mask;
    }
    slots[slot] = number;
}

#[cold]
fn no_such_entry() -> ! {
    fail("KeyError: no such entry in dict")
}

#[derive(Clone)]
pub struct Dict<K, V>(Rc<Table<K, V>>);

impl<K, V> Dict<K, V> {
    pub(crate) fn empty() -> Self {
        Dict(Rc::new(Table { entries: Vec::new(), slots: Vec::new() }))
    }

    pub fn length(&self) -> usize {
        self.0.entries.len()
    }

    fn entry(&self, number: i64) -> &Entry<K, V> {
        self.0.entries.get(number as usize).unwrap_or_else(|| no_such_entry())
    }

    pub fn key(&self, number: i64) -> &K {
        &self.entry(number).key
    }

    pub fn value(&self, number: i64) -> &V {
        &self.entry(number).value
    }

    /// The number of the oldest entry with this hash that `accept` takes, given that number and the key.
    pub(crate) fn search(&self, hash: u64, accept: impl Fn(i64, &K) -> bool) -> Option<i64> {
        let Table { entries, slots } = &*self.0;
        let mask = slots.len().checked_sub(1)?;
        let mut slot = hash as usize & mask;
        while let Some(entry) = entries.get(slots[slot]) {
            if entry.hash == hash && accept(slots[slot] as i64, &entry.key) {
                return Some(slots[slot] as i64);
            }
            slot = (slot + 1) & mask;
        }
        None
    }
}

impl<K: Clone, V: Clone> Dict<K, V> {
    pub fn value_mut(&mut self, number: i64) -> &mut V {
        &mut Rc::make_mut(&mut self.0).entries.get_mut(number as usize).unwrap_or_else(|| no_such_entry()).value
    }

    pub(crate) fn push(&mut self, hash: u64, key: K, value: V) {
        let Table { entries, slots } = Rc::make_mut(&mut self.0);
        if entries.len() * 2 >= slots.len() {
            *slots = vec![VACANT; FEWEST_SLOTS.max(slots.len() * 2)];
            entries.iter().enumerate().for_each(|(number, entry)| occupy(slots, entry.hash, number));
        }
        occupy(slots, hash, entries.len());
        entries.push(Entry { hash, key, value });
    }
}

/// In any order.
impl<K: PartialEq, V: PartialEq> PartialEq for Dict<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let is_in_other = |entry: &Entry<K, V>| {
            other.search(entry.hash, |number, key| *key == entry.key && *other.value(number) == entry.value).is_some()
        };
        self.length() == other.length() && self.0.entries.iter().all(is_in_other)
    }
}

impl<K, V> Digest for Dict<K, V> {
    fn digest(&self, digester: &mut Digester) {
        digester.word(self.length() as u64);
    }
}
