//! Decimals, which keep the digits that they were written with and compare by value.

use std::cmp::Ordering;
use std::fmt;

use crate::{Digest, Digester};

#[derive(Clone, Copy)]
pub struct Decimal {
    coefficient: i128,
    scale: u32,
}

const MAX_SCALE: u32 = 38;

impl Decimal {
    pub fn new(coefficient: i128, scale: u32) -> Decimal {
        Decimal { coefficient, scale }
    }

    /// The floor, and the rest at the largest scale. Equal values have equal parts, in the same order.
    fn parts(self) -> (i128, i128) {
        let one = 10i128.pow(self.scale);
        (self.coefficient.div_euclid(one), self.coefficient.rem_euclid(one) * 10i128.pow(MAX_SCALE - self.scale))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.parts().partial_cmp(&other.parts())
    }
}

impl Digest for Decimal {
    fn digest(&self, digester: &mut Digester) {
        let (floor, rest) = self.parts();
        floor.digest(digester);
        rest.digest(digester);
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.coefficient < 0 { "-" } else { "" };
        let (magnitude, one) = (self.coefficient.unsigned_abs(), 10u128.pow(self.scale));
        write!(out, "{sign}{}", magnitude / one)?;
        if self.scale > 0 {
            write!(out, ".{:01$}", magnitude % one, self.scale as usize)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
