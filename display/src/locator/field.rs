//! The field that a label belongs to: by the app's relation, else by their places, else from pixels.

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::Scene;
use diorama_vision::Fit;

use super::adjacent::{
    box_near, field_after_box, field_near, follows_closely, is_field, is_level, labels_leading_to,
    number_in_unlisted_row,
};
use super::candidate::{Candidate, Pixels, Precedence};
use super::control::{Holds, WHOLE};
use super::observation::{NodeIndex, Observation};
use super::tick_boxes::{bare_box_before, box_in_next_cell, box_in_row, is_tickable};
use super::words::{Quality, Words};
use super::{Purpose, label_fallbacks, placeholder, text};

/// In heights of its title. A row of a list of settings may have a subtitle of several lines.
const MAX_SETTINGS_ROW_HEIGHT: u32 = 14;
/// In heights of the text in it.
const MAX_BOX_HEIGHT: u32 = 4;
/// GTK 3 leaves its padding out of a cell's rect, at scale 1.
const MAX_CELL_GAP: f64 = 6.0;

/// `accepts` says whether the other arguments allow a control, or with `None` a box that is only pixels.
pub(super) fn candidates(
    label: &Words,
    (holds, purpose): (Holds, Purpose),
    seen: &Observation,
    accepts: impl Fn(Option<&Node>) -> bool,
) -> Vec<Candidate> {
    let mut fields = related(label, seen);
    let Placed { beside_labels, spare } = placed(label, seen, holds, purpose);
    merge_placed(&mut fields, beside_labels, label, seen, holds);
    add_spin_boxes(&mut fields, seen);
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
        if field.node.is_none() || fields.iter().all(|known| known.node != field.node) {
            fields.push(field);
        }
    }
    drop_starts_elsewhere(&mut fields, label, seen);
    fields
}

/// If the focused window has the whole label with a colon, drops the fields of other windows whose labels only start so.
fn drop_starts_elsewhere(fields: &mut Vec<Candidate>, label: &Words, seen: &Observation) {
    let focused = seen.scene().and_then(Scene::focused).map(|window| window.id);
    let is_whole = |it: &Node| it.role == Role::Label && it.name.ends_with(':') && label.fits_whole(&it.name);
    if seen.nodes().any(|(_, it)| Some(it.window) == focused && is_whole(it) && seen.shows_at(it, it.rect.center())) {
        fields.retain(|it| it.found.fit == Fit::Whole || it.window == focused);
    }
}

/// The fields that the app relates to the label, or names by it.
fn related(label: &Words, seen: &Observation) -> Vec<Candidate> {
    let candidate = |(index, node): (NodeIndex, &Node)| {
        // A check box may have the title of its group as its label, and a text of its own.
        let name = (is_tickable(node) || is_field(node) && node.label.is_none()).then_some(&node.name);
        let texts = node.label.iter().filter(|_| !node.role.is_passive()).chain(name);
        let (quality, own) = texts.filter_map(|text| Some((label.fit_start(text)?, text))).min()?;
        let candidate = Candidate { is_identical: label.is_text_of(own), ..Candidate::of_node(seen, index, quality) };
        (node.label.as_ref() != Some(own) || !is_mislabelled(seen, index)).then_some(candidate)
    };
    seen.nodes().filter_map(candidate).collect()
}

/// The fields that are found by where the label is drawn.
struct Placed {
    /// Each field with its label.
    beside_labels: Vec<(Candidate, Candidate)>,
    /// These lose to a field whose label fits as well.
    spare: Vec<Candidate>,
}

