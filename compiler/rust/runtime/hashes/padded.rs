//! MD5 (RFC 1321), and SHA-1 and SHA-2 (FIPS 180-4), which all end their input with a one bit and its length.

use std::array::from_fn;

use super::sha2_constants::{CUBE_ROOTS, SQUARE_ROOTS};
use super::{bytes_at, sum, u32_at, Algorithm};

const START: [u32; 5] = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];

pub(super) fn named(name: &str) -> Option<Box<dyn Algorithm>> {
    let sine = |step| (((step + 1) as f64).sin().abs() * 4294967296.0) as u32;
    Some(match name {
        "md5" => Box::new(Md5 { state: from_fn(|i| START[i]), sines: from_fn(sine) }),
        "sha1" => Box::new(Sha1(START)),
        "sha224" => Box::new(Sha256 { state: from_fn(|i| SQUARE_ROOTS[8 + i] as u32), size: 28 }),
        "sha256" => Box::new(Sha256 { state: from_fn(|i| (SQUARE_ROOTS[i] >> 32) as u32), size: 32 }),
        "sha384" => Box::new(Sha512 { state: from_fn(|i| SQUARE_ROOTS[8 + i]), size: 48 }),
        "sha512" => Box::new(Sha512 { state: from_fn(|i| SQUARE_ROOTS[i]), size: 64 }),
        _ => return None,
    })
}

fn absorb_padded(hash: &mut dyn Algorithm, last: &[u8], bit_count: &[u8]) {
    let size = hash.block_size();
    let mut tail = [last, &[0x80]].concat();
    while (tail.len() + bit_count.len()) % size != 0 {
        tail.push(0);
    }
    tail.extend_from_slice(bit_count);
    tail.chunks(size).for_each(|block| hash.absorb(block));
}

struct Md5 {
    state: [u32; 4],
    sines: [u32; 64],
}

impl Algorithm for Md5 {
    fn block_size(&self) -> usize {
        64
    }

    fn absorb(&mut self, block: &[u8]) {
        const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
        let [mut a, mut b, mut c, mut d] = self.state;
        for step in 0..64 {
            let (mixed, word) = match step / 16 {
                0 => (b & c | !b & d, step),
                1 => (d & b | !d & c, 5 * step + 1),
                2 => (b ^ c ^ d, 3 * step + 5),
                _ => (c ^ (b | !d), 7 * step),
            };
            let turned = sum!(a, mixed, self.sines[step], u32_at(block, word % 16 * 4));
            (a, b, c, d) = (d, sum!(b, turned.rotate_left(SHIFTS[step / 16][step % 4])), b, c);
        }
        self.state = from_fn(|i| sum!(self.state[i], [a, b, c, d][i]));
    }

    fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
        absorb_padded(self, last, &(total << 3).to_le_bytes());
        self.state.map(u32::to_le_bytes).concat()
    }
}

struct Sha1([u32; 5]);

impl Algorithm for Sha1 {
    fn block_size(&self) -> usize {
        64
    }

    fn absorb(&mut self, block: &[u8]) {
        let mut words = [0u32; 80];
        let [mut a, mut b, mut c, mut d, mut e] = self.0;
        for t in 0..80 {
            words[t] = match t {
                0..=15 => u32_at(block, 4 * t).swap_bytes(),
                _ => (words[t - 3] ^ words[t - 8] ^ words[t - 14] ^ words[t - 16]).rotate_left(1),
            };
            let (mixed, constant) = match t / 20 {
                0 => (b & c | !b & d, 0x5a827999),
                1 => (b ^ c ^ d, 0x6ed9eba1),
                2 => (b & c | b & d | c & d, 0x8f1bbcdc),
                _ => (b ^ c ^ d, 0xca62c1d6),
            };
            (a, b, c, d, e) = (sum!(a.rotate_left(5), mixed, e, constant, words[t]), a, b.rotate_left(30), c, d);
        }
        self.0 = from_fn(|i| sum!(self.0[i], [a, b, c, d, e][i]));
    }

    fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
        absorb_padded(self, last, &(total << 3).to_be_bytes());
        self.0.map(u32::to_be_bytes).concat()
    }
}

/// The four triples are the distances in the standard's σ0, σ1, Σ0 and Σ1.
macro_rules! sha2 {
    ($name:ident, $word:ty, $count:ty, $rounds:expr, $small0:expr, $small1:expr, $big0:expr, $big1:expr) => {
        struct $name {
            state: [$word; 8],
            size: usize,
        }

        impl Algorithm for $name {
            fn block_size(&self) -> usize {
                2 * <$word>::BITS as usize
            }

            fn absorb(&mut self, block: &[u8]) {
                let small = |x: $word, [p, q, r]: [u32; 3]| x.rotate_right(p) ^ x.rotate_right(q) ^ x >> r;
                let big = |x: $word, [p, q, r]: [u32; 3]| x.rotate_right(p) ^ x.rotate_right(q) ^ x.rotate_right(r);
                let mut w: [$word; $rounds] = [0; $rounds];
                let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = self.state;
                for t in 0..$rounds {
                    w[t] = match t {
                        0..=15 => <$word>::from_be_bytes(bytes_at(block, t * <$word>::BITS as usize / 8)),
                        _ => sum!(w[t - 16], small(w[t - 15], $small0), w[t - 7], small(w[t - 2], $small1)),
                    };
                    let constant = (CUBE_ROOTS[t] >> (64 - <$word>::BITS)) as $word;
                    let first = sum!(h, big(e, $big1), e & f ^ !e & g, constant, w[t]);
                    let second = sum!(big(a, $big0), a & b ^ a & c ^ b & c);
                    (a, b, c, d, e, f, g, h) = (sum!(first, second), a, b, c, sum!(d, first), e, f, g);
                }
                self.state = from_fn(|i| sum!(self.state[i], [a, b, c, d, e, f, g, h][i]));
            }

            fn finish(&mut self, last: &[u8], total: u64, _: usize) -> Vec<u8> {
                absorb_padded(self, last, &(<$count>::from(total) << 3).to_be_bytes());
                self.state.map(<$word>::to_be_bytes).concat()[..self.size].to_vec()
            }
        }
    };
}

sha2!(Sha256, u32, u64, 64, [7, 18, 3], [17, 19, 10], [2, 13, 22], [6, 11, 25]);
sha2!(Sha512, u64, u128, 80, [1, 8, 7], [19, 61, 6], [28, 34, 39], [14, 18, 41]);
