//! SHA-3 and SHAKE (FIPS 202).

use std::array::from_fn;

use super::{u64_at, Algorithm};
use crate::intrinsics::list_reserve;

const STATE_BYTES: usize = 200;

struct Sponge {
    lanes: [u64; 25],
    rate: usize,
    /// SHAKE has none.
    size: Option<usize>,
}

pub(super) fn named(name: &str) -> Option<Box<dyn Algorithm>> {
    let (strength, size) = match name {
        "sha3_224" => (28, Some(28)),
        "sha3_256" => (32, Some(32)),
        "sha3_384" => (48, Some(48)),
        "sha3_512" => (64, Some(64)),
        "shake128" => (16, None),
        "shake256" => (32, None),
        _ => return None,
    };
    Some(Box::new(Sponge { lanes: [0; 25], rate: STATE_BYTES - 2 * strength, size }))
}

/// The rotations, their order and the round constants are generated as the standard defines them.
fn permute(lanes: &mut [u64; 25]) {
    let mut register = 1u8;
    for _ in 0..24 {
        let parity: [u64; 5] = from_fn(|x| (0..5).fold(0, |bits, y| bits ^ lanes[x + 5 * y]));
        *lanes = from_fn(|i| lanes[i] ^ parity[(i + 4) % 5] ^ parity[(i + 1) % 5].rotate_left(1));
        let (mut x, mut y, mut moving) = (1, 0, lanes[1]);
        for t in 0..24 {
            (x, y) = (y, (2 * x + 3 * y) % 5);
            moving = std::mem::replace(&mut lanes[x + 5 * y], moving.rotate_left((t + 1) * (t + 2) / 2));
        }
        *lanes = from_fn(|i| lanes[i] ^ !lanes[i / 5 * 5 + (i + 1) % 5] & lanes[i / 5 * 5 + (i + 2) % 5]);
        for bit in 0..7 {
            lanes[0] ^= u64::from(register & 1) << ((1 << bit) - 1);
            register = register << 1 ^ (register >> 7) * 0x71;
        }
    }
}

impl Algorithm for Sponge {
    fn block_size(&self) -> usize {
        self.rate
    }

    fn absorb(&mut self, block: &[u8]) {
        (0..self.rate / 8).for_each(|lane| self.lanes[lane] ^= u64_at(block, 8 * lane));
        permute(&mut self.lanes);
    }

    fn finish(&mut self, last: &[u8], _: u64, length: usize) -> Vec<u8> {
        let mut tail = [last, &[if self.size.is_some() { 0x06 } else { 0x1f }]].concat();
        let end = (last.len() / self.rate + 1) * self.rate;
        tail.resize(end, 0);
        tail[end - 1] |= 0x80;
        tail.chunks(self.rate).for_each(|block| self.absorb(block));
        let length = self.size.unwrap_or(length);
        let mut digest = Vec::new();
        list_reserve(&mut digest, length as i64);
        while digest.len() < length {
            let wanted = self.rate.min(length - digest.len());
            digest.extend_from_slice(&self.lanes.map(u64::to_le_bytes).concat()[..wanted]);
            permute(&mut self.lanes);
        }
        digest
    }
}
