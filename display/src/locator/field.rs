//! The field that a label belongs to: by the app's relation, else by their places, else from pixels.

use diorama_accessibility::{Node, Role};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page, field_of};

use super::candidate::{Candidate, Pixels};
use super::observation::{NodeIndex, Observation};
use super::text;
use super::words::Words;

/// How far below its label a field may start, in heights of the label.
const MAX_GAP: i32 = 3;

/// `accepts` says whether the other arguments allow a control, or with `None` a box that is only pixels.
pub(super) fn candidates(label: &Words, seen: &Observation, accepts: impl Fn(Option<&Node>) -> bool) -> Vec<Candidate> {
    let related = |(index, node): (NodeIndex, &Node)| {
        let own = node.label.as_ref().filter(|_| !node.role.is_passive()).or(is_field(node).then_some(&node.name))?;
        let candidate = Candidate::of_node(seen, index, label.fit_start(own)?);
        Some(Candidate { is_identical: own.trim_end_matches(':') == label.text, ..candidate })
    };
    let mut fields: Vec<_> = seen.nodes().filter_map(related).collect();
    let is_label = |it: &Candidate| {
        it.found.fit <= Fit::Start && it.control(seen).is_none_or(|it| it.role.is_passive() || it.role == Role::Item)
    };
    for drawn in text::candidates(label, seen, &mut Vec::new()).into_iter().filter(is_label) {
        let quality = (drawn.found.fit, drawn.found.spelling);
        let is_identical = drawn.found.text.trim_end_matches(':') == label.text;
        let row = drawn.node.filter(|&index| seen.node(index).role == Role::Item);
        match row.map_or_else(|| field_near(seen, &drawn), |row| field_inside(seen, row)) {
            // The app has given it this label, or another.
            Some(index) if has_own_label(seen, index) || fields.iter().any(|it| it.node == Some(index)) => {}
            Some(index) => fields.push(Candidate { is_identical, ..Candidate::of_node(seen, index, quality) }),
            None if row.is_some() => {}
            None => fields.extend(box_near(seen, &drawn).map(|field| Candidate { is_identical, ..field })),
        }
    }
    fields.retain(|field| accepts(field.control(seen)));
    fields
}

fn is_field(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Textbox | Password | Combobox | Spinbox | Slider | Progress | List | Tree | Checkbox | Radio)
}

/// Qt gives a field with no label the title of its group box.
fn has_own_label(seen: &Observation, index: NodeIndex) -> bool {
    seen.node(index).label.as_ref().is_some_and(|label| seen.ancestors(index).all(|it| seen.node(it).name != *label))
}

/// The field in a row of a list of settings, whose title is its label.
fn field_inside(seen: &Observation, row: NodeIndex) -> Option<NodeIndex> {
    let mut inside = seen.nodes().skip(row + 1).take_while(|(_, node)| node.depth > seen.node(row).depth);
    inside.find(|(_, node)| is_field(node)).map(|(index, _)| index)
}

/// The next field in the label's row, unless another label comes first, or else the field just below it.
fn field_near(seen: &Observation, label: &Candidate) -> Option<NodeIndex> {
    let (text, is_away) = (label.found.rect, label.scrolled_out_of(seen).is_some());
    let is_beside = |(index, node): &(NodeIndex, &Node)| {
        Some(node.window) == label.window
            && Some(*index) != label.node
            && (is_field(node) || node.role.is_drawn_with_name())
            && !node.rect.contains(text.center())
    };
    // A check box with a text of its own is another label.
    let is_field = |node: &Node| is_field(node) && (node.name.is_empty() || !node.role.is_pressable());
    let others = || seen.nodes().filter(is_beside);
    let in_row = others().filter(|(_, node)| {
        let is_level = (node.rect.y..node.rect.bottom()).contains(&text.center().y);
        is_level && node.rect.x >= text.center().x && node.scrolled_out_of.is_some() == is_away
    });
    // A mark for a required field, or a unit, is no other label.
    let in_row = in_row.filter(|(_, node)| is_field(node) || node.name.contains(char::is_alphabetic));
    let next = in_row.min_by_key(|(_, node)| node.rect.x).filter(|(_, node)| is_field(node));
    let is_below = |rect: Rect| {
        (text.center().y..text.bottom() + MAX_GAP * text.height as i32).contains(&rect.y)
            && rect.x < text.right()
            && text.x < rect.right()
    };
    let below = others().filter(|(_, node)| is_below(node.rect) && (!is_away || node.scrolled_out_of.is_some()));
    let below = below.min_by_key(|(_, node)| (node.rect.y, node.rect.x)).filter(|(_, node)| is_field(node));
    // Something in the row that starts above it, such as a list beside the form, is not the label's.
    let starts_level = |(_, node): &(NodeIndex, &Node)| node.rect.y >= text.y - 2 * text.height as i32;
    next.filter(starts_level).or(below).or(next).map(|(index, _)| index)
}

/// A box that only the pixels show.
fn box_near(seen: &Observation, label: &Candidate) -> Option<Candidate> {
    let Match { text, rect, fit, spelling, .. } = &label.found;
    let pane = (label.pixels == Pixels::Agree).then(|| seen.pane_at(rect.center()))?;
    // A label that was given by its first words goes on to the end of its line, unless a field is in that line.
    let mut lines = seen.page.iter().filter(|_| *fit == Fit::Start).flat_map(Page::lines).map(|line| line.rect);
    let own = field_of(&seen.capture.image, *rect, pane);
    let line = lines.find(|line| line.contains(rect.center()) && own.is_none_or(|it| it.intersection(*line).is_none()));
    let field = line.and_then(|line| field_of(&seen.capture.image, line, pane)).or(own)?;
    let is_known = |node: &Node| (is_field(node) || node.role.is_pressable()) && seen.shows_at(node, field.center());
    // OCR takes a field's text for the rest of its label when the two are close.
    let is_adjacent = (0..=rect.height as i32).contains(&(field.x - rect.right()));
    let found = Match {
        fit: if is_adjacent { Fit::Whole } else { *fit },
        spelling: *spelling,
        ..Match::whole(text, field, label.found.confidence)
    };
    let is_free = seen.window_at(field.center()) == label.window && !seen.snapshot.nodes.iter().any(is_known);
    is_free.then(|| Candidate { label: Some(*rect), ..Candidate::of_pixels(seen, found) })
}
