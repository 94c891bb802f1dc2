//! The assertions that are offered for what a person has pointed at.

use diorama_accessibility::{Action, Node, Role, State};
use diorama_display::Pointed;
use serde_json::{Value, json};

use crate::properties::Object;

/// The arguments of each `expect` that holds for it, the most specific first. `drawn_value` is what OCR reads in a
/// field that is no control.
pub(super) fn about(pointed: &Pointed, locator: Option<&Object>, drawn_value: Option<String>) -> Vec<Object> {
    let with = |more: Value| Some(locator?.clone().into_iter().chain(more.as_object()?.clone()).collect());
    let state = |state: Option<&str>| with(json!({"state": state?}));
    let control = pointed.control.as_ref();
    let is_drawn = control.map_or(drawn_value.is_none(), |node| matches!(node.role, Role::Label | Role::Item));
    // Where a text shows more than once, only the locator says which is meant.
    let is_narrowed =
        locator.is_some_and(|it| it.keys().any(|name| !["text", "role", "name", "control_id"].contains(&&**name)));
    let text = match pointed.text.as_ref().filter(|_| is_drawn) {
        Some(_) if is_narrowed => locator.cloned(),
        text => text.and_then(|text| json!({"text": text}).as_object().cloned()),
    };
    // The content of a spreadsheet's cell is its name.
    let is_named_by_id = locator.is_some_and(|it| it.contains_key("control_id"));
    let name =
        pointed.text.as_ref().filter(|_| is_named_by_id).and_then(|name| with(json!({"name": name, "exact": true})));
    let value =
        control.and_then(|node| node.value.clone()).or(drawn_value).and_then(|value| with(json!({"value": value})));
    let has_selection = |node: &&Node| matches!(node.role, Role::Item | Role::Tab);
    let selected =
        control.filter(has_selection).and_then(|node| either(node, State::Selected, "selected", "unselected"));
    let enabled = control
        .filter(|node| !node.role.is_passive())
        .and_then(|it| either(it, State::Disabled, "disabled", "enabled"));
    [state(control.and_then(tick_of)), value, name, text, state(selected), state(enabled)]
        .into_iter()
        .flatten()
        .collect()
}

/// `None` if the app does not tell.
fn either(node: &Node, state: State, with: &'static str, without: &'static str) -> Option<&'static str> {
    node.has(state).map(|has| if has { with } else { without })
}

fn tick_of(node: &Node) -> Option<&'static str> {
    let can_be_ticked = matches!(node.role, Role::Checkbox | Role::Radio) || node.actions.contains(&Action::Toggle);
    match node.is(State::Mixed) {
        true => Some("mixed"),
        false => {
            either(node, State::Checked, "checked", "unchecked").filter(|_| can_be_ticked || node.is(State::Checked))
        }
    }
}
