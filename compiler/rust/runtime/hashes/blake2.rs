//! BLAKE2b and BLAKE2s (RFC 7693), unkeyed and at their full sizes.

use std::array::from_fn;

use super::sha2_constants::SQUARE_ROOTS;
use super::{bytes_at, sum, Algorithm};

/// For each round, the order of the block's words, as hexadecimal digits.
const SCHEDULE: [u64; 10] = [
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
];

pub(super) fn named(name: &str) -> Option<Box<dyn Algorithm>> {
    match name {
        "blake2b" => Some(Box::new(Blake2b::new())),
        "blake2s" => Some(Box::new(Blake2s::new())),
        _ => None,
    }
}

macro_rules! blake2 {
    ($name:ident, $word:ty, $rounds:expr, $turns:expr) => {
        struct $name {
            state: [$word; 8],
            absorbed: u128,
        }

        impl $name {
            const WORD_BYTES: usize = <$word>::BITS as usize / 8;

            fn initial(position: usize) -> $word {
                (SQUARE_ROOTS[position] >> (64 - <$word>::BITS)) as $word
            }

            fn new() -> Self {
                let mut state: [$word; 8] = from_fn(Self::initial);
                state[0] ^= 0x01010000 | (8 * Self::WORD_BYTES) as $word;
                Self { state, absorbed: 0 }
            }

            fn compress(&mut self, block: &[u8], size: usize, is_last: bool) {
                self.absorbed += size as u128;
                let mut v: [$word; 16] = from_fn(|i| if i < 8 { self.state[i] } else { Self::initial(i - 8) });
                v[12] ^= self.absorbed as $word;
                v[13] ^= (self.absorbed >> <$word>::BITS) as $word;
                v[14] = if is_last { !v[14] } else { v[14] };
                for round in 0..$rounds {
                    // Two steps for each of the four columns, and then for each of the four diagonals.
                    for step in 0..16 {
                        let [a, b, c, d]: [usize; 4] = from_fn(|row| 4 * row + (step / 2 + step / 8 * row) % 4);
                        let word = (SCHEDULE[round % 10] >> (60 - 4 * step) & 15) as usize;
                        v[a] = sum!(v[a], v[b], <$word>::from_le_bytes(bytes_at(block, word * Self::WORD_BYTES)));
                        v[d] = (v[d] ^ v[a]).rotate_right($turns[step % 2 * 2]);
                        v[c] = sum!(v[c], v[d]);
                        v[b] = (v[b] ^ v[c]).rotate_right($turns[step % 2 * 2 + 1]);
                    }
                }
                self.state = from_fn(|i| self.state[i] ^ v[i] ^ v[i + 8]);
            }
        }

        impl Algorithm for $name {
            fn block_size(&self) -> usize {
                16 * Self::WORD_BYTES
            }

            fn absorb(&mut self, block: &[u8]) {
                self.compress(block, block.len(), false);
            }

            fn finish(&mut self, last: &[u8], _: u64, _: usize) -> Vec<u8> {
                let mut block = last.to_vec();
                block.resize(self.block_size(), 0);
                self.compress(&block, last.len(), true);
                self.state.map(<$word>::to_le_bytes).concat()
            }
        }
    };
}

blake2!(Blake2b, u64, 12, [32, 24, 16, 63]);
blake2!(Blake2s, u32, 10, [16, 12, 8, 7]);
