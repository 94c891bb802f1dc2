//! Tracks which of a display's changes have already been reported in replies.

use std::collections::BTreeSet;

use diorama_compositor::{PointerHold, Scene, Window, WindowId};
use diorama_process::{App, AppId};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default)]
pub(crate) struct EventCursor {
    windows: BTreeSet<WindowId>,
    pub newest_window: Option<WindowId>,
    focus: Option<WindowId>,
    exits: BTreeSet<AppId>,
    /// Apps whose exit the caller caused or waited for. Such an exit does not fail a later wait.
    pub expected_exits: BTreeSet<AppId>,
}

/// What happened on a display since the last reply.
#[derive(JsonSchema, Serialize)]
pub struct Changes {
    /// New windows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opened: Vec<Window>,
    /// The window that has got the focus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focused: Option<Window>,
    /// Windows that have gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<WindowId>,
    /// Apps that have ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exited: Vec<App>,
    /// How an app holds the pointer, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<PointerHold>,
    /// An app has crashed or was disconnected, or a part of the display has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl EventCursor {
    /// Advances to the current state, and returns the changes since the last call.
    pub fn advance(&mut self, scene: &Scene, mut apps: Vec<App>) -> Changes {
        let windows = scene.windows.iter().map(|window| window.id).collect();
        let known = std::mem::replace(&mut self.windows, windows);
        self.newest_window = self.newest_window.max(self.windows.last().copied());
        let focused = scene.focused().cloned();
        let focus_before = std::mem::replace(&mut self.focus, focused.as_ref().map(|window| window.id));
        apps.retain(|app| !app.running);
        let ended = std::mem::replace(&mut self.exits, apps.iter().map(|app| app.id).collect());
        self.expected_exits.retain(|app| self.exits.contains(app));
        Changes {
            opened: scene.windows.iter().filter(|window| !known.contains(&window.id)).cloned().collect(),
            focused: focused.filter(|window| Some(window.id) != focus_before),
            closed: known.difference(&self.windows).copied().collect(),
            exited: apps.into_iter().filter(|app| !ended.contains(&app.id)).collect(),
            pointer: scene.pointer_hold,
            warning: None,
        }
    }
}
