//! Hashing for dict keys. `std::hash::Hash` would not do, since floats lack it.

use std::rc::Rc;

#[derive(Default)]
pub struct Digester(u64);

impl Digester {
    pub(crate) fn of<T: Digest>(value: &T) -> u64 {
        let mut digester = Digester::default();
        value.digest(&mut digester);
        digester.0
    }

    #[inline]
    pub fn word(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.word(chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
}

/// Equal values feed the digester alike.
pub trait Digest {
    fn digest(&self, digester: &mut Digester);
}

macro_rules! digest_as_words {
    ($($type:ty)*: |$value:ident| $words:expr) => {$(
        impl Digest for $type {
            #[inline]
            fn digest(&self, digester: &mut Digester) {
                let $value = *self;
                for word in $words {
                    digester.word(word);
                }
            }
        }
    )*};
}

digest_as_words!(bool i8 i16 i32 i64 u8 u16 u32 u64: |value| [value as u64]);
digest_as_words!(i128 u128: |value| [value as u64, (value >> 64) as u64]);
// Adding zero turns -0.0 into the 0.0 that it equals.
digest_as_words!(f32 f64: |value| [u64::from((value + 0.0).to_bits())]);

impl Digest for () {
    fn digest(&self, _: &mut Digester) {}
}

impl<T: Digest> Digest for Rc<T> {
    fn digest(&self, digester: &mut Digester) {
        T::digest(self, digester);
    }
}
