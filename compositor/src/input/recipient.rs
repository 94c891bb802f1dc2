//! The window that a text is typed into, and what can take the keys away from it.
//!
//! A toolkit decides where a key goes only when it handles the key. So keys that were sent to one window are known to
//! have reached it only if nothing has interfered by the time that the app has acknowledged them.

use std::time::Duration;

use crate::display::{State, Wait};
use crate::{Error, InputScope, Result, Window, WindowId};

/// The focused window, and the display as it was when that was chosen.
#[derive(Clone)]
pub struct Recipient {
    pub window: Window,
    newest_window: WindowId,
    focus_changes: u64,
    xwayland_crashes: u32,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Interruption {
    XwaylandCrashed,
    Closed,
    /// Its app has opened another window, which may have closed again.
    Opened(WindowId),
    FocusLost,
    KeymapChanged,
}

impl Recipient {
    pub fn focused(state: &State, scope: &InputScope) -> Result<Self> {
        Ok(Self {
            window: state.window(state.keyboard_target(scope)?)?,
            newest_window: state.windows.newest(),
            focus_changes: state.keyboard.focus_changes(),
            xwayland_crashes: state.xwayland_crashes(),
        })
    }

    pub fn interruption(&self, state: &State) -> Option<Interruption> {
        let (id, stack) = (self.window.id, &state.windows.stack);
        if stack.get(id).is_none() {
            let has_crashed = state.xwayland_crashes() != self.xwayland_crashes;
            return Some(if has_crashed { Interruption::XwaylandCrashed } else { Interruption::Closed });
        }
        let mut newer = (self.newest_window.0 + 1..=state.windows.newest().0).map(WindowId);
        let opened = newer.find(|&id| stack.get(id).is_none() || may_take_keys(state, id, self.window.pid));
        let has_lost_focus = stack.focus() != Some(id) || state.keyboard.focus_changes() != self.focus_changes;
        (opened.map(Interruption::Opened))
            .or(has_lost_focus.then_some(Interruption::FocusLost))
            .or_else(|| state.is_keymap_overridden().then_some(Interruption::KeymapChanged))
    }

    pub fn error(&self, state: &State, scope: &InputScope, interruption: Interruption) -> Error {
        let window = self.window.id;
        let message = match (state.keyboard_target(scope), interruption) {
            (_, Interruption::XwaylandCrashed | Interruption::Closed) => format!("Window {window} closed"),
            (Err(refusal @ (Error::Blocked(_) | Error::Covered { .. })), _) => return refusal,
            (_, Interruption::Opened(other)) => format!("Window {other} opened and may have taken keys from {window}"),
            (Ok(other), Interruption::FocusLost) if other != window => format!("{other} took the focus from {window}"),
            (_, Interruption::FocusLost) => format!("Window {window} lost the focus"),
            (_, Interruption::KeymapChanged) => "A program changed the keyboard's layout".to_owned(),
        };
        Error::Interrupted(format!("{message} while the text was typed. Look before typing the rest."))
    }
}

fn may_take_keys(state: &State, id: WindowId, pid: Option<u32>) -> bool {
    let entry = state.windows.stack.get(id).filter(|entry| !entry.hints.passive);
    let is_same_app = entry.and_then(|entry| state.describe(entry)).is_some_and(|window| window.pid == pid);
    is_same_app || state.windows.arriving_x11() == Some(id)
}

/// Waits until the windows that a process has opened are painted, and so one of them has the focus. A new X11 window of
/// any process is awaited too, since X11 gives it the keys already.
pub struct Painted(pub Option<u32>);

impl Wait for Painted {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        let ids = state.windows.stack.entries().iter().map(|entry| entry.id);
        let mut ids = ids.filter(|&id| Some(id) > state.keyboard.paint_timed_out);
        (!ids.any(|id| !state.has_painted(id) && may_take_keys(state, id, self.0))).then_some(Ok(()))
    }

    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<()> {
        state.keyboard.paint_timed_out = Some(state.windows.newest());
        Ok(())
    }
}
