//! Something on the screen that a selector matches, whether OCR found it, the accessibility tree or both.

use std::collections::{HashMap, HashSet};

use diorama_accessibility::{Node, Role};
use diorama_compositor::WindowId;
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, reading_order};

use super::observation::{NodeIndex, Observation};
use super::words::Quality;

/// What decides between matches that fit equally well. The first wins.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    Control,
    /// Pixels of which the tree says nothing, or the text in a field.
    Pixels,
    /// A control whose name is not drawn, as on an icon.
    Undrawn,
    Prose,
    /// A field that a text only names.
    Field,
    ScrolledAway,
    /// A label or a group, where a control was asked for.
    Passive,
    PassiveScrolledAway,
}

/// What OCR found where a candidate is.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Pixels {
    /// The text that was sought, or the image.
    Agree,
    /// Something like the control's name, or what a control of the same name and shape shows.
    Resemble,
    /// No such thing, or OCR has not looked.
    Silent,
}

#[derive(Clone)]
pub struct Candidate {
    pub found: Match,
    pub(super) node: Option<NodeIndex>,
    pub(super) window: Option<WindowId>,
    pub(super) precedence: Precedence,
    pub(super) pixels: Pixels,
    /// It is the very text that was given, with no difference even in a colon or an ellipsis.
    pub(super) is_identical: bool,
    /// For a field, where the label is by which it was found.
    pub(super) label: Option<Rect>,
}

impl Candidate {
    pub(super) fn of_pixels(seen: &Observation, found: Match) -> Self {
        let (window, precedence) = (seen.window_at(found.point()), Precedence::Pixels);
        Self { found, node: None, window, precedence, pixels: Pixels::Agree, is_identical: false, label: None }
    }

    pub(super) fn of_node(seen: &Observation, index: NodeIndex, (fit, spelling): Quality) -> Self {
        let node = seen.node(index);
        let precedence = match (node.role.is_passive(), node.scrolled_out_of) {
            (false, None) => Precedence::Control,
            (false, Some(_)) => Precedence::ScrolledAway,
            (true, None) => Precedence::Passive,
            (true, Some(_)) => Precedence::PassiveScrolledAway,
        };
        let (line, partial) = (node.name.clone(), fit != Fit::Whole);
        let found = Match { fit, spelling, partial, line, ..Match::whole(&node.name, node.rect, 1.0) };
        let window = Some(node.window);
        Self { found, node: Some(index), window, precedence, pixels: Pixels::Silent, is_identical: false, label: None }
    }

    /// Makes it lose to any control that fits as well.
    pub(super) fn into_last_choice(self, seen: &Observation) -> Self {
        let is_away = self.scrolled_out_of(seen).is_some();
        Self { precedence: if is_away { Precedence::PassiveScrolledAway } else { Precedence::Passive }, ..self }
    }

    pub fn control<'a>(&self, seen: &'a Observation) -> Option<&'a Node> {
        self.node.map(|index| seen.node(index))
    }

    pub(super) fn scrolled_out_of(&self, seen: &Observation) -> Option<Rect> {
        self.control(seen)?.scrolled_out_of
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.pixels != Pixels::Silent
    }
}

pub(super) fn in_reading_order(candidates: &[Candidate]) -> Vec<Candidate> {
    let numbered = candidates.iter().enumerate().map(|(pane, it)| Match { pane, ..it.found.clone() });
    let mut matches: Vec<_> = numbered.collect();
    reading_order(&mut matches);
    matches.iter().map(|found| candidates[found.pane].clone()).collect()
}

/// Keeps those with the smallest key.
pub(super) fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let best = items.iter().map(&key).min();
    items.retain(|item| Some(key(item)) == best);
}

/// Of controls that are one thing to a user, such as a menu button and the button inside it, keeps the innermost.
pub(super) fn merge_nested(seen: &Observation, candidates: &mut Vec<Candidate>) {
    let nodes: HashSet<_> = candidates.iter().filter_map(|candidate| candidate.node).collect();
    let repeats = |outer: NodeIndex, inner: NodeIndex| {
        let (one, other) = (seen.node(outer), seen.node(inner));
        let is_alike = one.window == other.window && one.name == other.name;
        is_alike && (one.rect == other.rect || !one.name.is_empty() && seen.is_inside(inner, outer))
    };
    // The inner control is the next node, except that a switch row has its labels before its switch.
    let is_repeated = |outer: NodeIndex| {
        let &Node { role, window, depth, .. } = seen.node(outer);
        let is_row = role == Role::Checkbox && seen.quirks(window).has_switch_rows;
        let inside = seen.nodes().skip(outer + 1).take_while(|(_, it)| is_row && it.depth > depth);
        let switches = inside.filter(|(_, it)| it.role == Role::Checkbox).map(|(index, _)| index);
        switches.chain([outer + 1]).any(|inner| nodes.contains(&inner) && repeats(outer, inner))
    };
    candidates.retain(|candidate| !candidate.node.is_some_and(is_repeated));
    // A cell that spans several rows or columns is listed once for each.
    let mut cells = HashMap::new();
    candidates.retain(|candidate| {
        let cell = candidate.control(seen).filter(|it| it.role == Role::Item);
        cell.is_none_or(|it| *cells.entry((it.window, it.rect, &it.name)).or_insert(candidate.node) == candidate.node)
    });
}

/// Of the matches on one row or button, keeps those in its shortest line, and of those on one menu item the first. A row
/// may repeat its title in a subtitle, and an item such as "Delete" shows its name again as its shortcut.
pub(super) fn drop_repeats(seen: &Observation, candidates: &mut Vec<Candidate>) {
    let lines: Vec<_> = candidates.iter().map(|it| (it.node, it.found.line.len())).collect();
    candidates.retain(|it| {
        let is_one_target = it.control(seen).is_some_and(|node| matches!(node.role, Role::Item | Role::Button));
        !is_one_target || lines.iter().all(|&(node, length)| node != it.node || length >= it.found.line.len())
    });
    let (is_menu_item, mut items) = (|index: &NodeIndex| seen.node(*index).role == Role::MenuItem, HashSet::new());
    candidates.retain(|candidate| candidate.node.filter(is_menu_item).is_none_or(|item| items.insert(item)));
}
