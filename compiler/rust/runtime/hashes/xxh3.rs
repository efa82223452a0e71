//! XXH3 in 64 and 128 bits, with the default secret and a seed of zero. It has a formula for each range of lengths.

use super::xxhash::{avalanche64, P32, P64};
use super::{sum, u32_at, u64_at, Algorithm};

const SECRET: [u8; 192] = [
    0xb8, 0xfe, 0x6c, 0x39, 0x23, 0xa4, 0x4b, 0xbe, 0x7c, 0x01, 0x81, 0x2c, 0xf7, 0x21, 0xad, 0x1c,
    0xde, 0xd4, 0x6d, 0xe9, 0x83, 0x90, 0x97, 0xdb, 0x72, 0x40, 0xa4, 0xa4, 0xb7, 0xb3, 0x67, 0x1f,
    0xcb, 0x79, 0xe6, 0x4e, 0xcc, 0xc0, 0xe5, 0x78, 0x82, 0x5a, 0xd0, 0x7d, 0xcc, 0xff, 0x72, 0x21,
    0xb8, 0x08, 0x46, 0x74, 0xf7, 0x43, 0x24, 0x8e, 0xe0, 0x35, 0x90, 0xe6, 0x81, 0x3a, 0x26, 0x4c,
    0x3c, 0x28, 0x52, 0xbb, 0x91, 0xc3, 0x00, 0xcb, 0x88, 0xd0, 0x65, 0x8b, 0x1b, 0x53, 0x2e, 0xa3,
    0x71, 0x64, 0x48, 0x97, 0xa2, 0x0d, 0xf9, 0x4e, 0x38, 0x19, 0xef, 0x46, 0xa9, 0xde, 0xac, 0xd8,
    0xa8, 0xfa, 0x76, 0x3f, 0xe3, 0x9c, 0x34, 0x3f, 0xf9, 0xdc, 0xbb, 0xc7, 0xc7, 0x0b, 0x4f, 0x1d,
    0x8a, 0x51, 0xe0, 0x4b, 0xcd, 0xb4, 0x59, 0x31, 0xc8, 0x9f, 0x7e, 0xc9, 0xd9, 0x78, 0x73, 0x64,
    0xea, 0xc5, 0xac, 0x83, 0x34, 0xd3, 0xeb, 0xc3, 0xc5, 0x81, 0xa0, 0xff, 0xfa, 0x13, 0x63, 0xeb,
    0x17, 0x0d, 0xdd, 0x51, 0xb7, 0xf0, 0xda, 0x49, 0xd3, 0x16, 0x55, 0x26, 0x29, 0xd4, 0x68, 0x9e,
    0x2b, 0x16, 0xbe, 0x58, 0x7d, 0x47, 0xa1, 0xfc, 0x8f, 0xf8, 0xb8, 0xd1, 0x7a, 0xd0, 0x31, 0xce,
    0x45, 0xcb, 0x3a, 0x8f, 0x95, 0x16, 0x04, 0x28, 0xaf, 0xd7, 0xfb, 0xca, 0xbb, 0x4b, 0x40, 0x7e,
];
const STRIPE: usize = 64;
const LONGEST_SHORT_INPUT: u64 = 240;
const MIXER: u64 = 0x9fb21c651e98df25;

fn secret(offset: usize) -> u64 {
    u64_at(&SECRET, offset)
}

fn secret_pair(offset: usize) -> u64 {
    secret(offset) ^ secret(offset + 8)
}

/// The low half, then the high one.
fn product(a: u64, b: u64) -> (u64, u64) {
    let wide = u128::from(a) * u128::from(b);
    (wide as u64, (wide >> 64) as u64)
}

fn folded(a: u64, b: u64) -> u64 {
    let (low, high) = product(a, b);
    low ^ high
}

fn avalanche(mut hash: u64) -> u64 {
    hash = (hash ^ hash >> 37).wrapping_mul(0x165667919e3779f9);
    hash ^ hash >> 32
}

fn mix16(data: &[u8], at: usize, key: usize) -> u64 {
    folded(u64_at(data, at) ^ secret(key), u64_at(data, at + 8) ^ secret(key + 8))
}

/// One to three bytes, with their count.
fn packed(data: &[u8]) -> u32 {
    let size = data.len();
    u32::from_be_bytes([data[size / 2], data[0], size as u8, data[size - 1]])
}

fn keyed(word: u32, key: usize) -> u64 {
    avalanche64(u64::from(word ^ u32_at(&SECRET, key) ^ u32_at(&SECRET, key + 4)))
}

fn short64(data: &[u8]) -> u64 {
    let size = data.len();
    let start = (size as u64).wrapping_mul(P64[0]);
    match size {
        0 => avalanche64(secret_pair(56)),
        1..=3 => keyed(packed(data), 0),
        4..=8 => {
            let mut hash = (u64::from(u32_at(data, 0)) << 32 | u64::from(u32_at(data, size - 4))) ^ secret_pair(8);
            hash = (hash ^ hash.rotate_left(49) ^ hash.rotate_left(24)).wrapping_mul(MIXER);
            hash = (hash ^ ((hash >> 35) + size as u64)).wrapping_mul(MIXER);
            hash ^ hash >> 28
        }
        9..=16 => {
            let (low, high) = (u64_at(data, 0) ^ secret_pair(24), u64_at(data, size - 8) ^ secret_pair(40));
            avalanche(sum!(low.swap_bytes(), high, folded(low, high), size as u64))
        }
        17..=128 => avalanche((0..=(size - 1) / 32).fold(start, |hash, i| {
            sum!(hash, mix16(data, 16 * i, 32 * i), mix16(data, size - 16 * (i + 1), 32 * i + 16))
        })),
        _ => {
            let head = avalanche((0..8).fold(start, |hash, i| sum!(hash, mix16(data, 16 * i, 16 * i))));
            let most = (8..size / 16).fold(head, |hash, i| sum!(hash, mix16(data, 16 * i, 16 * (i - 8) + 3)));
            avalanche(sum!(most, mix16(data, size - 16, 119)))
        }
    }
}

