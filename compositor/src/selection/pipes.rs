//! Reads and writes the pipes of selection transfers without ever blocking on the app at the other end.

use std::cell::Cell;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use smithay::reexports::calloop::{Interest, Mode, PostAction};

use crate::display::State;
use crate::{Error, MAX_SELECTION_BYTES, Result};

const TRANSFER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TRANSFERS: usize = 64;

impl State {
    /// Fails if `count` more transfers would be too many. Of refusals in a row, only the first is logged.
    pub fn admit_transfers(&mut self, count: usize) -> Result<()> {
        let pending = Arc::strong_count(&self.selections.transfers) - 1;
        let is_full = pending + count > MAX_TRANSFERS;
        let was_full = std::mem::replace(&mut self.selections.was_transfer_refused, is_full);
        if !is_full {
            return Ok(());
        }
        let reason = format!("Apps have left {pending} transfers of selections unfinished, so no more are started.");
        if !was_full {
            tracing::warn!(reason);
        }
        Err(Error::Limit(reason))
    }

    /// Calls `then` if the reader takes all of `bytes`. If too many transfers are pending, the reader gets end-of-file.
    pub fn fill_pipe(&mut self, pipe: OwnedFd, bytes: Arc<[u8]>, then: impl Fn(&mut Self) + 'static) {
        if self.admit_transfers(1).is_err() {
            return;
        }
        let mut written = 0;
        self.transfer(pipe, Interest::WRITE, move |state, mut pipe| {
            match pipe.write(&bytes[written..]) {
                Ok(count) => written += count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => return ControlFlow::Break(()),
            }
            if written < bytes.len() {
                return ControlFlow::Continue(());
            }
            then(state);
            ControlFlow::Break(())
        });
    }

    /// Returns the writing end of a new pipe, and calls `then` with what was written once that end is closed. If no
    /// transfer can be started, `then` gets the error at once.
    pub fn collect_from_pipe(&mut self, then: impl FnOnce(&mut Self, Result<Vec<u8>>) + 'static) -> Option<OwnedFd> {
        let no_pipe = |error: std::io::Error| Error::Limit(format!("The selection could not be read: {error}."));
        // The writer may be another transfer of ours, whose refusal would pass for an empty selection.
        match self.admit_transfers(2).and_then(|()| std::io::pipe().map_err(no_pipe)) {
            Ok((reader, writer)) => {
                self.drain_pipe(reader.into(), then);
                Some(writer.into())
            }
            Err(error) => {
                then(self, Err(error));
                None
            }
        }
    }

    fn drain_pipe(&mut self, pipe: OwnedFd, then: impl FnOnce(&mut Self, Result<Vec<u8>>) + 'static) {
        let (mut bytes, mut then) = (Vec::new(), Some(then));
        self.transfer(pipe, Interest::READ, move |state, pipe| {
            let space = (MAX_SELECTION_BYTES + 1 - bytes.len()) as u64;
            let outcome = match pipe.take(space).read_to_end(&mut bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return ControlFlow::Continue(()),
                _ if bytes.len() > MAX_SELECTION_BYTES => Err(super::too_large()),
                _ => Ok(std::mem::take(&mut bytes)),
            };
            if let Some(then) = then.take() {
                then(state, outcome);
            }
            ControlFlow::Break(())
        });
    }

    /// Calls `step` whenever the pipe is ready, until it breaks or time runs out. The pipe is closed either way.
    fn transfer(
        &mut self,
        pipe: OwnedFd,
        interest: Interest,
        mut step: impl FnMut(&mut Self, &File) -> ControlFlow<()> + 'static,
    ) {
        if fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).is_err() {
            return;
        }
        let (counted, timer) = (self.selections.transfers.clone(), Rc::new(Cell::new(None)));
        let timer_token = timer.clone();
        let source = Generic::new(File::from(pipe), interest, Mode::Level);
        let Ok(token) = self.event_loop.insert_source(source, move |_, pipe, state| {
            let _counted = &counted;
            if step(state, pipe).is_continue() {
                return Ok(PostAction::Continue);
            }
            timer_token.take().into_iter().for_each(|timer| state.event_loop.remove(timer));
            Ok(PostAction::Remove)
        }) else {
            return;
        };
        let deadline = self.event_loop.insert_source(Timer::from_duration(TRANSFER_TIMEOUT), move |_, (), state| {
            state.event_loop.remove(token);
            TimeoutAction::Drop
        });
        timer.set(deadline.ok());
    }
}
