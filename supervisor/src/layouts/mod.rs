//! Named layouts: how the windows were arranged, in a form that outlives them and their display.

mod changes;
mod matching;
mod store;

use diorama_compositor::{Arrangement, Assignment, States, Window, WindowId, WindowPlacement, Workspace};
use diorama_geometry::{Rect, Size};
use serde::{Deserialize, Serialize};

pub(crate) use changes::{LayoutChange, changes};
pub(crate) use store::{Name, Store};

/// The format that is written. Every earlier one stays readable.
const VERSION: u64 = 1;

/// The contents of a layout's file.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved {
    version: u64,
    screen: Size,
    workspace: Workspace,
    /// Topmost first.
    pub windows: Vec<SavedWindow>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedWindow {
    pub id: WindowId,
    pid: Option<u32>,
    pub app_id: String,
    pub title: String,
    dialog: bool,
    rect: Rect,
    states: States,
    workspace: Workspace,
    pinned: bool,
    focused: bool,
}

impl Saved {
    /// The part of an arrangement that concerns `windows`.
    pub fn of(arrangement: &Arrangement, windows: &[Window]) -> Self {
        let saved = |window: &Window| {
            let WindowPlacement { id, rect, states, .. } = *arrangement.get(window.id)?;
            let Window { pid, app_id, title, parent, workspace, pinned, focused, .. } = window.clone();
            let dialog = parent.is_some();
            Some(SavedWindow { id, pid, app_id, title, dialog, rect, states, workspace, pinned, focused })
        };
        let Arrangement { screen, workspace, .. } = *arrangement;
        Self { version: VERSION, screen, workspace, windows: windows.iter().filter_map(saved).collect() }
    }

    /// The layout in terms of the windows that are open, and the saved ones that are not among them.
    pub fn applied_to(self, open: &[Window]) -> (Arrangement, Vec<SavedWindow>) {
        let mut arrangement =
            Arrangement { screen: self.screen, workspace: self.workspace, focus: None, windows: Vec::new() };
        let mut missing = Vec::new();
        let found = matching::pair(&self.windows, open);
        for (saved, found) in self.windows.into_iter().zip(found) {
            let Some(id) = found else {
                missing.push(saved);
                continue;
            };
            let assignment = if saved.pinned { Assignment::Pinned } else { Assignment::On(saved.workspace) };
            arrangement.windows.push(WindowPlacement { id, rect: saved.rect, states: saved.states, assignment });
            arrangement.focus = arrangement.focus.or(saved.focused.then_some(id));
        }
        (arrangement, missing)
    }
}
