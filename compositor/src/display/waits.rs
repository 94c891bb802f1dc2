//! Requests that complete later: when a condition is met, or at their deadline.

use std::time::{Duration, Instant};

use futures::channel::oneshot;

use super::State;
use crate::Result;

pub trait Wait: 'static {
    type Output: Send + 'static;

    /// Called after every iteration of the event loop, until it returns a result.
    fn poll(&mut self, state: &mut State) -> Option<Result<Self::Output>>;

    /// The result once `timeout` has passed.
    fn expire(&mut self, state: &mut State, timeout: Duration) -> Result<Self::Output>;
}

/// A timer that needs no async runtime.
pub struct Pause;

impl Wait for Pause {
    type Output = ();

    fn poll(&mut self, _state: &mut State) -> Option<Result<()>> {
        None
    }

    fn expire(&mut self, _state: &mut State, _timeout: Duration) -> Result<()> {
        Ok(())
    }
}

/// A wait, and work that runs as soon as it ends. Nothing can come between the two, and the caller is woken only once.
pub struct Then<W, F> {
    wait: W,
    work: Option<F>,
}

impl<W, F> Then<W, F> {
    pub fn new(wait: W, work: F) -> Self {
        Self { wait, work: Some(work) }
    }
}

impl<W: Wait, T: Send + 'static, F: FnOnce(&mut State) -> Result<T> + 'static> Wait for Then<W, F> {
    type Output = T;

    fn poll(&mut self, state: &mut State) -> Option<Result<T>> {
        let outcome = self.wait.poll(state)?;
        let work = self.work.take()?;
        Some(outcome.and_then(|_| state.run_and_refresh(work)))
    }

    fn expire(&mut self, state: &mut State, timeout: Duration) -> Result<T> {
        self.wait.expire(state, timeout)?;
        state.run_and_refresh(self.work.take().expect("a wait that has answered is dropped"))
    }
}

#[derive(Default)]
pub struct Waits(Vec<Box<dyn Pending>>);

impl Waits {
    pub fn add<W: Wait>(&mut self, wait: W, timeout: Duration, reply: oneshot::Sender<Result<W::Output>>) {
        self.0.push(Box::new(Waiter { wait, began: Instant::now(), timeout, reply }));
    }

    /// How long the event loop may sleep. `None` is for ever.
    pub(super) fn time_left(&self) -> Option<Duration> {
        self.0.iter().map(|pending| pending.time_left()).min()
    }
}

impl State {
    pub(super) fn poll_waits(&mut self) {
        for pending in std::mem::take(&mut self.waits.0) {
            let still_pending = pending.advance(self);
            self.waits.0.extend(still_pending);
        }
    }
}

trait Pending {
    fn time_left(&self) -> Duration;

    /// Returns itself unless it has replied, or its caller has cancelled.
    fn advance(self: Box<Self>, state: &mut State) -> Option<Box<dyn Pending>>;
}

struct Waiter<W: Wait> {
    wait: W,
    began: Instant,
    timeout: Duration,
    reply: oneshot::Sender<Result<W::Output>>,
}

impl<W: Wait> Pending for Waiter<W> {
    fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.began.elapsed())
    }

    fn advance(mut self: Box<Self>, state: &mut State) -> Option<Box<dyn Pending>> {
        if self.reply.is_canceled() {
            return None;
        }
        let answer = match self.wait.poll(state) {
            Some(answer) => answer,
            None if self.time_left().is_zero() => self.wait.expire(state, self.timeout),
            None => return Some(self),
        };
        let _ = self.reply.send(answer);
        None
    }
}
