//! The user's window operations, and taking them back.

use std::collections::BTreeSet;

use diorama_geometry::{Rect, Size};

use super::{Entry, Presence, Stack};
use crate::{Arrangement, Placing, Rearrangement, Transition, WindowId};

/// How many operations can be taken back.
pub(super) const MAX_STEPS: usize = 100;

impl Stack {
    /// That of the windows which have painted.
    pub fn arrangement(&self) -> Arrangement {
        let painted = self.entries.iter().filter(|entry| entry.presence != Presence::Unpainted);
        let windows = painted.map(Entry::placing).collect();
        Arrangement { screen: self.screen, workspace: self.workspace, focus: self.focus, windows }
    }

    pub fn rearrange(&mut self, operation: &Rearrangement) -> Transition {
        let before = self.arrangement();
        match operation {
            Rearrangement::Focus(id) => self.summon(*id),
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

    /// Makes one operation of all the steps by which the pointer has moved or resized a window.
    pub fn remember_drag(&mut self, id: WindowId, began_with: Rect) {
        let mut before = self.arrangement();
        before.windows.iter_mut().filter(|placing| placing.id == id).for_each(|placing| placing.rect = began_with);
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
        for placing in &arrangement.windows {
            // The window may be another than the one that was saved, with limits of its own.
            let Some(entry) = self.get(placing.id) else { continue };
            let rect = Rect::at(placing.rect.origin(), entry.accepted(placing.rect.size()));
            self.put(Placing { rect, ..*placing }, arrangement.screen);
        }
        let mut order = arrangement.order();
        order.extend(self.entries.iter().map(|entry| entry.id).filter(|&id| arrangement.get(id).is_none()));
        self.restack(&order);
        self.focus = arrangement.focus;
        self.pass_focus_on();
    }

    /// Passes over operations of which nothing is left, as when their window has closed.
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
            let (Some(became), Some(is)) = (after.get(was.id), self.get(was.id).map(Entry::placing)) else { continue };
            let rect = reverted(was.rect, became.rect, is.rect);
            let states = reverted(was.states, became.states, is.states);
            let site = reverted(was.site, became.site, is.site);
            let meant_for = if rect == is.rect { self.screen } else { before.screen };
            self.put(Placing { rect, states, site, ..is }, meant_for);
        }
        if before.order() != after.order() {
            self.restack(&before.order());
        }
        self.focus = focus;
        self.pass_focus_on();
    }

    /// Gives a window a placing that was meant for a screen of some size.
    fn put(&mut self, placing: Placing, meant_for: Size) {
        let Self { screen, scale, .. } = *self;
        let Some(entry) = self.get_mut(placing.id).filter(|entry| entry.presence != Presence::Unpainted) else {
            return;
        };
        let Placing { id, rect, states, site } = placing;
        (entry.floating, entry.maximized, entry.fullscreen) = (rect, states.maximized, states.fullscreen);
        entry.presence = if states.minimized { Presence::Minimized } else { Presence::Shown };
        if meant_for != screen || rect.intersection(screen.into()).is_none() {
            entry.fit_onto(screen, scale);
        }
        self.send(id, site);
    }

    /// Orders these windows, each named once, among the depths that they have.
    ///
    /// A dialog that would be beneath its parent goes above it.
    fn restack(&mut self, topmost_first: &[WindowId]) {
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
    fn placing(&self) -> Placing {
        Placing { id: self.id, rect: self.floating, states: self.states(), site: self.site }
    }
}

/// What something is to be, once a step from `was` to `became` is taken back.
fn reverted<T: PartialEq>(was: T, became: T, is: T) -> T {
    if was == became { is } else { was }
}
