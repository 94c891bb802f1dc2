//! The field that a label belongs to: by the app's relation, else by their places, else from pixels.

use diorama_accessibility::{Node, Role, State};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page, Query, QueryOptions, box_around, field_of, tick_box_in};

use super::candidate::{Candidate, Pixels, Precedence};
use super::control::{Holds, WHOLE};
use super::observation::{NodeIndex, Observation};
use super::tick_boxes::{bare_box_before, box_in_row, is_tickable};
use super::words::{Quality, Words};
use super::{Purpose, label_fallbacks, placeholder, text};

/// How far below its label a field may start, in heights of the label.
const MAX_GAP: i32 = 3;

/// `accepts` says whether the other arguments allow a control, or with `None` a box that is only pixels.
pub(super) fn candidates(
    label: &Words,
    (holds, purpose): (Holds, Purpose),
    seen: &Observation,
    accepts: impl Fn(Option<&Node>) -> bool,
) -> Vec<Candidate> {
    let related = |(index, node): (NodeIndex, &Node)| {
        // A check box may have the title of its group as its label, and a text of its own.
        let name = (is_tickable(node) || is_field(node) && node.label.is_none()).then_some(&node.name);
        let texts = node.label.iter().filter(|_| !node.role.is_passive()).chain(name);
        let (quality, own) = texts.filter_map(|text| Some((label.fit_start(text)?, text))).min()?;
        let candidate = Candidate::of_node(seen, index, quality);
        Some(Candidate { is_identical: label.is_text_of(own), ..candidate })
    };
    let mut fields: Vec<_> = seen.nodes().filter_map(related).collect();
    // A radio button is the label of the field that it enables.
    let may_label =
        |node: &Node| node.role.is_passive() || node.role == Role::Item || holds == Holds::Text && is_tickable(node);
    let is_label = |it: &Candidate| it.found.fit <= Fit::Start && it.control(seen).is_none_or(may_label);
    // Those in `spare` lose to a field whose label fits as well.
    let (mut spare, mut drawn) = (placeholder::named(label, seen), Vec::new());
    let has_named_hint = |text: &Candidate| text.node.is_none() && spare.iter().any(|it| it.window == text.window);
    let mut texts = text::candidates(label, seen, &mut Vec::new());
    texts.retain(|it| !has_named_hint(it));
    for text in texts {
        match placeholder::drawn(seen, &text) {
            Some(field) => spare.push(field),
            None if !is_label(&text) => {}
            None => match field_of_label(seen, &text, holds) {
                Some(field) => drawn.push((field, text)),
                None => spare.extend(label_fallbacks::candidate(seen, &text, holds, purpose)),
            },
        }
    }
    let with_colon: Vec<_> = drawn.iter().filter(|(_, it)| has_colon(it)).map(|(_, it)| it.window).collect();
    for (field, drawn) in drawn {
        // In pixels alone, a heading above its list or a button beside another looks like a label, but has no colon.
        let is_outranked =
            holds == Holds::Text && field.node.is_none() && !has_colon(&drawn) && with_colon.contains(&drawn.window);
        let is_identical = !is_outranked && label.is_text_of(&drawn.found.text);
        let field = Candidate { is_identical, label: Some(drawn.found.rect), ..field };
        let is_second = field.control(seen).is_some_and(|node| is_before_related(seen, node, &fields));
        // The app may have given it this label or another, or have given this label to the field after it.
        match fields.iter_mut().find(|known| known.node.is_some() && known.node == field.node) {
            Some(known) => known.label = field.label,
            None if is_second || field.node.is_some_and(|index| has_own_label(seen, index)) => {}
            None => fields.push(field),
        }
    }
    fields.retain(|field| accepts(field.control(seen)));
    let controls: Vec<_> = fields.iter().filter_map(|field| field.control(seen)).collect();
    fields.retain(|field| field.control(seen).is_none_or(|node| !controls.iter().any(|it| is_slider_of(node, it))));
    for field in &mut fields {
        if field.node.is_some_and(|index| !suits(seen, index, label, holds)) {
            *field = field.clone().into_last_choice(seen);
        }
    }
    let spellings = fields.iter().filter(|it| it.found.fit == Fit::Whole).map(|it| it.found.spelling);
    // Otherwise the letter case would decide first.
    let spelling = spellings.min();
    for mut field in spare.into_iter().filter(|it| accepts(it.control(seen))) {
        field.found.spelling = spelling.unwrap_or(field.found.spelling).max(field.found.spelling);
        if fields.iter().all(|known| known.node != field.node) {
            fields.push(field);
        }
    }
    fields
}

