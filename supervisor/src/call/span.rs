//! One call on its way into a trace.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::time::Instant;

use super::film;
use super::log::{Ending, Entry};
use crate::Result;
use crate::call::{Call, Mark, Plan};
use crate::definition::Object;
use crate::display::Display;

/// What a trace keeps of a reply.
const NEWS: [&str; 6] = ["person", "opened", "closed", "exited", "note", "warning"];

/// Dropped before its end, it records the call as cancelled.
pub(crate) struct Note<'a> {
    call: &'a Call,
    began: Instant,
    /// `None` for an operation that only runs others, whose steps speak for it.
    entry: Option<Entry>,
    display: Option<Arc<Display>>,
}

impl<'a> Note<'a> {
    pub fn begin(call: &'a Call, arguments: Object) -> Result<Self> {
        call.supervisor.secrets().learn(&arguments)?;
        let entry = call.definition.group.map(|_| Entry {
            definition: call.definition,
            arguments,
            cwd: call.caller.cwd.clone(),
            rule: call.caller.rule,
            at: Duration::ZERO,
            took: Duration::ZERO,
            words: None,
            mark: Mark::default(),
            windows: Vec::new(),
            ended_apps: Vec::new(),
            before: None,
            after: None,
            ending: Ending::Cancelled,
            origin: OnceLock::new(),
        });
        Ok(Self { call, began: Instant::now(), entry, display: call.display().ok().cloned() })
    }

    /// Notes what is about to be done, and takes the secrets out of the plan's words.
    pub fn planned(&mut self, plan: &mut Plan<'_, Object>) {
        plan.words = self.call.supervisor.secrets().hide(&plan.words);
        let Some(entry) = &mut self.entry else { return };
        (entry.words, entry.mark) = (Some(plan.words.clone()), plan.mark.clone());
        if let Some(display) = self.display.as_ref().filter(|_| !entry.is_mere_look()) {
            entry.windows = display.compositor.last_scene().windows.clone();
            entry.ended_apps = display.processes.apps().iter().filter(|app| !app.running).map(|app| app.id).collect();
            entry.before = film::order_still(display);
        }
    }

    /// Passes the outcome on, an error without its secrets.
    pub fn end(mut self, outcome: Result<Object>) -> Result<Object> {
        let outcome = outcome.map_err(|error| self.call.supervisor.secrets().hide_in_error(error));
        let Some(entry) = &mut self.entry else { return outcome };
        entry.ending = match &outcome {
            Ok(reply) if reply.contains_key("would") => Ending::Rehearsed,
            Ok(reply) => {
                if let Some(id) = reply.get("id").and_then(|id| id.as_str()).filter(|_| entry.is_opening()) {
                    self.display = self.call.supervisor.display(Some(id)).ok();
                }
                Ending::Done(
                    NEWS.iter().filter_map(|&name| Some((name.to_owned(), reply.get(name)?.clone()))).collect(),
                )
            }
            Err(error) => Ending::Failed(error.clone()),
        };
        outcome
    }
}

impl Drop for Note<'_> {
    fn drop(&mut self) {
        let (Some(mut entry), Some(display)) = (self.entry.take(), &self.display) else { return };
        (entry.at, entry.took) = (self.began.saturating_duration_since(display.trace.started), self.began.elapsed());
        let has_outcome = !entry.is_mere_look() || !matches!(entry.ending, Ending::Done(_));
        if has_outcome && !entry.is_opening() {
            entry.after = film::order_still(display);
        }
        display.trace.log.lock().push(entry);
    }
}
