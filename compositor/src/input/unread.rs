//! The keys that X11 apps may have yet to look up.
//!
//! An X11 app translates a keycode only when it handles the event, with the keymap that is current then. So a key keeps
//! its symbol until every app that got it has proved that it has read it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use smithay::input::keyboard::Keycode;

use super::acknowledgment::{Acknowledgment, Level};
use super::layout::{Layout, Pool};
use crate::display::{State, Wait};
use crate::{Error, Key, Result, WindowId};

#[derive(Default)]
pub struct UnreadKeys {
    by_window: BTreeMap<WindowId, BTreeSet<Keycode>>,
    /// Windows that were asked for proof in vain, and have given none since. Their apps are hung or never idle.
    overdue: BTreeSet<WindowId>,
}

impl UnreadKeys {
    pub fn add(&mut self, window: WindowId, code: Keycode) {
        self.by_window.entry(window).or_default().insert(code);
    }

    /// The window's app has proved that it has read all its keys.
    pub fn clear(&mut self, window: WindowId) {
        self.by_window.remove(&window);
        self.overdue.remove(&window);
    }

    /// Somebody else has seen it read them, so it may still be unable to prove that to us.
    pub fn clear_keys(&mut self, window: WindowId) {
        self.by_window.remove(&window);
    }

    pub fn codes(&self) -> impl Iterator<Item = Keycode> {
        self.by_window.values().flatten().copied()
    }
}

/// Waits for apps to read their keys, and plans a layout for the next ones. Apps that are overdue are waited for only
/// while no key is free.
pub struct NextLayout {
    acknowledgment: Acknowledgment,
    upcoming: Vec<Key>,
}

impl NextLayout {
    /// The focused app is asked even if it has no keys yet, to learn whether those that it gets can be used again.
    pub fn new(state: &mut State, upcoming: Vec<Key>) -> Self {
        let (windows, unread) = (&state.windows, &mut state.keyboard.unread);
        unread.by_window.retain(|&id, _| windows.is_x11(id));
        unread.overdue.retain(|&id| windows.is_x11(id));
        let focus = windows.stack.focus().filter(|&id| windows.is_x11(id));
        let asked: BTreeSet<WindowId> = unread.by_window.keys().copied().chain(focus).collect();
        Self { acknowledgment: Acknowledgment::new(state, asked, Level::Keymap).of_handled_keys(), upcoming }
    }

    /// `None` if there is no key for the first of the upcoming ones.
    fn plan(&self, state: &State) -> Option<Layout> {
        let overdue = state.windows.stack.focus().filter(|id| state.keyboard.unread.overdue.contains(id));
        let pool = match overdue.and_then(|id| state.window(id).ok()) {
            None => Pool::Printable,
            Some(window) if window.app_kind().quirks().needs_printable_keys => Pool::RarePunctuation,
            Some(_) => Pool::Media,
        };
        let layout = state.keyboard.plan(&self.upcoming, pool);
        // If held keys are the reason, pressing the key says so.
        let is_usable = self.upcoming.first().is_none_or(|&key| layout.stroke(key).is_some());
        (is_usable || self.acknowledgment.awaited().next().is_none()).then_some(layout)
    }
}

impl Wait for NextLayout {
    type Output = Layout;

    fn poll(&mut self, state: &mut State) -> Option<Result<Layout>> {
        self.acknowledgment.poll(state);
        let is_due = self.acknowledgment.awaited().all(|id| state.keyboard.unread.overdue.contains(&id));
        is_due.then(|| self.plan(state)).flatten().map(Ok)
    }

    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<Layout> {
        state.keyboard.unread.overdue.extend(self.acknowledgment.awaited());
        self.plan(state).ok_or_else(|| {
            let windows: Vec<_> = self.acknowledgment.awaited().map(|id| id.to_string()).collect();
            Error::Unresponsive(format!(
                "No key is free for the next character, since the app of {} has not shown that it has read its earlier \
                 keys: it is hung, or never idle. Paste the text, or close that app.",
                windows.join(" and of ")
            ))
        })
    }
}
