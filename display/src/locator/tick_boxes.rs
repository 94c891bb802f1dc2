//! Check boxes that are no controls with a text of their own: those in rows, beside a label, or only in the pixels.

use diorama_accessibility::{Action, Node, Role, State};
use diorama_geometry::Rect;
use diorama_vision::{Match, Tick, is_empty_box, tick_box_in, tick_box_of, tick_in};
use image::RgbImage;

use super::candidate::{Candidate, Pixels};
use super::observation::{NodeIndex, Observation};
use super::words::Quality;

/// The check box that is drawn in a row or a cell. Toolkits list only the item, and some do not say that it has a box.
pub(super) fn box_of_item(seen: &Observation, index: NodeIndex, quality: Quality) -> Option<Candidate> {
    let (node, image) = (seen.node(index), &seen.capture.image);
    let is_shown = !image.is_empty() && seen.shows_at(node, node.rect.center());
    let rect = is_shown.then(|| drawn_box(node, image))??;
    // Otherwise it may be an icon.
    let agrees = node.is(State::Checked) || node.is(State::Mixed) || is_empty_box(image, rect);
    let item = Candidate::of_node(seen, index, quality);
    let found = Match { rect, x: rect.center().x, y: rect.center().y, ..item.found.clone() };
    agrees.then_some(Candidate { found, pixels: Pixels::Agree, ..item })
}

/// The box at the start of a row or a cell, or in the middle of a cell that has no text.
fn drawn_box(item: &Node, screen: &RgbImage) -> Option<Rect> {
    let Rect { height, .. } = item.rect;
    let middle =
        Rect { x: item.rect.center().x - height as i32, width: 2 * height, ..item.rect }.intersection(item.rect);
    tick_box_in(screen, item.rect).or_else(|| tick_box_in(screen, middle.filter(|_| item.name.is_empty())?))
}

/// Whether a row or a cell is unchecked only in that the app says nothing of a box, and no empty one is drawn in it.
pub fn lacks_box(node: &Node, screen: &RgbImage) -> bool {
    let is_said = node.actions.contains(&Action::Toggle) || node.is(State::Checked) || node.is(State::Mixed);
    let is_drawn = || drawn_box(node, screen).is_some_and(|rect| is_empty_box(screen, rect));
    node.role == Role::Item && node.scrolled_out_of.is_none() && !is_said && !is_drawn()
}

/// The check box of a row: in a cell of its own just before its text, or else in the cell with the text.
pub(super) fn box_in_row(seen: &Observation, row: NodeIndex, quality: Quality) -> Option<Candidate> {
    let own = seen.node(row);
    let is_beside = |&index: &NodeIndex| {
        let Node { role, name, rect, .. } = seen.node(index);
        *role == Role::Item && name.is_empty() && (rect.y..rect.bottom()).contains(&own.rect.center().y)
    };
    let cell = row.checked_sub(1).filter(is_beside);
    // Of a box that the edge of its list cuts through, the pixels tell nothing.
    let cut_off = || cell.filter(|&it| seen.node(it).is_cut_off).map(|it| Candidate::of_node(seen, it, quality));
    cell.into_iter().chain([row]).find_map(|index| box_of_item(seen, index, quality)).or_else(cut_off)
}

/// The check box in the cell right after a row's text, if no later cell may have one too.
pub(super) fn box_in_next_cell(seen: &Observation, row: NodeIndex, quality: Quality) -> Option<Candidate> {
    let middle = seen.node(row).rect.center().y;
    let is_level = |it: &Node| it.role == Role::Item && (it.rect.y..it.rect.bottom()).contains(&middle);
    let later = seen.nodes().skip(row + 1).take_while(|(_, it)| is_level(it));
    let nameless: Vec<_> = later.filter(|(_, it)| it.name.is_empty()).map(|(index, _)| index).collect();
    (nameless == [row + 1]).then(|| box_of_item(seen, row + 1, quality))?
}

impl Observation {
    /// For a match that only the pixels show: the check box that it is, or whose label it is.
    pub(super) fn tick_box(&self, candidate: &Candidate) -> Option<Rect> {
        let Match { rect, text, .. } = &candidate.found;
        match candidate.label {
            Some(_) => (4 * rect.width <= 5 * rect.height).then_some(*rect),
            None => tick_box_of(&self.capture.image, *rect, text.ends_with(':'), self.pane_at(rect.center())),
        }
    }

    /// What that box shows.
    pub fn tick(&self, candidate: &Candidate) -> Option<Tick> {
        tick_in(&self.capture.image, self.tick_box(candidate)?)
    }
}

/// A check box or a radio button that has no text of its own, right before a label.
pub(super) fn bare_box_before(seen: &Observation, label: &Candidate) -> Option<NodeIndex> {
    let text = label.found.rect;
    let is_before = |node: &Node| {
        let gap = text.x.saturating_sub(node.rect.right());
        (node.rect.y..node.rect.bottom()).contains(&text.center().y)
            && node.rect.x < text.x
            && gap <= text.height as i32
    };
    let is_bare = |node: &Node| is_tickable(node) && !node.has_own_text() && node.scrolled_out_of.is_none();
    let mut boxes =
        seen.nodes().filter(|(_, node)| Some(node.window) == label.window && is_bare(node) && is_before(node));
    boxes.next().filter(|_| boxes.next().is_none() && label.scrolled_out_of(seen).is_none()).map(|(index, _)| index)
}

pub(super) fn is_tickable(node: &Node) -> bool {
    matches!(node.role, Role::Checkbox | Role::Radio)
}