/// Whether a field has a name of its own, and the app relates the label to a later one in its row.
fn is_before_related(seen: &Observation, node: &Node, related: &[Candidate]) -> bool {
    let is_later =
        |it: &Node| (it.window, it.role, it.rect.y) == (node.window, node.role, node.rect.y) && it.rect.x > node.rect.x;
    node.has_own_text()
        && node.label.is_none()
        && related.iter().filter(|it| it.found.fit == Fit::Whole).filter_map(|it| it.control(seen)).any(is_later)
}

/// Whether a slider is only another way to set the spin box beside it.
fn is_slider_of(slider: &Node, spin_box: &Node) -> bool {
    (slider.role, spin_box.role) == (Role::Slider, Role::Spinbox)
        && (slider.window, &slider.value) == (spin_box.window, &spin_box.value)
        && (spin_box.rect.y..spin_box.rect.bottom()).contains(&slider.rect.center().y)
        && slider.rect.intersection(spin_box.rect.grown_by(spin_box.rect.height)).is_some()
}

/// False for a control that is meant only if the label has no other.
fn suits(seen: &Observation, index: NodeIndex, label: &Words, holds: Holds) -> bool {
    let node = seen.node(index);
    // Qt gives the title of a group box as the label of each control in it.
    let is_title = |it: &String| label.fit_start(it).is_some() && is_group_title(seen, index, it);
    let has_other_text = (node.role.is_pressable() || node.label.as_ref().is_some_and(is_title))
        && node.has_own_text()
        && label.fit_start(&node.name).is_none();
    let takes_text = !(node.role.is_pressable() || matches!(node.role, Role::List | Role::Tree | Role::Item));
    match holds {
        Holds::Anything | Holds::TextOrTick => !has_other_text,
        Holds::Text => takes_text && !has_other_text,
        Holds::Tick => is_tickable(node) && !has_other_text || node.role == Role::Item,
    }
}

fn field_of_label(seen: &Observation, label: &Candidate, holds: Holds) -> Option<Candidate> {
    let quality = (label.found.fit, label.found.spelling);
    let of_node = |index| Candidate::of_node(seen, index, quality);
    if let Some(row) = label.node.filter(|&index| seen.node(index).role == Role::Item) {
        return field_of_row(seen, row, quality, holds);
    }
    // The controls that lie there are beneath the popup.
    let is_in_bare_popup =
        label.node.is_none() && seen.popups_without_controls().iter().any(|it| it.contains(label.found.point()));
    let controls = if is_in_bare_popup { &[] } else { &seen.snapshot.nodes[..] };
    let is_its_own = |&index: &NodeIndex| {
        let (field, tick_box) = (seen.node(index), label.control(seen).filter(|it| is_tickable(it)));
        // A list refuses a value that was meant for another, so it may be further off.
        let is_list = field.role == Role::Combobox && !field.is(State::Editable) && field.rect.y < label.found.y;
        tick_box.is_none_or(|tick_box| {
            has_no_name(seen, index) && (is_list || follows_closely(&label.found, &tick_box.name, field.rect))
        })
    };
    let near = if is_in_bare_popup { None } else { field_near(seen, label).filter(is_its_own) };
    let near = near.filter(|_| holds == Holds::Text).and_then(|index| field_after_box(seen, index)).or(near);
    let near = near.or_else(|| bare_box_before(seen, label).filter(|_| !is_in_bare_popup));
    let near = near.or_else(|| only_field_in(seen, label.control(seen).filter(|it| it.role == Role::Group)?));
    let field = near.map(of_node).or_else(|| number_in_unlisted_row(seen, label));
    let field = field.or_else(|| box_near(seen, label, holds, controls));
    field.or_else(|| (holds == Holds::Anything).then(|| label_fallbacks::chooser(seen, label))?.map(of_node))
}

