//! Strings.

use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use crate::{Digest, Digester};

/// Each ASCII character at its own code, so that a string of one needs no allocation.
const ASCII: &str = concat!(
    "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f",
    "\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f",
    " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNO",
    "PQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~\x7f",
);

#[derive(Clone)]
pub struct Text {
    string: String,
    scalars: usize,
}

#[derive(Clone)]
pub enum Str {
    /// A literal with nothing but ASCII in it.
    Ascii(&'static str),
    Shared(Rc<Text>),
}

impl Str {
    /// In Unicode scalars.
    #[inline]
    pub fn length(&self) -> usize {
        match self {
            Str::Ascii(literal) => literal.len(),
            Str::Shared(text) => text.scalars,
        }
    }

    pub fn concat(parts: &[&Str]) -> Str {
        let mut string = String::with_capacity(parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| string.push_str(part));
        Str::Shared(Rc::new(Text { string, scalars: parts.iter().map(|part| part.length()).sum() }))
    }

    pub fn followed_by(mut self, parts: &[&Str]) -> Str {
        parts.iter().for_each(|part| self.append(part));
        self
    }

    /// In place, unless another string shares the text.
    pub(crate) fn append(&mut self, tail: &Str) {
        if let Str::Shared(shared) = self {
            if let Some(text) = Rc::get_mut(shared) {
                text.string.push_str(tail);
                text.scalars += tail.length();
                return;
            }
        }
        *self = Str::concat(&[self, tail]);
    }

    /// The scalars from `start` up to `stop`, which are in order and in range.
    pub(crate) fn scalars(&self, start: usize, stop: usize) -> Str {
        if self.length() == self.len() {
            return Str::from(&self[start..stop]);
        }
        let offset = |text: &str, count| text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
        let rest = &self[offset(self, start)..];
        Str::from(&rest[..offset(rest, stop - start)])
    }
}

impl From<String> for Str {
    fn from(string: String) -> Str {
        Str::Shared(Rc::new(Text { scalars: string.chars().count(), string }))
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Str {
        match *text.as_bytes() {
            [] => Str::Ascii(""),
            [code] => Str::Ascii(&ASCII[usize::from(code)..=usize::from(code)]),
            _ => Str::from(text.to_owned()),
        }
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Str::Ascii(literal) => literal,
            Str::Shared(text) => &text.string,
        }
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        **self == **other
    }
}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }
}

impl Digest for Str {
    fn digest(&self, digester: &mut Digester) {
        digester.bytes(self.as_bytes());
    }
}
