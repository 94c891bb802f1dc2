//! The events that a reply reports: the display's own, and what rules and people have done.

use diorama_compositor::WindowId;
use diorama_display::{Changes, DesktopEvents, View};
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
    #[serde(flatten)]
    desktop: DesktopEvents,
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
    /// The rule whose steps are running.
    pub running: Option<usize>,
    /// The first failures, as sentences.
    failures: Vec<String>,
}

impl RuleState {
    /// Each failure of a rule, and the rule that has yet to finish.
    pub fn problems(&self) -> Vec<String> {
        let unfinished = self.running.map(|rule| format!("Rule {rule} had fired, and had not finished its steps."));
        self.failures.iter().cloned().chain(unfinished).collect()
    }

    pub fn report(&mut self, firing: Firing) {
        if let Some(error) = firing.error.as_ref().filter(|_| self.failures.len() < MAX_UNREPORTED) {
            self.failures.push(format!("Rule {} failed: {error}", firing.rule));
        }
        if self.unreported.len() == MAX_UNREPORTED {
            self.unreported.remove(0);
        }
        self.unreported.push(firing);
    }
}

impl OpenDisplay {
    /// For the reply of an operation that has succeeded. `None` if the display no longer answers.
    pub async fn take_events(&self, operation: &Properties, view: View<'_>) -> Option<Events> {
        // After input the compositor is up to date. After anything else, it may have yet to notice an app's end.
        if operation.group != Some(Group::Input) {
            self.scene().await.ok()?;
        }
        let mut changes = self.take_changes();
        let warnings: Vec<_> =
            changes.warning.take().into_iter().chain(self.trace.view().take_crash_warnings()).collect();
        changes.warning = (!warnings.is_empty()).then(|| warnings.join(" "));
        if matches!(operation.group, Some(Group::Input | Group::Window)) {
            changes.exited.iter().for_each(|app| self.expect_exit(app.id));
        }
        let rules = std::mem::take(&mut self.rules.lock().unreported);
        Some(Events { changes, desktop: view.take_desktop_events(), rules, person: self.control.take_event() })
    }

    /// Adds new crashes and what rules and people have done, which may be why the call failed.
    pub async fn add_events_to_error(&self, view: View<'_>, error: Error) -> Error {
        let mut error = view.add_new_crashes(error).await;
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
