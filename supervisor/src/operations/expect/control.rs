//! Expecting a control, in a state or with a value.

use std::fmt;

use diorama_accessibility::{Node, Role, State};
use diorama_display::{ControlSelector, Snapshot, WindowSelector, list_matches};
use diorama_error::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::unmet;
use crate::call::Call;
use crate::operations::input::quoted;

#[derive(Clone, Deserialize, JsonSchema)]
pub(super) struct ExpectedControl {
    /// A control of this role, as in ui_tree, is in view.
    #[schemars(with = "Option<String>")]
    role: Option<Role>,
    /// Its name.
    name: Option<String>,
    state: Option<ExpectedState>,
    /// Its whole value.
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
            Self::Checked | Self::Unchecked => (State::Checked, Self::Checked, Self::Unchecked),
            Self::Focused | Self::Unfocused => (State::Focused, Self::Focused, Self::Unfocused),
            Self::Selected | Self::Unselected => (State::Selected, Self::Selected, Self::Unselected),
            Self::Expanded | Self::Collapsed => (State::Expanded, Self::Expanded, Self::Collapsed),
            Self::Editable | Self::ReadOnly => (State::Editable, Self::Editable, Self::ReadOnly),
        }
    }

    /// The control's actual state, if it is not this one.
    fn actual_if_different(self, node: &Node) -> Option<Self> {
        let (state, with, without) = self.pair();
        Some(if node.is(state) { with } else { without }).filter(|actual| *actual != self)
    }
}

impl ExpectedControl {
    fn control(&self) -> ControlSelector {
        ControlSelector { id: None, role: self.role, name: self.name.clone() }
    }

    pub fn is_given(&self) -> bool {
        self.control().is_given()
    }

    pub fn has_details(&self) -> bool {
        self.state.is_some() || self.value.is_some()
    }

    /// `None` if one of the controls that have the name is as expected.
    pub async fn mismatch(&self, call: &Call, window: Option<&WindowSelector>) -> Result<Option<Error>> {
        let view = call.view()?;
        let scene = view.scene().await?;
        let snapshot = match window.map(|window| view.window_in(&scene, window)).transpose()? {
            Some(None) => Snapshot::default(),
            only => view.snapshot(&scene, only.flatten().as_ref()).await?,
        };
        let control = self.control();
        let named = control.among(view, &snapshot.nodes);
        let Some(mismatches) = named.iter().map(|node| self.difference(node)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let error = match (mismatches.first(), control.nearest(&snapshot.nodes).as_slice()) {
            (Some(mismatch), _) => unmet(self, mismatch),
            (None, []) => unmet(self, "there is none"),
            (None, nearest) => unmet(self, format!("there is none; the nearest: {}", list_matches(nearest))),
        };
        Ok(Some(snapshot.notes.iter().fold(error, Error::and)))
    }

    fn difference(&self, node: &Node) -> Option<String> {
        if let Some(actual) = self.state.and_then(|state| state.actual_if_different(node)) {
            return Some(format!("it is {actual}"));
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

impl fmt::Display for ExpectedControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {}", self.control())?;
        match (self.state, self.value.as_deref().map(quoted)) {
            (Some(state), Some(value)) => write!(f, " to be {state} and to hold {value}"),
            (Some(state), None) => write!(f, " to be {state}"),
            (None, Some(value)) => write!(f, " to hold {value}"),
            (None, None) => Ok(()),
        }
    }
}
