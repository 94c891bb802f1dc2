//! Window policy: order, focus, place and state. Pure logic, which knows windows only by their ids.
//!
//! Windows float. A dialog is always above its parent, and one window has the focus whenever a focusable one is shown.
//! A method that is given an id which is not in the stack does nothing.

mod areas;
mod entry;
mod history;
mod levels;
mod workspaces;

use std::collections::BTreeSet;

use diorama_geometry::Size;

pub use self::areas::{Axes, Reservation, Strut};
pub use self::entry::{Arrival, Entry, Hints, Visibility};
pub use self::levels::{Depth, StackingLevel};
use super::decorations::Decorations;
use super::placement;
use super::stretch::Stretch;
use crate::{Assignment, Monitors, Scale, Transition, WindowChange, WindowId, WindowState, Workspace};

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Stack {
    screen: Size,
    monitors: Monitors,
    scale: Scale,
    /// Topmost first.
    entries: Vec<Entry>,
    focus: Option<WindowId>,
    workspace: Workspace,
    /// The operations that can be undone, the latest last.
    history: Vec<Transition>,
}

impl Stack {
    pub fn new(monitors: Monitors, scale: Scale) -> Self {
        let (entries, focus, workspace, history) = Default::default();
        Self { screen: monitors.screen(), monitors, scale, entries, focus, workspace, history }
    }

    pub fn screen(&self) -> Size {
        self.screen
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn focus(&self) -> Option<WindowId> {
        self.focus
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The windows that are drawn, topmost first.
    pub fn shown(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.visibility == Visibility::Shown && self.is_on_shown_workspace(entry))
    }

    pub fn get(&self, id: WindowId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn stretch(&self, entry: &Entry) -> Stretch {
        Stretch::of_mode(entry.hints.mode, self.screen)
    }

    /// A maximised window keeps its title bar, unless that would fill the screen. A fullscreen one has no decorations.
    pub fn decorations(&self, entry: &Entry) -> Decorations {
        let decorations = entry.floating_decorations(self.scale);
        match entry {
            _ if entry.is_floating() => decorations,
            Entry { fullscreen: false, .. } if decorations.bar < self.screen.height => {
                Decorations { border: 0, ..decorations }
            }
            _ => Decorations::default(),
        }
    }

    /// Adds a window that has not painted yet.
    pub fn add(&mut self, id: WindowId) {
        // A window that starts out maximised has no size of its own to go back to.
        let monitor = self.monitors.primary();
        let size = Size::new((monitor.width * 3).div_ceil(4), (monitor.height * 3).div_ceil(4));
        let entry = Entry {
            id,
            visibility: Visibility::Unpainted,
            hints: Hints::default(),
            maximized: false,
            fullscreen: false,
            assignment: Assignment::On(self.workspace),
            floating: placement::centred(size, monitor),
            single_axis: Axes::default(),
            arrival: Arrival::IN_FRONT,
        };
        self.entries.insert(0, entry);
        self.sort_by_level();
    }

    /// The windows that will get the focus once they are painted, topmost first.
    pub fn arriving(&self) -> impl Iterator<Item = WindowId> {
        let will_focus = |it: &&Entry| it.arrival.focuses && !it.hints.passive && self.is_on_shown_workspace(it);
        self.entries.iter().filter(|it| it.visibility == Visibility::Unpainted).filter(will_focus).map(|it| it.id)
    }

    pub fn change_arrival(&mut self, id: WindowId, change: impl FnOnce(Arrival) -> Arrival) {
        if let Some(entry) = self.get_mut(id).filter(|entry| entry.visibility == Visibility::Unpainted) {
            entry.arrival = change(entry.arrival);
        }
    }

    /// Shows a window that has painted for the first time.
    pub fn reveal(&mut self, id: WindowId) {
        let focuses = self.arriving().any(|arriving| arriving == id);
        let Some(entry) = self.get_mut(id).filter(|entry| entry.visibility == Visibility::Unpainted) else { return };
        entry.visibility = Visibility::Shown;
        if entry.arrival.raises {
            self.raise(id);
        }
        self.focus = focuses.then_some(id).or(self.focus);
        self.pass_focus_on();
    }

    /// Also for a window that has not painted yet, which is listed from then on.
    pub fn minimize(&mut self, id: WindowId) {
        self.get_mut(id).into_iter().for_each(|entry| entry.visibility = Visibility::Minimized);
        self.pass_focus_on();
    }

    pub fn remove(&mut self, id: WindowId) {
        let grandparent = self.get(id).and_then(|entry| entry.hints.parent);
        self.entries.retain(|entry| entry.id != id);
        for orphan in self.entries.iter_mut().filter(|entry| entry.hints.parent == Some(id)) {
            orphan.hints.parent = grandparent;
        }
        self.pass_focus_on();
    }

    /// A parent that is unknown, or that would make the window its own ancestor, counts as none.
    pub fn set_hints(&mut self, id: WindowId, mut hints: Hints) {
        if self.get(id).is_none_or(|entry| entry.hints == hints) {
            return;
        }
        hints.parent = hints.parent.filter(|&parent| self.get(parent).is_some() && !self.descends_from(parent, id));
        let screen = self.screen;
        let Some(entry) = self.get_mut(id) else { return };
        let former = std::mem::replace(&mut entry.hints, hints);
        entry.restretch(Stretch::of_mode(former.mode, screen), screen);
        if (hints.framed && !former.framed) || hints.mode != former.mode {
            self.push_onto_screen(id);
        }
        if let Some(parent) = hints.parent.filter(|_| hints.parent != former.parent).and_then(|id| self.get(id)) {
            let assignment = parent.assignment;
            self.raise_subtree(id);
            self.assign(id, assignment);
        }
        self.pass_focus_on();
    }

    /// Unminimises and raises a window that has painted, and focuses it unless it is on another workspace.
    pub fn activate(&mut self, id: WindowId) {
        let Some(entry) = self.get_mut(id).filter(|entry| entry.visibility != Visibility::Unpainted) else { return };
        entry.visibility = Visibility::Shown;
        if self.shown().any(|entry| entry.id == id && !entry.hints.refuses_focus) {
            self.focus = Some(id);
        }
        self.raise(id);
        self.pass_focus_on();
    }

    /// Raises a window together with its ancestors and their dialogs.
    pub fn raise(&mut self, id: WindowId) {
        let ancestry: Vec<WindowId> = self.ancestry(id).collect();
        ancestry.into_iter().rev().for_each(|member| self.raise_subtree(member));
    }

    /// Sets one of a window's state flags at its app's request. `Normal` clears maximised and fullscreen.
    pub fn enter_state(&mut self, id: WindowId, state: WindowState) {
        let Some(entry) = self.get_mut(id) else { return };
        match state {
            WindowState::Normal => (entry.maximized, entry.fullscreen, entry.single_axis) = Default::default(),
            WindowState::Maximized => entry.maximized = true,
            WindowState::Fullscreen => entry.fullscreen = true,
            WindowState::Minimized if entry.visibility == Visibility::Shown => entry.visibility = Visibility::Minimized,
            WindowState::Minimized => {}
        }
        self.pass_focus_on();
    }

    pub fn leave_state(&mut self, id: WindowId, state: WindowState) {
        let Some(entry) = self.get_mut(id) else { return };
        match state {
            WindowState::Maximized => entry.maximized = false,
            WindowState::Fullscreen => entry.fullscreen = false,
            WindowState::Minimized if entry.visibility == Visibility::Minimized => self.activate(id),
            WindowState::Minimized | WindowState::Normal => {}
        }
    }

    /// Applies the user's change. A position or a size, given without a state, makes the window float.
    pub fn change(&mut self, id: WindowId, change: WindowChange) {
        let WindowChange { state, assignment, monitor, .. } = change;
        monitor.into_iter().for_each(|monitor| self.move_to_monitor(id, monitor));
        let Some(current) = self.get(id).map(|entry| entry.floating) else { return };
        assignment.into_iter().for_each(|assignment| self.assign(id, assignment));
        let reshapes = change != WindowChange { state, assignment, monitor, ..WindowChange::default() };
        if reshapes {
            self.enter_state(id, WindowState::Normal);
            self.reshape(id, placement::changed(current, change));
        }
        let Some(state) = state else { return };
        if state != WindowState::Minimized {
            self.leave_state(id, WindowState::Minimized);
            self.enter_state(id, WindowState::Normal);
        }
        self.enter_state(id, state);
    }

    fn get_mut(&mut self, id: WindowId) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id == id)
    }

