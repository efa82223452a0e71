//! Call depth, and functions as values.

use std::cell::Cell;
use std::rc::Rc;

use crate::{fail, Digest, Digester};

const MAX_DEPTH: u32 = 250_000;
const CALLS_BETWEEN_CHECKS: u32 = 64;

thread_local!(static STACK_FLOOR: Cell<usize> = const { Cell::new(0) });

/// How many calls that could recurse are under way. Every function takes it as its first argument.
#[derive(Clone, Copy)]
pub struct Depth(u32);

impl Depth {
    pub(crate) const UNKNOWN: Depth = Depth(0);

    /// A quarter of the stack is kept back, for the calls between two checks and for freeing deep values.
    pub(crate) fn outermost(stack_bytes: usize) -> Depth {
        STACK_FLOOR.with(|floor| floor.set(stack_position().saturating_sub(stack_bytes / 4 * 3)));
        Depth(0)
    }

    #[inline(always)]
    pub fn deeper(self) -> Depth {
        let calls = self.0 + 1;
        if calls & (CALLS_BETWEEN_CHECKS - 1) == 0 {
            check_depth(calls);
        }
        Depth(calls)
    }
}

#[inline(never)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::addr_of!(marker) as usize
}

/// Large frames can fill the stack before the count is reached.
#[cold]
#[inline(never)]
fn check_depth(calls: u32) {
    if calls > MAX_DEPTH || stack_position() < STACK_FLOOR.with(Cell::get) {
        fail("RecursionError: maximum recursion depth exceeded");
    }
}

/// `Code` is a `dyn Fn`.
pub struct Function<Code: ?Sized> {
    pub name: &'static str,
    pub code: Rc<Code>,
}

impl<Code: ?Sized> Clone for Function<Code> {
    fn clone(&self) -> Self {
        Function { name: self.name, code: self.code.clone() }
    }
}

impl<Code: ?Sized> PartialEq for Function<Code> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl<Code: ?Sized> Digest for Function<Code> {
    fn digest(&self, _: &mut Digester) {}
}
