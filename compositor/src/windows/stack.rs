//! Window policy: order, focus, place and state. Pure logic, which knows windows only by their ids.
//!
//! Windows float. A dialog is always above its parent, and one window has the focus whenever a focusable one is shown.
//! A method that is given an id which is not in the stack does nothing.

mod history;
mod workspaces;

use std::collections::BTreeSet;

use diorama_geometry::{Point, Rect, Size};

use super::decorations::Decorations;
use super::placement::{self, SizeLimits};
use super::stretch::Stretch;
use crate::{Assignment, Scale, States, Transition, WindowChange, WindowId, WindowState, Workspace};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Visibility {
    /// Not drawn and not listed yet.
    Unpainted,
    Shown,
    Minimized,
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Hints {
    pub parent: Option<WindowId>,
    pub limits: SizeLimits,
    /// A notification or the like, which gets the focus only by being activated.
    pub passive: bool,
    /// It wants server-side decorations.
    pub framed: bool,
    /// The resolution that its app has switched to. The window is stretched by the ratio of the screen to that.
    pub mode: Option<Size>,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Entry {
    pub id: WindowId,
    pub visibility: Visibility,
    pub hints: Hints,
    pub maximized: bool,
    pub fullscreen: bool,
    pub assignment: Assignment,
    /// Its place when it is neither maximised nor fullscreen.
    floating: Rect,
}

impl Entry {
    pub fn is_floating(&self) -> bool {
        !self.maximized && !self.fullscreen
    }

    fn floating_decorations(&self, scale: Scale) -> Decorations {
        if self.hints.framed { Decorations::at(scale) } else { Decorations::default() }
    }

    pub fn state(&self) -> WindowState {
        self.states().effective()
    }

    fn states(&self) -> States {
        let minimized = self.visibility == Visibility::Minimized;
        States { maximized: self.maximized, fullscreen: self.fullscreen, minimized }
    }

    /// The size nearest to `wanted` that its app accepts. Its current size is always accepted.
    fn accepted(&self, wanted: Size) -> Size {
        if wanted == self.floating.size() { wanted } else { self.hints.limits.nearest(wanted) }
    }

    /// Keeps its rect the same in its app's pixels when the stretch changes.
    fn restretch(&mut self, former: Stretch, screen: Size) {
        self.floating = Stretch::of_mode(self.hints.mode, screen).to_screen(former.to_app(self.floating));
    }

    fn fit_onto(&mut self, screen: Size, scale: Scale) {
        let decorations = self.floating_decorations(scale);
        let size = placement::shrunk_to(screen, self.floating.size(), self.hints.limits, decorations);
        self.floating = placement::on_screen(screen, Rect::at(self.floating.origin(), size), decorations);
    }
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Stack {
    screen: Size,
    scale: Scale,
    /// Topmost first.
    entries: Vec<Entry>,
    focus: Option<WindowId>,
    workspace: Workspace,
    /// The operations that can be undone, the latest last.
    history: Vec<Transition>,
}

impl Stack {
    pub fn new(screen: Size, scale: Scale) -> Self {
        Self { screen, scale, entries: Vec::new(), focus: None, workspace: Workspace::default(), history: Vec::new() }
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

    /// The area that a window's content is meant to have. It is a whole number of its app's pixels.
    pub fn rect(&self, entry: &Entry) -> Rect {
        let rect =
            if entry.is_floating() { entry.floating } else { self.decorations(entry).within(self.screen.into()) };
        let stretch = self.stretch(entry);
        stretch.to_screen(stretch.to_app(rect))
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
        let size = Size::new((self.screen.width * 3).div_ceil(4), (self.screen.height * 3).div_ceil(4));
        let floating = placement::centred(size, self.screen.into());
        let (visibility, hints, assignment) = (Visibility::Unpainted, Hints::default(), Assignment::On(self.workspace));
        self.entries
            .insert(0, Entry { id, visibility, hints, maximized: false, fullscreen: false, assignment, floating });
    }

    /// Gives a new window its first place: where it asks, or else centred on its parent or on the screen.
    pub fn place(&mut self, id: WindowId, size: Size, asked: Option<Point>) {
        let Self { screen, scale, .. } = *self;
        let parent = self.get(id).and_then(|entry| self.get(entry.hints.parent?));
        let backdrop = parent.map_or(screen.into(), |parent| self.rect(parent));
        let Some(entry) = self.get_mut(id) else { return };
        let decorations = entry.floating_decorations(scale);
        let size = placement::shrunk_to(screen, size, entry.hints.limits, decorations);
        let rect = asked.map_or(placement::centred(size, backdrop), |corner| Rect::at(corner, size));
        entry.floating = placement::on_screen(screen, rect, decorations);
    }

    /// Shows a window that has painted for the first time.
    pub fn reveal(&mut self, id: WindowId) {
        let Some(entry) = self.get_mut(id).filter(|entry| entry.visibility == Visibility::Unpainted) else { return };
        entry.visibility = Visibility::Shown;
        if entry.hints.passive { self.raise(id) } else { self.activate(id) }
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
        self.raise(id);
        if self.shown().any(|entry| entry.id == id) {
            self.focus = Some(id);
        }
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
            WindowState::Normal => (entry.maximized, entry.fullscreen) = (false, false),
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
        let Some(current) = self.get(id).map(|entry| entry.floating) else { return };
        let WindowChange { state, assignment, .. } = change;
        assignment.into_iter().for_each(|assignment| self.assign(id, assignment));
        let reshapes = change != WindowChange { state, assignment, ..WindowChange::default() };
        if reshapes {
            self.reshape(id, placement::changed(current, change));
            self.enter_state(id, WindowState::Normal);
        }
        let Some(state) = state else { return };
        if state != WindowState::Minimized {
            self.leave_state(id, WindowState::Minimized);
            self.enter_state(id, WindowState::Normal);
        }
        self.enter_state(id, state);
    }

    /// Moves and resizes a window as far as its limits and the screen allow.
    pub fn reshape(&mut self, id: WindowId, wanted: Rect) {
        let screen = self.screen;
        let Some(entry) = self.get_mut(id) else { return };
        entry.floating = placement::reachable(screen, Rect::at(wanted.origin(), entry.accepted(wanted.size())));
    }

    pub fn push_onto_screen(&mut self, id: WindowId) {
        let Self { screen, scale, .. } = *self;
        let Some(entry) = self.get_mut(id) else { return };
        entry.floating = placement::on_screen(screen, entry.floating, entry.floating_decorations(scale));
    }

    /// Records the size that an app chose. A window that was wholly on the screen stays so.
    pub fn resized(&mut self, id: WindowId, size: Size) {
        let Self { screen, scale, .. } = *self;
        let Some(entry) = self.get_mut(id).filter(|entry| entry.floating.size() != size) else { return };
        let (former, wanted) = (entry.floating, Rect::at(entry.floating.origin(), size));
        let kept_with = |decorations: &Decorations| placement::on_screen(screen, former, *decorations) == former;
        entry.floating = match [entry.floating_decorations(scale), Decorations::default()].into_iter().find(kept_with) {
            Some(decorations) => placement::on_screen(screen, wanted, decorations),
            None => placement::reachable(screen, wanted),
        };
    }

    /// Moves, and if need be shrinks, every window onto a screen of a new size.
    pub fn set_screen(&mut self, screen: Size) {
        let former = std::mem::replace(&mut self.screen, screen);
        for entry in &mut self.entries {
            entry.restretch(Stretch::of_mode(entry.hints.mode, former), screen);
            entry.fit_onto(screen, self.scale);
        }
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
    }

    /// Focuses the topmost focusable window, unless a shown one has the focus.
    fn pass_focus_on(&mut self) {
        if !self.shown().any(|entry| Some(entry.id) == self.focus) {
            let next = self.shown().find(|entry| !entry.hints.passive).map(|entry| entry.id);
            self.focus = next;
        }
    }
}

#[cfg(test)]
mod tests;
