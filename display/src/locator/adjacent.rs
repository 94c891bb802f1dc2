//! The field that lies next to a label: a control in its row or below it, or a box that only the pixels show.

use diorama_accessibility::{Node, Role};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page, Query, QueryOptions, box_around, field_of, tick_box_in};

use super::candidate::{Candidate, Pixels};
use super::control::{Holds, WHOLE};
use super::observation::{NodeIndex, Observation};
use super::tick_boxes::is_tickable;

/// How far below its label a field may start, in heights of the label.
pub(super) const MAX_GAP: i32 = 3;

pub(super) fn is_field(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Textbox | Password | Combobox | Spinbox | Slider | Progress | List | Tree | Checkbox | Radio)
}

/// The next field in the label's row, unless another label comes first, or else the field just below it.
pub(super) fn field_near(seen: &Observation, label: &Candidate) -> Option<NodeIndex> {
    let (text, is_away) = (label.found.rect, label.scrolled_out_of(seen).is_some());
    let is_beside = |(index, node): &(NodeIndex, &Node)| {
        Some(node.window) == label.window
            && Some(*index) != label.node
            && (is_field(node) || node.role.is_drawn_with_name())
            && !node.rect.contains(text.center())
    };
    // A check box with a text of its own is another label. A switch may have a name, but draws none.
    let has_switches = seen.window(label.window).is_some_and(|it| it.app_kind().quirks().calls_switch_a_button);
    let is_field = |node: &Node| {
        is_field(node) && (!(node.has_own_text() && node.role.is_pressable()) || has_switches && node.is_also_button)
    };
    let others = || seen.nodes().filter(is_beside);
    // The form may go on beyond the edge of the label's pane. What another pane has scrolled away only seems to be near.
    let is_shown_alike =
        |node: &Node| node.scrolled_out_of.map_or(!is_away, |pane| is_away || pane.contains(text.center()));
    let in_row = others().filter(|(_, node)| {
        let is_level = (node.rect.y..node.rect.bottom()).contains(&text.center().y);
        is_level && node.rect.x >= text.center().x && is_shown_alike(node)
    });
    // A mark for a required field, or a unit, is no other label.
    let in_row = in_row.filter(|(_, node)| is_field(node) || node.name.contains(char::is_alphabetic));
    let next = in_row.min_by_key(|(_, node)| node.rect.x).filter(|(_, node)| is_field(node));
    let is_below = |rect: Rect| {
        (text.center().y..text.bottom() + MAX_GAP * text.height as i32).contains(&rect.y)
            && rect.x < text.right()
            && text.x < rect.right()
    };
    let below = others().filter(|(_, node)| is_below(node.rect) && is_shown_alike(node));
    let below = below.min_by_key(|(_, node)| (node.rect.y, node.rect.x)).filter(|(_, node)| is_field(node));
    let below = below.filter(|(_, node)| !is_named_by_label_before(seen, node) && may_head(seen, label, node));
    // Something in the row that starts above it, such as a list beside the form, is not the label's.
    let starts_level = |(_, node): &(NodeIndex, &Node)| node.rect.y >= text.y - 2 * text.height as i32;
    let tall = || next.filter(|_| !is_boxed(seen, label));
    // Texts that the app does not list may stand side by side, each above its field.
    let heads_column = |next: &Node| {
        let is_column = |first: Rect| {
            let side_by_side = others().filter(|(_, it)| is_field(it) && !is_tickable(it) && it.rect.y == first.y);
            first.x.abs_diff(text.x) <= text.height
                && side_by_side.filter(|(_, it)| it.rect.right() <= next.rect.x).count() > 1
        };
        label.node.is_none() && !label.found.text.ends_with(':') && below.is_some_and(|(_, it)| is_column(it.rect))
    };
    next.filter(starts_level).filter(|(_, next)| !heads_column(next)).or(below).or_else(tall).map(|(index, _)| index)
}

/// The labels whose nearest field this is.
pub(super) fn labels_leading_to(seen: &Observation, field: NodeIndex) -> impl Iterator<Item = &Node> {
    let labels = seen.nodes().filter(move |(_, it)| it.role == Role::Label && it.window == seen.node(field).window);
    labels
        .filter(move |&(own, _)| field_near(seen, &Candidate::of_node(seen, own, WHOLE)) == Some(field))
        .map(|(_, it)| it)
}

pub(super) fn is_level(node: &Node, title: &Node) -> bool {
    node.window == title.window && (node.rect.y..node.rect.bottom()).contains(&title.rect.center().y)
}

/// False for a text that is no control, and is boxed or far from the left edge of the field below it.
fn may_head(seen: &Observation, label: &Candidate, field: &Node) -> bool {
    let text = label.found.rect;
    // A text on a button or in a field is inset, so one in line with the field's edge is in a toolbar or a panel.
    let is_in_line = text.x.abs_diff(field.rect.x) <= 1;
    is_in_line
        || (label.node.is_some() || text.x - field.rect.x <= 2 * MAX_GAP * text.height as i32) && !is_boxed(seen, label)
}

/// Whether a text is on a button or in a field that the app does not list.
fn is_boxed(seen: &Observation, label: &Candidate) -> bool {
    // A caret may touch the text.
    let text = label.found.rect.grown_by(2);
    label.node.is_none() && box_around(&seen.capture.image, text, seen.pane_at(text.center())).is_some()
}

/// Swing tells a field's label only by giving it that name.
fn is_named_by_label_before(seen: &Observation, field: &Node) -> bool {
    seen.nodes().any(|(_, it)| {
        (it.role, it.window, &it.name) == (Role::Label, field.window, &field.name)
            && (field.rect.y..field.rect.bottom()).contains(&it.rect.center().y)
            && it.rect.center().x < field.rect.x
    })
}

