//! `frozen`: apps that run only while a call needs them.

use std::sync::Arc;

use super::Display;
use crate::processes::Stopped;

#[derive(Default)]
pub(super) struct Frost {
    frozen: bool,
    /// How many need the apps to run at the moment.
    thaws: usize,
    stopped: Option<Stopped>,
}

/// The apps run for as long as this lives.
pub(crate) struct Thaw(Arc<Display>);

impl Display {
    pub fn is_frozen(&self) -> bool {
        self.frost.lock().frozen
    }

    pub fn set_frozen(&self, frozen: bool) {
        self.change_frost(|frost| frost.frozen = frozen);
    }

    pub fn thaw(self: &Arc<Self>) -> Thaw {
        self.change_frost(|frost| frost.thaws += 1);
        Thaw(self.clone())
    }

    fn change_frost(&self, change: impl FnOnce(&mut Frost)) {
        let mut frost = self.frost.lock();
        change(&mut frost);
        if frost.frozen && frost.thaws == 0 && self.is_open() {
            frost.stopped.get_or_insert_with(|| self.processes.freeze());
        } else {
            frost.stopped = None;
        }
    }
}

impl Drop for Thaw {
    fn drop(&mut self) {
        self.0.change_frost(|frost| frost.thaws -= 1);
    }
}
