//! Freezing a display, so that its apps run only while a call needs them.

use std::sync::Arc;

use diorama_process::{Processes, Stopped};
use parking_lot::Mutex;

use super::Display;

pub(super) struct Freezer {
    processes: Arc<Processes>,
    state: Mutex<FreezeState>,
}

#[derive(Default)]
struct FreezeState {
    frozen: bool,
    closed: bool,
    /// The number of live [`ThawGuard`]s.
    thaws: usize,
    stopped: Option<Stopped>,
}

/// Lets the apps of a frozen display run until it is dropped.
pub struct ThawGuard(Arc<Freezer>);

impl Display {
    pub fn is_frozen(&self) -> bool {
        self.freezer.state.lock().frozen
    }

    pub fn set_frozen(&self, frozen: bool) {
        self.freezer.update(|state| state.frozen = frozen);
    }

    pub fn thaw(&self) -> ThawGuard {
        self.freezer.update(|state| state.thaws += 1);
        ThawGuard(self.freezer.clone())
    }
}

impl Freezer {
    pub fn new(processes: Arc<Processes>) -> Self {
        Self { processes, state: Mutex::default() }
    }

    pub fn close(&self) {
        self.update(|state| state.closed = true);
    }

    fn update(&self, change: impl FnOnce(&mut FreezeState)) {
        let mut state = self.state.lock();
        change(&mut state);
        if state.frozen && state.thaws == 0 && !state.closed {
            state.stopped.get_or_insert_with(|| self.processes.freeze());
        } else {
            state.stopped = None;
        }
    }
}

impl Drop for ThawGuard {
    fn drop(&mut self) {
        self.0.update(|state| state.thaws -= 1);
    }
}
