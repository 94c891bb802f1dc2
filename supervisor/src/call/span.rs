//! Recording one call in its display's trace.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use diorama_error::Result;
use tokio::time::Instant;

use super::{Call, Plan};
use crate::displays::OpenDisplay;
use crate::properties::Object;
use crate::trace::{CallOutcome, Entry};

/// The fields of a reply that a trace keeps.
const KEPT_FIELDS: [&str; 8] = ["person", "opened", "closed", "exited", "notifications", "urls", "note", "warning"];

/// If it is dropped before its end, it records the call as cancelled.
pub(super) struct Span<'a> {
    call: &'a Call,
    began: Instant,
    /// `None` for a batch, whose steps are recorded one by one.
    entry: Option<Entry>,
    display: Option<Arc<OpenDisplay>>,
}

impl<'a> Span<'a> {
    pub fn begin(call: &'a Call, arguments: Object) -> Result<Self> {
        call.supervisor.secrets().learn(&arguments)?;
        let entry = call.definition.group.map(|_| Entry::new(call.definition, arguments, &call.caller));
        Ok(Self { call, began: Instant::now(), entry, display: call.display().ok().cloned() })
    }

    /// Records what is about to be done, and takes the secrets out of the plan's description.
    pub fn planned(&mut self, plan: &mut Plan<'_, Object>) {
        plan.description = self.call.supervisor.secrets().hide(&plan.description);
        let Some(entry) = &mut self.entry else { return };
        (entry.description, entry.mark) = (Some(plan.description.clone()), plan.mark.clone());
        self.display.iter().for_each(|display| display.trace.before_action(entry));
    }

    /// Records and returns the outcome, with secrets redacted from an error.
    pub fn end(mut self, outcome: Result<Object>) -> Result<Object> {
        let outcome = outcome.map_err(|error| self.call.supervisor.secrets().hide_in_error(error));
        let Some(entry) = &mut self.entry else { return outcome };
        entry.outcome = match &outcome {
            Ok(_) if self.call.stops_after_planning() => CallOutcome::DryRun,
            Ok(reply) => {
                if let Some(id) = reply.get("id").and_then(|id| id.as_str()).filter(|_| entry.opens_display()) {
                    self.display = self.call.supervisor.displays().find(Some(id)).ok();
                }
                let kept = |&name: &&str| Some((name.to_owned(), reply.get(name)?.clone()));
                CallOutcome::Done(KEPT_FIELDS.iter().filter_map(kept).collect())
            }
            Err(error) => CallOutcome::Failed(error.clone()),
        };
        outcome
    }
}

impl Drop for Span<'_> {
    fn drop(&mut self) {
        if let Some((mut entry, display)) = self.entry.take().zip(self.display.as_ref()) {
            entry.has_acted = self.call.has_acted.load(Ordering::Relaxed);
            display.trace.add(entry, self.began);
        }
    }
}
