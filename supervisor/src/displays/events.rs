//! The events that a reply reports: the display's own, and what rules and people have done.

use diorama_compositor::WindowId;
use diorama_display::Changes;
use diorama_error::Error;
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::task::AbortOnDropHandle;

use super::OpenDisplay;
use crate::control::Person;
use crate::properties::{Group, Properties};

/// How many rule firings are kept for the next reply. Older ones are still in the trace.
const MAX_UNREPORTED: usize = 50;

/// What happened since the last reply. Any reply about a display can have these fields.
#[derive(JsonSchema, Serialize)]
pub(crate) struct Events {
    #[serde(flatten)]
    changes: Changes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Firing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    person: Option<Person>,
}

/// A rule has fired, or has failed.
#[derive(JsonSchema, Serialize)]
pub(crate) struct Firing {
    /// From 1.
    pub rule: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<WindowId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Default)]
pub(crate) struct RuleState {
    /// The task that runs the display's rules.
    pub watcher: Option<AbortOnDropHandle<Option<()>>>,
    unreported: Vec<Firing>,
    /// Counts callers' actions. A rule that keeps firing while this is unchanged is triggering itself.
    pub actions: u64,
}

impl RuleState {
    pub fn report(&mut self, firing: Firing) {
        if self.unreported.len() == MAX_UNREPORTED {
            self.unreported.remove(0);
        }
        self.unreported.push(firing);
    }
}

impl OpenDisplay {
    /// For the reply of an operation that has succeeded. `None` if the display no longer answers.
    pub async fn take_events(&self, operation: &Properties) -> Option<Events> {
        // After input the compositor is up to date. After anything else, it may have yet to notice an app's end.
        if operation.group != Some(Group::Input) {
            self.scene().await.ok()?;
        }
        let changes = self.take_changes();
        if matches!(operation.group, Some(Group::Input | Group::Window)) {
            changes.exited.iter().for_each(|app| self.expect_exit(app.id));
        }
        let rules = std::mem::take(&mut self.rules.lock().unreported);
        Some(Events { changes, rules, person: self.control.take_event() })
    }

    /// Adds what rules and people have done, which may be why the call failed.
    pub fn add_events_to_error(&self, mut error: Error) -> Error {
        let rules = std::mem::take(&mut self.rules.lock().unreported);
        if !rules.is_empty() {
            error = error.and("Rules have fired since the last reply.").with("rules", rules);
        }
        match self.control.take_event() {
            Some(person @ Person::Acted) => {
                error.and("A person has had control since the last reply.").with("person", person)
            }
            Some(person) => error.with("person", person),
            None => error,
        }
    }
}
