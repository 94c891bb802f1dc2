//! What a modal dialog keeps input from.

use diorama_accessibility::Role;
use diorama_compositor::{Shell, Window, ancestry};

use super::candidate::Candidate;
use super::observation::{NodeIndex, Observation};
use crate::window_selector::name_of;

/// With the dialog's name. Smaller is better.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Blocking {
    None,
    /// The app does not say whether the dialog is modal, or how many of its windows that concerns.
    Possible(String),
    Certain(String),
}

impl Observation {
    pub(super) fn blocking(&self, candidate: &Candidate) -> Blocking {
        // A menu takes all input while it is open, whoever opened it.
        let is_in_menu = candidate.scrolled_out_of(self).is_none() && self.is_in_popup(candidate.found.point());
        let (Some(window), false) = (self.window(candidate.window), is_in_menu) else { return Blocking::None };
        let by_windows = self.windows().iter().map(|dialog| self.blocking_by(dialog, window));
        by_windows.chain(self.blocking_within(window, candidate)).max().unwrap_or(Blocking::None)
    }

    fn windows(&self) -> &[Window] {
        self.scene().map_or(&[], |scene| &scene.windows)
    }

    fn blocking_by(&self, dialog: &Window, window: &Window) -> Blocking {
        let descends = |child, ancestor: &Window| ancestry(self.windows(), child).any(|it| it.id == ancestor.id);
        let is_modal = |it: &Window| {
            let is_unknown = it.shell == Shell::Wayland && it.app_kind().quirks().omits_modal_on_wayland;
            let told = self.snapshot.windows.get(&it.id).copied().filter(|&is_modal| is_modal || !is_unknown);
            it.is_modal.then_some(true).or(told)
        };
        let topmost = self.windows().iter().find(|it| it.id == window.id || it.id == dialog.id);
        let is_later_modal = is_modal(window) == Some(true) && topmost.is_some_and(|it| it.id == window.id);
        if descends(window, dialog) || !self.scene().is_some_and(|scene| scene.is_shown(dialog)) {
            return Blocking::None;
        }
        let is_sibling = dialog.pid == window.pid && !is_later_modal;
        match (is_modal(dialog), descends(dialog, window)) {
            (Some(true), true) => Blocking::Certain(name_of(dialog)),
            (Some(true), false) if is_sibling && dialog.parent.is_none() => Blocking::Certain(name_of(dialog)),
            (Some(true), false) if is_sibling => Blocking::Possible(name_of(dialog)),
            (None, true) => Blocking::Possible(name_of(dialog)),
            _ => Blocking::None,
        }
    }

    /// By a dialog that is drawn inside the window, as libadwaita and web pages do.
    fn blocking_within(&self, window: &Window, candidate: &Candidate) -> Option<Blocking> {
        let index = *self.snapshot.inner_dialogs.get(&window.id)?;
        let dialog = self.node(index);
        // A page's dialog leaves the browser around the page free.
        let page = self.ancestors(index).find(|&it| self.node(it).role == Role::Document);
        let holds = |container: NodeIndex| match candidate.node {
            Some(node) => node == container || self.is_inside(node, container),
            None => self.node(container).rect.contains(candidate.found.point()),
        };
        (!holds(index) && page.is_none_or(holds)).then(|| Blocking::Certain(format!("{:?}", dialog.name)))
    }
}
