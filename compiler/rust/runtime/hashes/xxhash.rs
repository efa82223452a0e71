//! XXH32 and XXH64, with a seed of zero. A digest is the hash's integer, least significant byte first.

use super::xxh3::Xxh3;
use super::{sum, u32_at, u64_at, Algorithm};

pub(super) const P32: [u32; 5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1];
pub(super) const P64: [u64; 5] =
    [0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9, 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5];

pub(super) fn named(name: &str) -> Option<Box<dyn Algorithm>> {
    Some(match name {
        "xxh32" => Box::new(Xxh32([sum!(P32[0], P32[1]), P32[1], 0, P32[0].wrapping_neg()])),
        "xxh64" => Box::new(Xxh64([sum!(P64[0], P64[1]), P64[1], 0, P64[0].wrapping_neg()])),
        "xxh3_64" => Box::new(Xxh3::new(false)),
        "xxh3_128" => Box::new(Xxh3::new(true)),
        _ => return None,
    })
}

/// Absorbs `last` if it is a whole block, and gives what is left of it.
fn remainder<'a>(hash: &mut dyn Algorithm, last: &'a [u8]) -> &'a [u8] {
    if last.len() < hash.block_size() {
        return last;
    }
    hash.absorb(last);
    &[]
}

const LANE_TURNS: [u32; 4] = [1, 7, 12, 18];

struct Xxh32([u32; 4]);

impl Algorithm for Xxh32 {
    fn block_size(&self) -> usize {
        16
    }

    fn absorb(&mut self, block: &[u8]) {
        for (i, lane) in self.0.iter_mut().enumerate() {
            *lane = sum!(u32_at(block, 4 * i).wrapping_mul(P32[1]), *lane).rotate_left(13).wrapping_mul(P32[0]);
        }
    }

    fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
        let mut words = remainder(self, last).chunks_exact(4);
        let merged = (0..4).fold(0u32, |hash, i| sum!(hash, self.0[i].rotate_left(LANE_TURNS[i])));
        let mut hash = sum!(total as u32, if total < 16 { P32[4] } else { merged });
        for word in &mut words {
            hash = sum!(hash, u32_at(word, 0).wrapping_mul(P32[2])).rotate_left(17).wrapping_mul(P32[3]);
        }
        for &byte in words.remainder() {
            hash = sum!(hash, u32::from(byte).wrapping_mul(P32[4])).rotate_left(11).wrapping_mul(P32[0]);
        }
        hash = (hash ^ hash >> 15).wrapping_mul(P32[1]);
        hash = (hash ^ hash >> 13).wrapping_mul(P32[2]);
        (hash ^ hash >> 16).to_le_bytes().to_vec()
    }
}

struct Xxh64([u64; 4]);

fn round(lane: u64, word: u64) -> u64 {
    sum!(lane, word.wrapping_mul(P64[1])).rotate_left(31).wrapping_mul(P64[0])
}

pub(super) fn avalanche64(mut hash: u64) -> u64 {
    hash = (hash ^ hash >> 33).wrapping_mul(P64[1]);
    hash = (hash ^ hash >> 29).wrapping_mul(P64[2]);
    hash ^ hash >> 32
}

impl Algorithm for Xxh64 {
    fn block_size(&self) -> usize {
        32
    }

    fn absorb(&mut self, block: &[u8]) {
        (0..4).for_each(|i| self.0[i] = round(self.0[i], u64_at(block, 8 * i)));
    }

    fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
        let mut words = remainder(self, last).chunks_exact(8);
        let added = (0..4).fold(0u64, |hash, i| sum!(hash, self.0[i].rotate_left(LANE_TURNS[i])));
        let merge = |hash: u64, lane| sum!((hash ^ round(0, lane)).wrapping_mul(P64[0]), P64[3]);
        let merged = self.0.into_iter().fold(added, merge);
        let mut hash = sum!(total, if total < 32 { P64[4] } else { merged });
        for word in &mut words {
            hash = sum!((hash ^ round(0, u64_at(word, 0))).rotate_left(27).wrapping_mul(P64[0]), P64[3]);
        }
        let mut halves = words.remainder().chunks_exact(4);
        for half in &mut halves {
            hash ^= u64::from(u32_at(half, 0)).wrapping_mul(P64[0]);
            hash = sum!(hash.rotate_left(23).wrapping_mul(P64[1]), P64[2]);
        }
        for &byte in halves.remainder() {
            hash = (hash ^ u64::from(byte).wrapping_mul(P64[4])).rotate_left(11).wrapping_mul(P64[0]);
        }
        avalanche64(hash).to_le_bytes().to_vec()
    }
}
