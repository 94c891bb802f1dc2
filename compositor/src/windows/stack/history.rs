//! The user's window operations, and their undo history.

use std::collections::BTreeSet;

use diorama_geometry::{Rect, Size};

use super::{Entry, Stack, Visibility};
use crate::{Arrangement, Rearrangement, Transition, WindowId, WindowPlacement};

pub(super) const MAX_STEPS: usize = 100;

impl Stack {
    /// Includes only the windows that have painted.
    pub fn arrangement(&self) -> Arrangement {
        let painted = self.entries.iter().filter(|entry| entry.visibility != Visibility::Unpainted);
        let windows = painted.map(Entry::placement).collect();
        Arrangement { screen: self.screen, workspace: self.workspace, focus: self.focus, windows }
    }

    pub fn rearrange(&mut self, operation: &Rearrangement) -> Transition {
        let before = self.arrangement();
        match operation {
            Rearrangement::Focus(id) => self.switch_to(*id),
            Rearrangement::Change(id, change) => self.change(*id, *change),
            Rearrangement::Show(workspace) => self.show(*workspace),
            Rearrangement::Restore(arrangement) => self.restore(arrangement),
            Rearrangement::Undo => {
                self.undo(&before);
                return Transition { before, after: self.arrangement() };
            }
        }
        self.remember(before)
    }

    /// Records a whole move or resize by the pointer as one operation.
    pub fn remember_drag(&mut self, id: WindowId, began_with: Rect) {
        let mut before = self.arrangement();
        before
            .windows
            .iter_mut()
            .filter(|placement| placement.id == id)
            .for_each(|placement| placement.rect = began_with);
        self.remember(before);
    }

    fn remember(&mut self, before: Arrangement) -> Transition {
        let step = Transition { before, after: self.arrangement() };
        if step.before != step.after {
            self.history.push(step.clone());
            self.history.drain(..self.history.len().saturating_sub(MAX_STEPS));
        }
        step
    }

    fn restore(&mut self, arrangement: &Arrangement) {
        self.workspace = arrangement.workspace;
        for placement in &arrangement.windows {
            // The window may not be the one that was saved, and may have other size limits.
            let Some(entry) = self.get(placement.id) else { continue };
            let rect = Rect::at(placement.rect.origin(), entry.accepted(placement.rect.size()));
            self.put(WindowPlacement { rect, ..*placement }, arrangement.screen);
        }
        let mut order = arrangement.order();
        order.extend(self.entries.iter().map(|entry| entry.id).filter(|&id| arrangement.get(id).is_none()));
        self.restack(&order);
        self.focus = arrangement.focus;
        self.pass_focus_on();
    }

    /// Skips operations that have no effect left to undo, as when their window has closed.
    fn undo(&mut self, now: &Arrangement) {
        while self.arrangement() == *now
            && let Some(step) = self.history.pop()
        {
            self.revert(&step);
        }
    }

    /// Touches only what the step changed, so that what apps and clicks have done since then stays.
    fn revert(&mut self, Transition { before, after }: &Transition) {
        let focus = reverted(before.focus, after.focus, self.focus);
        self.workspace = reverted(before.workspace, after.workspace, self.workspace);
        for was in &before.windows {
            let (Some(became), Some(is)) = (after.get(was.id), self.get(was.id).map(Entry::placement)) else {
                continue;
            };
            let rect = reverted(was.rect, became.rect, is.rect);
            let states = reverted(was.states, became.states, is.states);
            let assignment = reverted(was.assignment, became.assignment, is.assignment);
            let meant_for = if rect == is.rect { self.screen } else { before.screen };
            self.put(WindowPlacement { rect, states, assignment, ..is }, meant_for);
        }
        if before.order() != after.order() {
            self.restack(&before.order());
        }
        self.focus = focus;
        self.pass_focus_on();
    }

    /// Applies a placement that was made for a screen of size `meant_for`.
    fn put(&mut self, placement: WindowPlacement, meant_for: Size) {
        let Self { screen, scale, .. } = *self;
        let Some(entry) = self.get_mut(placement.id).filter(|entry| entry.visibility != Visibility::Unpainted) else {
            return;
        };
        let WindowPlacement { id, rect, states, assignment } = placement;
        (entry.floating, entry.maximized, entry.fullscreen) = (rect, states.maximized, states.fullscreen);
        entry.visibility = if states.minimized { Visibility::Minimized } else { Visibility::Shown };
        if meant_for != screen || rect.intersection(screen.into()).is_none() {
            entry.fit_onto(screen, scale);
        }
        let rect = entry.floating;
        self.set_floating(id, rect);
        self.assign(id, assignment);
    }

    /// Reorders these windows, each listed once, among the stack positions that they occupy.
    ///
    /// A dialog that would be beneath its parent goes above it.
    pub(super) fn restack(&mut self, topmost_first: &[WindowId]) {
        let named: Vec<Entry> = topmost_first.iter().filter_map(|&id| self.get(id).cloned()).collect();
        let depths = self.entries.iter_mut().filter(|entry| topmost_first.contains(&entry.id));
        depths.zip(named).for_each(|(depth, entry)| *depth = entry);

        let mut waiting = std::mem::take(&mut self.entries);
        let mut placed = BTreeSet::new();
        while let Some(lowest) =
            waiting.iter().rposition(|entry| entry.hints.parent.is_none_or(|parent| placed.contains(&parent)))
        {
            placed.insert(waiting[lowest].id);
            self.entries.insert(0, waiting.remove(lowest));
        }
    }
}

impl Entry {
    fn placement(&self) -> WindowPlacement {
        WindowPlacement { id: self.id, rect: self.floating, states: self.states(), assignment: self.assignment }
    }
}

/// The value after undoing a step from `was` to `became`.
fn reverted<T: PartialEq>(was: T, became: T, is: T) -> T {
    if was == became { is } else { was }
}
