//! Resumable frames. A generator's body is an `async` block, which rustc turns into a state machine; no executor is
//! involved, and each poll runs it to its next `yield`.

use std::cell::{Cell, RefCell};
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use crate::{fail, Depth, Digest, Digester};

struct NeverWoken;

impl Wake for NeverWoken {
    fn wake(self: Arc<Self>) {}
}

thread_local!(static WAKER: &'static Waker = Box::leak(Box::new(Waker::from(Arc::new(NeverWoken)))));

/// What a generator's body and its consumer exchange.
pub struct Frame<T> {
    item: Cell<Option<T>>,
    depth: Cell<Depth>,
}

impl<T> Frame<T> {
    /// Of the call that resumed the body.
    #[inline(always)]
    pub fn depth(&self) -> Depth {
        self.depth.get()
    }

    #[inline(always)]
    pub fn give(&self, item: T) -> impl Future<Output = ()> {
        self.item.set(Some(item));
        Pause { resumed: false }
    }
}

struct Pause {
    resumed: bool,
}

impl Future for Pause {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if std::mem::replace(&mut self.resumed, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

type Body = Pin<Box<dyn Future<Output = ()>>>;

struct Shared<T> {
    /// Borrowed while the body runs, and empty once it has ended.
    body: RefCell<Option<Body>>,
    frame: Rc<Frame<T>>,
    waker: &'static Waker,
}

/// Copies share one frame.
pub struct Generator<T>(Rc<Shared<T>>);

impl<T> Generator<T> {
    pub fn new<B: Future<Output = ()> + 'static>(start: impl FnOnce(Rc<Frame<T>>) -> B) -> Self {
        let frame = Rc::new(Frame { item: Cell::new(None), depth: Cell::new(Depth::UNKNOWN) });
        let body: Body = Box::pin(start(frame.clone()));
        Generator(Rc::new(Shared { body: RefCell::new(Some(body)), frame, waker: WAKER.with(|waker| *waker) }))
    }

    #[inline]
    pub fn resume(&self, depth: Depth) -> Option<T> {
        let shared = &*self.0;
        let mut slot = shared.body.try_borrow_mut().unwrap_or_else(|_| fail("ValueError: generator already executing"));
        shared.frame.depth.set(depth.deeper());
        // Taken out, so that a body that fails counts as ended.
        let mut body = slot.take()?;
        if body.as_mut().poll(&mut Context::from_waker(shared.waker)).is_pending() {
            *slot = Some(body);
        }
        shared.frame.item.take()
    }
}

impl<T> Clone for Generator<T> {
    fn clone(&self) -> Self {
        Generator(self.0.clone())
    }
}

impl<T> PartialEq for Generator<T> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl<T> Digest for Generator<T> {
    fn digest(&self, _: &mut Digester) {}
}