fn placed(label: &Words, seen: &Observation, holds: Holds, purpose: Purpose) -> Placed {
    // A radio button is the label of the field that it enables.
    let may_label =
        |node: &Node| node.role.is_passive() || node.role == Role::Item || holds == Holds::Text && is_tickable(node);
    // What a field shows without telling it, such as a hint or a unit, is the label of no other.
    let is_on_field = |text: &Candidate| {
        let is_box = |it: &Node| matches!(it.role, Role::Textbox | Role::Password | Role::Combobox | Role::Spinbox);
        let is_around = |it: &Node| it.rect.height <= MAX_BOX_HEIGHT * text.found.rect.height;
        let is_there = |it: &Node| it.label.is_none() && seen.shows_at(it, text.found.point());
        !seen.is_in_popup(text.found.point()) && seen.nodes().any(|(_, it)| is_box(it) && is_around(it) && is_there(it))
    };
    let is_label =
        |it: &Candidate| it.found.fit <= Fit::Start && it.control(seen).map_or_else(|| !is_on_field(it), may_label);
    let (mut spare, mut beside_labels) = (placeholder::named(label, seen), Vec::new());
    let has_named_hint = |text: &Candidate| text.node.is_none() && spare.iter().any(|it| it.window == text.window);
    let mut texts = text::candidates(label, seen, &mut Vec::new());
    texts.retain(|it| !has_named_hint(it));
    for text in texts {
        match placeholder::drawn(seen, &text) {
            Some(field) => spare.push(field),
            None if !is_label(&text) => {}
            None => match field_of_label(seen, &text, holds) {
                Some(field) => beside_labels.push((field, text)),
                None => spare.extend(label_fallbacks::candidate(seen, (label, &text), holds, purpose)),
            },
        }
    }
    Placed { beside_labels, spare }
}

/// Adds the fields that are `drawn` beside a label to those that the app relates to it.
fn merge_placed(
    fields: &mut Vec<Candidate>,
    drawn: Vec<(Candidate, Candidate)>,
    label: &Words,
    seen: &Observation,
    holds: Holds,
) {
    let with_colon: Vec<_> = drawn.iter().filter(|(_, it)| has_colon(it)).map(|(_, it)| it.window).collect();
    for (field, drawn) in drawn {
        // In pixels alone, a heading above its list or a button beside another looks like a label, but has no colon.
        let is_text = holds == Holds::Text || holds == Holds::TextOrTick && seen.tick_box(&drawn).is_none();
        let is_outranked = is_text && field.node.is_none() && !has_colon(&drawn) && with_colon.contains(&drawn.window);
        let is_identical = !is_outranked && label.is_text_of(&drawn.found.text);
        let field = Candidate { is_identical, label: Some(drawn.found.rect), ..field };
        let is_second = field.control(seen).is_some_and(|node| is_before_related(seen, node, fields));
        // A label of several lines may explain first, and name its field in the last.
        let is_its_line = |index| {
            let whole = drawn.control(seen).zip(seen.node(index).label.as_ref());
            whole.is_some_and(|(own, related)| related.split_whitespace().eq(own.name.split_whitespace()))
        };
        // The app may have given it this label or another, or have given this label to the field after it.
        match fields.iter_mut().find(|known| known.node.is_some() && known.node == field.node) {
            Some(known) => known.label = field.label,
            None if is_second || field.node.is_some_and(|index| has_own_label(seen, index) && !is_its_line(index)) => {}
            None => fields.push(field),
        }
    }
}

/// Whether a field has a name of its own, and the app relates the label to a later one in its row.
fn is_before_related(seen: &Observation, node: &Node, related: &[Candidate]) -> bool {
    let is_later =
        |it: &Node| (it.window, it.role, it.rect.y) == (node.window, node.role, node.rect.y) && it.rect.x > node.rect.x;
    node.has_own_text()
        && node.label.is_none()
        && related.iter().filter(|it| it.found.fit == Fit::Whole).filter_map(|it| it.control(seen)).any(is_later)
}

/// A slider's own value may be on any scale, and the spin box beside it shows the number that a user sees.
fn add_spin_boxes(fields: &mut Vec<Candidate>, seen: &Observation) {
    let spin_box = |field: &Candidate| {
        let slider = field.control(seen)?;
        let is_its_number = |&(index, it): &(NodeIndex, &Node)| {
            is_slider_of(slider, it)
                && it.rect.x > slider.rect.x
                && !(it.is_disabled() || has_own_label(seen, index))
                && (has_no_name(seen, index) || it.name == slider.name)
        };
        let (index, _) =
            seen.nodes().find(is_its_number).filter(|&(index, _)| fields.iter().all(|it| it.node != Some(index)))?;
        let spin_box = Candidate::of_node(seen, index, (field.found.fit, field.found.spelling));
        Some(Candidate { label: field.label, is_identical: field.is_identical, ..spin_box })
    };
    let spin_boxes: Vec<_> = fields.iter().filter_map(spin_box).collect();
    fields.extend(spin_boxes);
}