    fn ancestry(&self, id: WindowId) -> impl Iterator<Item = WindowId> {
        std::iter::successors(Some(id), |&member| self.get(member)?.hints.parent)
    }

    fn descends_from(&self, id: WindowId, ancestor: WindowId) -> bool {
        self.ancestry(id).any(|member| member == ancestor)
    }

    /// A window and its descendants. One pass from the bottom finds them, since each is above its parent.
    fn subtree(&self, id: WindowId) -> BTreeSet<WindowId> {
        let mut subtree = BTreeSet::from([id]);
        for entry in self.entries.iter().rev() {
            if entry.hints.parent.is_some_and(|parent| subtree.contains(&parent)) {
                subtree.insert(entry.id);
            }
        }
        subtree
    }

    /// Puts a window and its descendants on top, in the order that they have among themselves.
    fn raise_subtree(&mut self, id: WindowId) {
        let subtree = self.subtree(id);
        self.entries.sort_by_key(|entry| !subtree.contains(&entry.id));
        self.sort_by_level();
    }

    /// Focuses the topmost focusable window, unless a shown one has the focus.
    fn pass_focus_on(&mut self) {
        if !self.shown().any(|entry| Some(entry.id) == self.focus) {
            let focusable = self.shown().filter(|entry| !entry.hints.passive);
            let next = focusable.min_by_key(|entry| entry.hints.refuses_focus).map(|entry| entry.id);
            self.focus = next;
        }
        self.sort_by_level();
    }
}

#[cfg(test)]
mod tests;
