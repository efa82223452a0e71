//! The algorithms of `std.hash` that the VM takes from libraries. A native build links nothing but `std`.

mod blake2;
mod keccak;
mod padded;
mod sha2_constants;
mod xxh3;
mod xxhash;

/// A hash that takes its input in blocks.
trait Algorithm {
    fn block_size(&self) -> usize;
    /// More input follows the block.
    fn absorb(&mut self, block: &[u8]);
    /// `last` is at most one block, and is empty only if the whole input is. Only SHAKE heeds `length`.
    fn finish(&mut self, last: &[u8], total: u64, length: usize) -> Vec<u8>;
}

pub(crate) struct Hasher {
    algorithm: Box<dyn Algorithm>,
    pending: Vec<u8>,
    total: u64,
}

impl Hasher {
    pub(crate) fn named(name: &str) -> Option<Hasher> {
        let algorithm = [padded::named, keccak::named, blake2::named, xxhash::named].iter().find_map(|of| of(name))?;
        Some(Hasher { algorithm, pending: Vec::new(), total: 0 })
    }

    pub(crate) fn update(&mut self, mut data: &[u8]) {
        let size = self.algorithm.block_size();
        self.total += data.len() as u64;
        while !data.is_empty() {
            if self.pending.len() == size {
                self.algorithm.absorb(&self.pending);
                self.pending.clear();
            }
            let (taken, rest) = data.split_at(data.len().min(size - self.pending.len()));
            self.pending.extend_from_slice(taken);
            data = rest;
        }
    }

    pub(crate) fn finish(mut self, length: usize) -> Vec<u8> {
        self.algorithm.finish(&self.pending, self.total, length)
    }
}

#[inline]
fn bytes_at<const SIZE: usize>(data: &[u8], offset: usize) -> [u8; SIZE] {
    let mut bytes = [0; SIZE];
    bytes.copy_from_slice(&data[offset..offset + SIZE]);
    bytes
}

#[inline]
fn u32_at(data: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes_at(data, offset))
}

#[inline]
fn u64_at(data: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(bytes_at(data, offset))
}

/// Adds, wrapping around.
macro_rules! sum {
    ($first:expr $(, $rest:expr)*) => { $first$(.wrapping_add($rest))* };
}
use sum;