/// Whether a slider is only another way to set the spin box beside it.
fn is_slider_of(slider: &Node, spin_box: &Node) -> bool {
    (slider.role, spin_box.role) == (Role::Slider, Role::Spinbox)
        && slider.window == spin_box.window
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
        // A row that has been expanded may hold a whole form, and be named after one of its labels.
        let is_form = label.pixels == Pixels::Agree
            && seen.node(row).rect.height > MAX_SETTINGS_ROW_HEIGHT * label.found.rect.height;
        let in_form = || field_near(seen, label).or_else(|| label_fallbacks::button_below(seen, label));
        return match is_form {
            true => in_form().filter(|&index| seen.is_inside(index, row)).map(of_node),
            false => field_of_row(seen, row, quality, holds),
        };
    }
    // The controls that lie there are beneath the popup.
    let is_in_bare_popup =
        label.node.is_none() && seen.popups_without_controls().iter().any(|it| it.contains(label.found.point()));
    let controls = if is_in_bare_popup { &[] } else { &seen.snapshot.nodes[..] };
    let is_its_own = |&index: &NodeIndex| {
        let (field, tick_box) = (seen.node(index), label.control(seen).filter(|it| is_tickable(it)));
        // A list or a spin box refuses a word that was meant for the box, so it may be further off.
        let is_list = field.role == Role::Combobox && !field.is(State::Editable);
        let is_number = || field.role == Role::Spinbox && labels_leading_to(seen, index).next().is_none();
        let may_be_far = || field.rect.y < label.found.y && (is_list || is_number());
        tick_box.is_none_or(|tick_box| {
            let is_unnamed = has_no_name(seen, index) || field.is_named_by_description;
            is_unnamed && (may_be_far() || follows_closely(&label.found, &tick_box.name, field.rect))
        })
    };
    let near = if is_in_bare_popup { None } else { field_near(seen, label).filter(is_its_own) };
    let near = near.filter(|_| holds == Holds::Text).and_then(|index| field_after_box(seen, index)).or(near);
    let near = near.or_else(|| bare_box_before(seen, label).filter(|_| !is_in_bare_popup));
    let near = near.or_else(|| only_field_in(seen, label.control(seen).filter(|it| it.role == Role::Group)?));
    let field = number_in_unlisted_row(seen, label).or(near.map(of_node));
    let field = field.or_else(|| box_near(seen, label, holds, controls));
    let chooser = || label_fallbacks::chooser(seen, label).or_else(|| label_fallbacks::button_below(seen, label));
    field.or_else(|| (holds == Holds::Anything).then(chooser)?.map(of_node))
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
        Holds::Tick => tick_box().or_else(|| box_in_next_cell(seen, row, quality)),
    })
}

fn has_colon(label: &Candidate) -> bool {
    label.found.fit == Fit::Whole && label.found.text.ends_with(':')
}

/// Whether a field has no name but that of a label or of its group.
pub(super) fn has_no_name(seen: &Observation, index: NodeIndex) -> bool {
    let field = seen.node(index);
    field.name.is_empty() || field.label.is_some() || is_group_title(seen, index, &field.name)
}

pub(super) fn has_own_label(seen: &Observation, index: NodeIndex) -> bool {
    seen.node(index).label.as_ref().is_some_and(|label| !is_group_title(seen, index, label))
        && !is_mislabelled(seen, index)
}

/// Whether the app relates a field to the label of another row, though each of the two rows has a label and a field.
fn is_mislabelled(seen: &Observation, index: NodeIndex) -> bool {
    let field = seen.node(index);
    let has_other_field = |(own, label): (NodeIndex, &Node)| {
        let other = || field_near(seen, &Candidate::of_node(seen, own, WHOLE));
        !is_level(field, label) && other().is_some_and(|it| is_level(seen.node(it), label))
    };
    let is_related =
        |it: &Node| (it.role, it.window, Some(&it.name)) == (Role::Label, field.window, field.label.as_ref());
    let mut related = seen.nodes().filter(|(_, it)| is_related(it));
    related.next().filter(|_| related.next().is_none()).is_some_and(has_other_field)
        && labels_leading_to(seen, index).any(|label| is_level(field, label))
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
    let is_next_cell = f64::from(value.rect.x.abs_diff(own.rect.right())) <= MAX_CELL_GAP * seen.scale()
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