fn field_of_row(seen: &Observation, row: NodeIndex, quality: Quality, holds: Holds) -> Option<Candidate> {
    let of_node = |index| Candidate::of_node(seen, index, quality);
    // A cell is meant only if the label has no true field.
    let cell = || value_cell(seen, row).map(|index| Candidate { precedence: Precedence::Passive, ..of_node(index) });
    let tick_box = || box_in_row(seen, row, quality);
    field_inside(seen, row).map(of_node).or_else(|| match holds {
        Holds::Text | Holds::TextOrTick => cell().or_else(tick_box),
        Holds::Anything => tick_box().or_else(cell),
        // Its box can be seen only once it has been scrolled to.
        Holds::Tick if seen.node(row).scrolled_out_of.is_some() => Some(of_node(row)),
        Holds::Tick => tick_box(),
    })
}

fn has_colon(label: &Candidate) -> bool {
    label.found.fit == Fit::Whole && label.found.text.ends_with(':')
}

/// The field that a check box with no text enables, right after it.
fn field_after_box(seen: &Observation, index: NodeIndex) -> Option<NodeIndex> {
    let tick_box = Some(seen.node(index)).filter(|it| is_tickable(it) && !it.has_own_text())?;
    // Its rect may be stretched far beyond the square that is drawn.
    let reach = tick_box.rect.x + MAX_GAP * tick_box.rect.height as i32;
    let follows = |next: &Node| !is_tickable(next) && next.rect.y < tick_box.rect.center().y && next.rect.x <= reach;
    field_near(seen, &Candidate::of_node(seen, index, WHOLE)).filter(|&next| follows(seen.node(next)))
}