/// A box that only the pixels show.
pub(super) fn box_near(seen: &Observation, label: &Candidate, holds: Holds, controls: &[Node]) -> Option<Candidate> {
    let Match { text, rect, fit, spelling, .. } = &label.found;
    let pane = (label.pixels == Pixels::Agree).then(|| seen.pane_at(rect.center()))?;
    // A label that was given without its last words or its unit goes on to the end of its line, unless a field is in that.
    let mut lines = seen.page.iter().flat_map(Page::lines).map(|it| it.rect).filter(|it| it.right() > rect.right());
    let own = field_of(&seen.capture.image, *rect, pane);
    let line = lines.find(|line| line.contains(rect.center()) && own.is_none_or(|it| it.intersection(*line).is_none()));
    let field = line.and_then(|line| field_of(&seen.capture.image, line, pane)).or(own);
    let is_meant = |field: &Rect| holds == Holds::Text && follows_closely(&label.found, text, *field);
    // In a table of properties, the box is the first thing in the next cell.
    let is_cell = |it: &Rect| it.x >= rect.right() && it.height <= MAX_GAP as u32 * rect.height;
    let in_cell = || {
        field.filter(|it| holds == Holds::Tick && is_cell(it)).and_then(|cell| tick_box_in(&seen.capture.image, cell))
    };
    let tick_box = seen.tick_box(label).or_else(in_cell);
    let field = field.filter(is_meant).or(tick_box).or(field)?;
    // GTK 4's older lists expose no rows, and so none of the boxes in those.
    // Nor does Qt expose a form that an app has laid out in the cells of a table.
    let omits_forms = seen.window(label.window).is_some_and(|it| it.app_kind().quirks().omits_controls_in_cells);
    let may_hold_it = |node: &Node| {
        let holds_form = omits_forms && label.node.is_none() && node.rect.contains(rect.center());
        matches!(node.role, Role::List | Role::Tree) && (Some(field) == tick_box || holds_form)
    };
    let is_known = |node: &Node| {
        (is_field(node) || node.role.is_pressable()) && !may_hold_it(node) && seen.shows_at(node, field.center())
    };
    // OCR takes a field's text for the rest of its label when the two are close.
    let is_adjacent = (0..=rect.height as i32).contains(&(field.x - rect.right()));
    let found = Match {
        fit: if is_adjacent { Fit::Whole } else { *fit },
        spelling: *spelling,
        faint: label.found.faint,
        ..Match::whole(text, field, label.found.confidence)
    };
    let is_free = seen.window_at(field.center()) == label.window && !controls.iter().any(is_known);
    is_free.then(|| Candidate::of_pixels(seen, found))
}

/// The field that a check box with no text enables, right after it.
pub(super) fn field_after_box(seen: &Observation, index: NodeIndex) -> Option<NodeIndex> {
    let tick_box = Some(seen.node(index)).filter(|it| is_tickable(it) && !it.has_own_text())?;
    // Its rect may be stretched far beyond the square that is drawn.
    let reach = tick_box.rect.x + MAX_GAP * tick_box.rect.height as i32;
    let follows = |next: &Node| !is_tickable(next) && next.rect.y < tick_box.rect.center().y && next.rect.x <= reach;
    field_near(seen, &Candidate::of_node(seen, index, WHOLE)).filter(|&next| follows(seen.node(next)))
}

/// The number of a spin box that is no control, and has no frame either.
pub(super) fn number_in_unlisted_row(seen: &Observation, label: &Candidate) -> Option<Candidate> {
    let Match { text, rect, fit, spelling, .. } = &label.found;
    let omits_rows = seen.window(label.window)?.app_kind().quirks().omits_spin_rows;
    // A later group may be an empty overlay over the whole window.
    let is_beneath_popup = |it: &Node| seen.is_in_popup(rect.center()) && !seen.is_in_popup(it.rect.origin());
    let is_there = |it: &&Node| it.role != Role::Group && seen.shows_at(it, rect.center()) && !is_beneath_popup(it);
    let list = seen.snapshot.nodes.iter().rfind(is_there)?;
    let page = seen.page.as_ref().filter(|_| omits_rows && list.role == Role::List && label.node.is_none())?;
    let numbers =
        page.find(&Query::new(r"^-?\d+([.,]\d+)?$", QueryOptions { regex: true, ..Default::default() }).ok()?);
    // A subtitle puts the label above the middle of its row.
    let is_in_row = |it: &&Match| it.x > rect.right() && it.y.abs_diff(rect.center().y) <= 3 * rect.height / 2;
    let mut in_row = numbers.iter().filter(|it| list.rect.contains(it.point())).filter(is_in_row);
    let number = in_row.next().filter(|_| in_row.next().is_none())?.rect;
    // A new number grows to the left.
    let reach = (4 * number.height as i32).min(number.x - rect.right() - 1);
    let field =
        Rect::from_edges(number.x - reach, number.y, number.right(), number.bottom()).grown_by(number.height / 3);
    Some(Candidate::of_pixels(seen, Match { fit: *fit, spelling: *spelling, ..Match::whole(text, field, 1.0) }))
}

/// Whether a field belongs to a label that has a check box too. One further off is another setting.
pub(super) fn follows_closely(label: &Match, text: &str, field: Rect) -> bool {
    let is_next = field.y < label.rect.bottom() && field.x - label.rect.right() <= MAX_GAP * label.rect.height as i32;
    is_next || text.ends_with(':')
}
