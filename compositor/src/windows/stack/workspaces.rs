//! Which windows are on the screen. Only the user changes the workspace: an app that wants attention stays on its own.

use super::{Entry, Stack};
use crate::{Assignment, WindowId, Workspace};

impl Stack {
    pub fn workspace(&self) -> Workspace {
        self.workspace
    }

    pub fn is_on_shown_workspace(&self, entry: &Entry) -> bool {
        entry.assignment.workspace(self.workspace) == self.workspace
    }

    pub fn show(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        self.pass_focus_on();
    }

    /// Shows a window's workspace, and activates the window. One that its app has put off the screen comes back.
    pub fn switch_to(&mut self, id: WindowId) {
        let Some(entry) = self.get(id) else { return };
        let rect = entry.floating;
        self.show(entry.assignment.workspace(self.workspace));
        self.set_floating(id, rect);
        self.activate(id);
        if self.shown().any(|entry| entry.id == id) {
            self.focus = Some(id);
        }
    }

    /// Moves a window together with its ancestors and all their dialogs.
    pub(super) fn assign(&mut self, id: WindowId, assignment: Assignment) {
        let subtree = self.subtree(self.ancestry(id).last().unwrap_or(id));
        self.entries
            .iter_mut()
            .filter(|entry| subtree.contains(&entry.id))
            .for_each(|entry| entry.assignment = assignment);
        self.pass_focus_on();
    }
}