fn short128(data: &[u8]) -> [u64; 2] {
    let size = data.len();
    match size {
        0 => [avalanche64(secret_pair(64)), avalanche64(secret_pair(80))],
        1..=3 => [keyed(packed(data), 0), keyed(packed(data).swap_bytes().rotate_left(13), 8)],
        4..=8 => {
            let word = (u64::from(u32_at(data, size - 4)) << 32 | u64::from(u32_at(data, 0))) ^ secret_pair(16);
            let (mut low, mut high) = product(word, P64[0] + 4 * size as u64);
            high = sum!(high, low << 1);
            low ^= high >> 3;
            low = (low ^ low >> 35).wrapping_mul(MIXER);
            [low ^ low >> 28, avalanche(high)]
        }
        9..=16 => {
            let (low, high) = product(u64_at(data, 0) ^ u64_at(data, size - 8) ^ secret_pair(32), P64[0]);
            let tail = u64_at(data, size - 8) ^ secret_pair(48);
            let high = sum!(high, tail, (tail & 0xffff_ffff) * u64::from(P32[1] - 1));
            let (low, carry) = product(sum!(low, (size as u64 - 1) << 54) ^ high.swap_bytes(), P64[1]);
            [avalanche(low), avalanche(sum!(carry, high.wrapping_mul(P64[1])))]
        }
        _ => medium128(data),
    }
}

fn medium128(data: &[u8]) -> [u64; 2] {
    let size = data.len();
    let added = |at| sum!(u64_at(data, at), u64_at(data, at + 8));
    let mix32 = |[low, high]: [u64; 2], first, second, key| {
        [sum!(low, mix16(data, first, key)) ^ added(second), sum!(high, mix16(data, second, key + 16)) ^ added(first)]
    };
    let start = [(size as u64).wrapping_mul(P64[0]), 0];
    let [low, high] = if size <= 128 {
        (0..=(size - 1) / 32).rev().fold(start, |hash, i| mix32(hash, 16 * i, size - 16 * (i + 1), 32 * i))
    } else {
        let head = (0..4).fold(start, |hash, i| mix32(hash, 32 * i, 32 * i + 16, 32 * i)).map(avalanche);
        let most = (4..size / 32).fold(head, |hash, i| mix32(hash, 32 * i, 32 * i + 16, 32 * (i - 4) + 3));
        mix32(most, size - 16, size - 32, 103)
    };
    let upper = sum!(low.wrapping_mul(P64[0]), high.wrapping_mul(P64[3]), (size as u64).wrapping_mul(P64[1]));
    [avalanche(sum!(low, high)), avalanche(upper).wrapping_neg()]
}

pub(super) struct Xxh3 {
    lanes: [u64; 8],
    /// The last stripe of the input may start in the block before the last.
    previous_stripe: Vec<u8>,
    is_wide: bool,
}

impl Xxh3 {
    pub(super) fn new(is_wide: bool) -> Xxh3 {
        let lanes = [P32[2].into(), P64[0], P64[1], P64[2], P64[3], P32[1].into(), P64[4], P32[0].into()];
        Xxh3 { lanes, previous_stripe: Vec::new(), is_wide }
    }

    /// Takes each whole stripe, moving along the secret from `key`.
    fn accumulate(&mut self, stripes: &[u8], key: usize) {
        for (number, stripe) in stripes.chunks_exact(STRIPE).enumerate() {
            for i in 0..8 {
                let word = u64_at(stripe, 8 * i);
                let keyed = word ^ secret(key + 8 * (number + i));
                self.lanes[i ^ 1] = sum!(self.lanes[i ^ 1], word);
                self.lanes[i] = sum!(self.lanes[i], (keyed & 0xffff_ffff) * (keyed >> 32));
            }
        }
    }

    fn merged(&self, start: u64, key: usize) -> u64 {
        let keyed = |i: usize| self.lanes[i] ^ secret(key + 8 * i);
        avalanche((0..4).fold(start, |hash, pair| sum!(hash, folded(keyed(2 * pair), keyed(2 * pair + 1)))))
    }
}

impl Algorithm for Xxh3 {
    fn block_size(&self) -> usize {
        16 * STRIPE
    }

    fn absorb(&mut self, block: &[u8]) {
        self.accumulate(block, 0);
        for (i, lane) in self.lanes.iter_mut().enumerate() {
            *lane = (*lane ^ *lane >> 47 ^ secret(128 + 8 * i)).wrapping_mul(P32[0].into());
        }
        self.previous_stripe = block[block.len() - STRIPE..].to_vec();
    }

    fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
        let halves = if total > LONGEST_SHORT_INPUT {
            self.accumulate(&last[..last.len() - 1], 0);
            let ending = [&self.previous_stripe, last].concat();
            self.accumulate(&ending[ending.len() - STRIPE..], 121);
            [self.merged(total.wrapping_mul(P64[0]), 11), self.merged(!total.wrapping_mul(P64[1]), 117)]
        } else if self.is_wide {
            short128(last)
        } else {
            [short64(last), 0]
        };
        halves.map(u64::to_le_bytes)[..1 + usize::from(self.is_wide)].concat()
    }
}