/// The number of a spin box that is no control, and has no frame either.
fn number_in_unlisted_row(seen: &Observation, label: &Candidate) -> Option<Candidate> {
    let Match { text, rect, fit, spelling, .. } = &label.found;
    let omits_rows = seen.window(label.window)?.app_kind().quirks().omits_spin_rows;
    let list = seen.snapshot.nodes.iter().rfind(|node| seen.shows_at(node, rect.center()))?;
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
fn follows_closely(label: &Match, text: &str, field: Rect) -> bool {
    let is_next = field.y < label.rect.bottom() && field.x - label.rect.right() <= MAX_GAP * label.rect.height as i32;
    is_next || text.ends_with(':')
}

fn is_field(node: &Node) -> bool {
    use Role::*;
    matches!(node.role, Textbox | Password | Combobox | Spinbox | Slider | Progress | List | Tree | Checkbox | Radio)
}

/// Whether a field has no name but that of a label or of its group.
pub(super) fn has_no_name(seen: &Observation, index: NodeIndex) -> bool {
    let field = seen.node(index);
    field.name.is_empty() || field.label.is_some() || is_group_title(seen, index, &field.name)
}

pub(super) fn has_own_label(seen: &Observation, index: NodeIndex) -> bool {
    seen.node(index).label.as_ref().is_some_and(|label| !is_group_title(seen, index, label))
}

/// Qt and Win32 give a field with no label the title of its group box.
fn is_group_title(seen: &Observation, index: NodeIndex, text: &str) -> bool {
    let node = seen.node(index);
    let is_around = |(other, group): &(NodeIndex, &Node)| {
        let holds_it =
            group.role == Role::Group && group.window == node.window && group.rect.contains(node.rect.center());
        holds_it || seen.is_inside(index, *other)
    };
    seen.nodes().filter(|(_, it)| it.name == text).any(|it| is_around(&it))
}

/// The field in a row of a list of settings, whose title is its label.
fn field_inside(seen: &Observation, row: NodeIndex) -> Option<NodeIndex> {
    let mut inside = seen.nodes().skip(row + 1).take_while(|(_, node)| node.depth > seen.node(row).depth);
    inside.find(|(_, node)| is_field(node)).map(|(index, _)| index)
}

/// The second cell in a row of a table of properties, whose first cell is its label.
fn value_cell(seen: &Observation, label: NodeIndex) -> Option<NodeIndex> {
    let [before, own, value, rest @ ..] = &seen.snapshot.nodes[label.checked_sub(1)?..] else { return None };
    let is_in_row = |node: &Node| (node.role, node.depth, node.rect.y) == (Role::Item, own.depth, own.rect.y);
    // The items of an icon view are narrower, and seldom touch.
    let is_next_cell = value.rect.x.abs_diff(own.rect.right()) <= 2
        && value.rect.height == own.rect.height
        && own.rect.width.min(value.rect.width) >= 2 * own.rect.height;
    // Qt lists a row's header as a cell too. It is just wide enough for the row's number.
    let is_header = before.name.parse::<u32>().is_ok() && before.rect.width <= before.rect.height;
    let is_first = !is_in_row(before) || is_header;
    let has_no_other = is_first && rest.first().is_none_or(|it| !is_in_row(it) && it.depth <= own.depth);
    (is_in_row(value) && is_next_cell && has_no_other).then_some(label + 1)
}

/// The title of a group box is the label of its one field.
fn only_field_in(seen: &Observation, group: &Node) -> Option<NodeIndex> {
    let is_inside = |node: &Node| node.window == group.window && group.rect.contains(node.rect.center());
    let mut fields = seen.nodes().filter(|(_, node)| is_field(node) && !node.role.is_pressable() && is_inside(node));
    fields.next().filter(|_| fields.next().is_none()).map(|(index, _)| index)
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
    // A check box with a text of its own is another label.
    let is_field = |node: &Node| is_field(node) && !(node.has_own_text() && node.role.is_pressable());
    let others = || seen.nodes().filter(is_beside);
    let in_row = others().filter(|(_, node)| {
        let is_level = (node.rect.y..node.rect.bottom()).contains(&text.center().y);
        // The row may go on beyond the edge of the label's pane.
        let is_shown_alike = node.scrolled_out_of.map_or(!is_away, |pane| is_away || pane.contains(text.center()));
        is_level && node.rect.x >= text.center().x && is_shown_alike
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
    let below = below.filter(|(_, node)| !is_named_by_label_before(seen, node) && may_head(seen, label, node));
    // Something in the row that starts above it, such as a list beside the form, is not the label's.
    let starts_level = |(_, node): &(NodeIndex, &Node)| node.rect.y >= text.y - 2 * text.height as i32;
    let tall = || next.filter(|_| !is_boxed(seen, label));
    next.filter(starts_level).or(below).or_else(tall).map(|(index, _)| index)
}

/// False for a text that is no control, and is boxed or far from the left edge of the field below it.
fn may_head(seen: &Observation, label: &Candidate, field: &Node) -> bool {
    let text = label.found.rect;
    (label.node.is_some() || text.x - field.rect.x <= 2 * MAX_GAP * text.height as i32) && !is_boxed(seen, label)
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
fn box_near(seen: &Observation, label: &Candidate, holds: Holds, controls: &[Node]) -> Option<Candidate> {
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
    let may_hold_it = |node: &Node| Some(field) == tick_box && matches!(node.role, Role::List | Role::Tree);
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
