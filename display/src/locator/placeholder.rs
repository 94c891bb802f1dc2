//! A text field whose only label is the hint that it shows while it is empty.

use diorama_accessibility::{Node, Role, State};
use diorama_vision::{Fit, Match, hinted_field};

use super::adjacent::is_field;
use super::candidate::{Candidate, Pixels};
use super::observation::{NodeIndex, Observation};
use super::words::Words;

/// In heights of its hint. What is taller is an editor, over which any message may lie.
const MAX_FIELD_HEIGHT: u32 = 3;

/// The fields of which the app says that this is their hint.
pub(super) fn named(hint: &Words, seen: &Observation) -> Vec<Candidate> {
    let candidate = |(index, node): (NodeIndex, &Node)| {
        let quality = hint.fit(node.placeholder.as_ref()?).filter(|(fit, _)| *fit == Fit::Whole)?;
        Some(Candidate::of_node(seen, index, quality).into_last_choice(seen))
    };
    seen.nodes().filter_map(candidate).collect()
}

/// The field in which this text shows as a hint. Some apps make the hint the field's text, and grey it.
pub(super) fn drawn(seen: &Observation, text: &Candidate) -> Option<Candidate> {
    let shows_it = |(index, node): &(NodeIndex, &Node)| {
        let is_empty = node.value.as_deref().is_none_or(str::is_empty);
        takes_text(node)
            && seen.shows_at(node, text.found.point())
            && text.node.map_or(is_empty, |own| own == *index && text.found.faint && !node.is_disabled())
    };
    let index = match field_beneath(seen, text) {
        Some(index) => index,
        None if (text.found.fit, text.pixels) != (Fit::Whole, Pixels::Agree) => return None,
        None if let Some((index, _)) = seen.nodes().find(shows_it) => index,
        None => return without_control(seen, text),
    };
    Some(Candidate::of_node(seen, index, (text.found.fit, text.found.spelling)).into_last_choice(seen))
}

fn takes_text(node: &Node) -> bool {
    matches!(node.role, Role::Textbox | Role::Password | Role::Combobox) && node.is(State::Editable)
}

/// The field of one line over which the app has laid a label as its hint.
fn field_beneath(seen: &Observation, text: &Candidate) -> Option<NodeIndex> {
    let hint = text.control(seen).filter(|it| it.role == Role::Label && text.found.fit <= Fit::Start)?;
    let is_beneath = |node: &Node| {
        takes_text(node)
            && (node.window, node.scrolled_out_of) == (hint.window, hint.scrolled_out_of)
            && node.rect.intersection(text.found.rect) == Some(text.found.rect)
            && node.rect.height <= MAX_FIELD_HEIGHT * hint.rect.height
            && (!seen.is_in_popup(hint.rect.center())
                || seen.pane_at(hint.rect.center()).intersection(node.rect) == Some(node.rect))
    };
    // A label on a panel or a dialog lies over fields too. It is far from them in the tree, or has a field of its own.
    let own = text.node?;
    let (index, field) = seen.nodes().take(own + 2).skip(own.saturating_sub(1)).find(|(_, node)| is_beneath(node))?;
    let is_blocked = |index| seen.snapshot.is_beside_inner_dialog(index);
    let is_rival = |(other, node): (NodeIndex, &Node)| {
        let is_under_label =
            other == own + 1 && node.rect.x != field.rect.x && node.rect.x.abs_diff(hint.rect.x) <= hint.rect.height;
        (other != index && is_field(node) && node.window == field.window)
            && (is_under_label || field.rect.contains(node.rect.center()))
            && !is_blocked(other)
    };
    (is_blocked(index) == is_blocked(own) && !seen.nodes().any(is_rival)).then_some(index)
}

/// The box around a hint, in a window that exposes no controls.
fn without_control(seen: &Observation, hint: &Candidate) -> Option<Candidate> {
    let Match { text, rect, spelling, confidence, .. } = &hint.found;
    if text.ends_with(':') || seen.nodes().any(|(_, node)| Some(node.window) == hint.window) {
        return None;
    }
    let field = hinted_field(&seen.capture.image, *rect, seen.pane_at(rect.center()))?;
    let field = Candidate::of_pixels(seen, Match { spelling: *spelling, ..Match::whole(text, field, *confidence) });
    Some(Candidate { label: Some(*rect), ..field.into_last_choice(seen) })
}
