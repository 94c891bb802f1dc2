//! The steps of a batch or a rule.

use std::sync::Arc;

use diorama_display::Held;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Catalog;
use crate::displays::OpenDisplay;
use crate::properties::{Object, Properties};

#[derive(Clone, Deserialize, JsonSchema, Serialize)]
pub(crate) struct Step {
    /// An operation's name, such as click.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Object,
}

/// Releases the keys and buttons that steps left down, if those fail or are cancelled.
#[derive(Default)]
pub(crate) struct ReleaseOnFailure(Vec<(Arc<OpenDisplay>, Held)>);

impl ReleaseOnFailure {
    /// Call it before each step, with that step's display.
    pub fn track(&mut self, display: Arc<OpenDisplay>) {
        if !self.0.iter().any(|(other, _)| Arc::ptr_eq(other, &display)) {
            self.0.push((display.clone(), display.held()));
        }
    }

    /// The steps have all succeeded, so what is down is meant to be.
    pub fn disarm(mut self) {
        self.0.clear();
    }
}

impl Drop for ReleaseOnFailure {
    fn drop(&mut self) {
        self.0.iter().for_each(|(display, earlier)| display.release_since(earlier));
    }
}

impl Catalog {
    /// Blanks unmarked values that may be secrets, in a call's arguments and its steps': `env`, which often holds
    /// tokens, and the value for a possible password field. `unresolved` is the call's operation if its target was not
    /// found.
    pub fn blank_possible_secrets(self, arguments: &mut Value, unresolved: Option<&Properties>) {
        let blank = |value: &mut Value| *value = "…".into();
        unresolved.and_then(|operation| arguments.get_mut(operation.possible_secret?)).into_iter().for_each(blank);
        match arguments {
            Value::Array(items) => items.iter_mut().for_each(|item| self.blank_possible_secrets(item, None)),
            Value::Object(entries) => {
                match entries.get_mut("env") {
                    Some(Value::Object(variables)) => variables.values_mut().for_each(blank),
                    // A step's arguments are kept as they were sent, which can be as a string of JSON.
                    other => other.into_iter().for_each(blank),
                }
                let step = entries.get("tool").and_then(Value::as_str).and_then(|tool| self.find(tool).ok());
                entries.values_mut().for_each(|inner| self.blank_possible_secrets(inner, step.map(|it| &**it)));
            }
            _ => {}
        }
    }
}
