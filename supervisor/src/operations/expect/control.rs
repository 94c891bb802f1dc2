//! Expecting a control, in a state or with a value.

use std::fmt;

use diorama_accessibility::{Node, Role, State};
use diorama_display::{Locator, Purpose};
use diorama_error::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::unmet;
use crate::call::Call;
use crate::operations::input::quoted;

#[derive(Clone, Deserialize, JsonSchema)]
pub(super) struct ExpectedDetails {
    state: Option<ExpectedState>,
    /// The control's whole value.
    value: Option<String>,
}

/// A state, or its absence.
#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ExpectedState {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Mixed,
    Focused,
    Unfocused,
    Selected,
    Unselected,
    Expanded,
    Collapsed,
    Editable,
    ReadOnly,
}

impl ExpectedState {
    /// The state that this is about, and the words for having and for lacking it.
    fn pair(self) -> (State, Self, Self) {
        match self {
            Self::Disabled | Self::Enabled => (State::Disabled, Self::Disabled, Self::Enabled),
            Self::Checked | Self::Unchecked | Self::Mixed => (State::Checked, Self::Checked, Self::Unchecked),
            Self::Focused | Self::Unfocused => (State::Focused, Self::Focused, Self::Unfocused),
            Self::Selected | Self::Unselected => (State::Selected, Self::Selected, Self::Unselected),
            Self::Expanded | Self::Collapsed => (State::Expanded, Self::Expanded, Self::Collapsed),
            Self::Editable | Self::ReadOnly => (State::Editable, Self::Editable, Self::ReadOnly),
        }
    }

    /// How the control is, if it is not in this state.
    fn difference(self, node: &Node) -> Option<String> {
        let (state, with, without) = self.pair();
        let actual = match node.has(state) {
            _ if state == State::Checked && node.is(State::Mixed) => Self::Mixed,
            Some(true) => with,
            Some(false) => without,
            None => return Some(format!("the app does not tell whether it is {with}")),
        };
        (actual != self).then(|| format!("it is {actual}"))
    }
}

impl ExpectedDetails {
    pub fn is_given(&self) -> bool {
        self.state.is_some() || self.value.is_some()
    }

    /// `None` if one of the locator's matches is as expected.
    pub async fn mismatch(&self, call: &Call, locator: &Locator, expected: &Condition) -> Result<Option<Error>> {
        let search = locator.search(call.view()?, Purpose::Presence).await?;
        let differences = search.matches().iter().map(|it| match it.control(&search.seen) {
            Some(control) => self.difference(control),
            None => self.difference_of_pixels(&search.seen.text_in(it.found.rect)),
        });
        Ok(differences.collect::<Option<Vec<_>>>().map(|differences| {
            search.explain(unmet(expected, differences.first().map_or("there is none", String::as_str)))
        }))
    }

    /// For a box of an app that exposes no controls.
    fn difference_of_pixels(&self, read: &str) -> Option<String> {
        match self.state {
            Some(_) => Some("the app does not tell its state".to_owned()),
            None => self.value.as_ref().filter(|wanted| *wanted != read).map(|_| format!("it reads {}", quoted(read))),
        }
    }

    fn difference(&self, node: &Node) -> Option<String> {
        if let Some(difference) = self.state.and_then(|state| state.difference(node)) {
            return Some(difference);
        }
        match (self.value.as_ref()?, &node.value) {
            (_, None) if node.role == Role::Password => Some("a password is never read out".to_owned()),
            (_, None) => Some("it has no value".to_owned()),
            (wanted, Some(actual)) => (wanted != actual).then(|| format!("it holds {}", quoted(actual))),
        }
    }
}

impl fmt::Display for ExpectedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for ExpectedDetails {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.state, self.value.as_deref().map(quoted)) {
            (Some(state), Some(value)) => write!(f, " to be {state} and to hold {value}"),
            (Some(state), None) => write!(f, " to be {state}"),
            (None, Some(value)) => write!(f, " to hold {value}"),
            (None, None) => Ok(()),
        }
    }
}
