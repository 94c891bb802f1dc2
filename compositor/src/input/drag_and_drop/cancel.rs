//! Ends a drag with no drop.

use std::time::Duration;

use futures::channel::oneshot;

use super::source::Source;
use crate::display::{State, Wait};
use crate::xwayland::CaughtUp;
use crate::{Button, Result};

/// For Xwayland to pass a refusal on.
pub const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

/// Cancels the drag, and then releases buttons. An X11 source that saw the release before the refusal would take its
/// data for dropped, and might delete it.
pub struct CancelledRelease {
    refusal: CaughtUp,
    buttons: Vec<Button>,
}

impl CancelledRelease {
    pub fn new(state: &mut State, buttons: Vec<Button>) -> Self {
        let is_from_x11 = state.is_dragging_from_x11();
        state.cancel_data_drag();
        Self { refusal: if is_from_x11 { CaughtUp::new(state) } else { CaughtUp::default() }, buttons }
    }

    fn release(&mut self, state: &mut State) {
        state.run_and_refresh(|state| self.buttons.drain(..).for_each(|button| _ = state.release_button(button)));
    }
}

impl Wait for CancelledRelease {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        let outcome = self.refusal.poll(state)?;
        self.release(state);
        Some(outcome)
    }

    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<()> {
        self.release(state);
        Ok(())
    }
}

impl State {
    /// For a call that has failed, which must not drop its data wherever the pointer happens to be.
    pub fn release_without_drop(&mut self, buttons: Vec<Button>) {
        if buttons.is_empty() {
            return;
        }
        let mut release = CancelledRelease::new(self, buttons);
        if release.poll(self).is_none() {
            let (reply, pending) = oneshot::channel();
            self.drag_and_drop.pending_release = Some(pending);
            self.waits.add(release, CANCEL_TIMEOUT, reply);
        }
    }

    /// Returns whether there was a drag for Escape to cancel. An X11 source has the keyboard, and does that itself.
    pub fn escape_from_data_drag(&mut self) -> bool {
        !self.is_dragging_from_x11() && self.cancel_data_drag()
    }

    /// Returns whether there was a drag whose button is still down.
    fn cancel_data_drag(&mut self) -> bool {
        let is_moving = self.drag_and_drop.moving().is_some();
        if is_moving {
            self.end_data_drag(false);
        }
        is_moving
    }

    fn is_dragging_from_x11(&self) -> bool {
        self.drag_and_drop.moving().is_some_and(|drag| matches!(drag.source, Source::X11 { .. }))
    }
}
