//! Windows that stay above or below the others, and apps' requests to change the order.

use std::cmp::Reverse;

use super::{Entry, Stack};
use crate::WindowId;

/// A window is above every window of a lower level. A dialog has at least the level of its parent.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum StackingLevel {
    Desktop,
    Below,
    #[default]
    Normal,
    /// A panel. It goes beneath the others while a fullscreen window has the focus.
    Dock,
    Above,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Depth {
    Top,
    Bottom,
    Above(WindowId),
    Below(WindowId),
}

impl Stack {
    /// Moves a window in the order, as far as its level, its parent and its dialogs allow.
    pub fn move_to_depth(&mut self, id: WindowId, depth: Depth) {
        let mut order: Vec<WindowId> = self.entries.iter().map(|entry| entry.id).filter(|&it| it != id).collect();
        let position = |sibling| order.iter().position(|&it| it == sibling);
        let index = match depth {
            Depth::Top => return self.raise(id),
            Depth::Bottom => Some(order.len()),
            Depth::Above(sibling) => position(sibling),
            Depth::Below(sibling) => position(sibling).map(|index| index + 1),
        };
        if let Some(index) = index.filter(|_| self.get(id).is_some()) {
            order.insert(index, id);
            self.restack(&order);
            self.sort_by_level();
        }
    }

    pub(super) fn sort_by_level(&mut self) {
        if self.entries.iter().any(|entry| entry.hints.level != StackingLevel::Normal) {
            let mut sorted = self.entries.clone();
            sorted.sort_by_cached_key(|entry| Reverse(self.level(entry)));
            self.entries = sorted;
        }
    }

    pub(super) fn level(&self, entry: &Entry) -> StackingLevel {
        let is_fullscreen = self.focus.and_then(|id| self.get(id)).is_some_and(|focused| focused.fullscreen);
        let own = |member: &Entry| match member.hints.level {
            StackingLevel::Dock if is_fullscreen => StackingLevel::Below,
            level => level,
        };
        self.ancestry(entry.id).filter_map(|id| self.get(id)).map(own).max().unwrap_or_default()
    }
}
