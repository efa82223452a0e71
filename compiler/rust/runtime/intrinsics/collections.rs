use std::cmp::Ordering;

use crate::failure::out_of_memory;
use crate::list::position;
use crate::{fail, Dict, Digest, Digester, Function, List, Str};

const NO_ENTRY: i64 = -1;

pub fn function_name<Code: ?Sized>(function: &Function<Code>) -> Str {
    Str::from(function.name)
}

#[inline]
pub fn value_equal<T: PartialEq>(a: &T, b: &T) -> bool {
    a == b
}

#[inline]
pub fn list_push<T>(items: &mut Vec<T>, item: T) {
    items.push(item);
}

#[inline]
pub fn list_pop<T>(items: &mut Vec<T>) -> T {
    items.pop().unwrap_or_else(|| fail("IndexError: pop from empty list"))
}

pub fn list_remove<T>(items: &mut Vec<T>, index: i64) {
    items.remove(position(index, items.len()));
}

#[inline]
pub fn list_swap<T>(items: &mut [T], a: i64, b: i64) {
    items.swap(position(a, items.len()), position(b, items.len()));
}

pub fn list_extend<T: Clone>(items: &mut Vec<T>, more: &[T]) {
    items.extend_from_slice(more);
}

pub fn list_reserve<T>(items: &mut Vec<T>, additional: i64) {
    if additional > 0 && items.try_reserve(additional as usize).is_err() {
        out_of_memory();
    }
}

pub fn list_range<T: Clone>(items: &[T], start: i64, stop: i64) -> List<T> {
    let stop = stop.clamp(0, items.len() as i64);
    List::from(items[start.clamp(0, stop) as usize..stop as usize].to_vec())
}

pub fn list_repeat<T: Clone>(item: &T, count: i64) -> List<T> {
    if count < 0 {
        fail(&format!("ValueError: list.repeat count must be non-negative, got {count}"));
    }
    let mut items = Vec::new();
    list_reserve(&mut items, count);
    items.resize(count as usize, item.clone());
    List::from(items)
}

/// A NaN goes last.
pub fn list_sort<T: PartialOrd>(items: &mut [T]) {
    let is_nan = |item: &T| item.partial_cmp(item) != Some(Ordering::Equal);
    items.sort_by(|a, b| a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b))));
}

pub fn dict_new<K, V>() -> Dict<K, V> {
    Dict::empty()
}

pub fn dict_find<K: Digest + PartialEq, V>(dict: &Dict<K, V>, key: &K) -> i64 {
    dict.search(Digester::of(key), |_, found| found == key).unwrap_or(NO_ENTRY)
}

pub fn dict_probe<K: Digest, V>(dict: &Dict<K, V>, key: &K, after: i64) -> i64 {
    dict.search(Digester::of(key), |number, _| number > after).unwrap_or(NO_ENTRY)
}

pub fn dict_push<K: Clone + Digest, V: Clone>(dict: &mut Dict<K, V>, key: K, value: V) {
    dict.push(Digester::of(&key), key, value);
}
