//! The calls of a trace.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use diorama_compositor::Window;
use diorama_display::Target;
use diorama_error::Error;
use diorama_geometry::Point;
use diorama_process::AppId;
use serde_json::Value;

use super::screencast::FrameHandle;
use crate::caller::Caller;
use crate::properties::{Object, Properties, Replay, WorksOn};

const MAX_CALLS: usize = 5000;
const MAX_BYTES: usize = 16 << 20;

/// Where on the screen an action takes place.
#[derive(Clone, Default)]
pub(crate) struct Mark {
    pub point: Option<Point>,
    pub window: Option<Window>,
    /// Arguments that hold only in this run, such as refs, each with what a scenario says in their place.
    pub replacements: Vec<(&'static [&'static str], Object)>,
    /// The control has yet to be scrolled to, and the action may end at another.
    pub is_provisional: bool,
}

impl Mark {
    pub fn replace(&mut self, names: &'static [&'static str], with: serde_json::Value) {
        self.replacements.push((names, with.as_object().cloned().unwrap_or_default()));
    }
}

impl From<&Target> for Mark {
    fn from(target: &Target) -> Self {
        let is_in_view = target.element.as_ref().is_none_or(|element| !element.is_scrolled_away());
        Self { point: target.point.filter(|_| is_in_view), window: target.window.clone(), ..Self::default() }
    }
}

pub(crate) struct Entry {
    /// From 1, in the order in which the calls ended.
    pub number: u64,
    pub operation: &'static Properties,
    /// Not redacted: a value can be marked as secret after its first use, so redaction happens on output.
    pub arguments: Object,
    /// Where its relative paths count from.
    pub cwd: PathBuf,
    pub rule: Option<usize>,
    /// Since the display opened.
    pub at: Duration,
    pub took: Duration,
    /// `None` if its target was never found.
    pub description: Option<String>,
    pub mark: Mark,
    /// The windows, and the apps that had ended, when it acted.
    pub windows: Vec<Window>,
    pub ended_apps: Vec<AppId>,
    /// Whether its input went beyond moving the pointer and bringing its target into view.
    pub has_acted: bool,
    pub before: Option<FrameHandle>,
    pub after: Option<FrameHandle>,
    pub outcome: CallOutcome,
    pub origin: OnceLock<Origin>,
}

pub(crate) enum CallOutcome {
    /// With the reply's events and notes.
    Done(Object),
    DryRun,
    Failed(Error),
    Cancelled,
}

/// The step of a scenario that made a call.
#[derive(Clone)]
pub(crate) struct Origin {
    /// Its number in the scenario.
    pub step: usize,
    pub place: String,
    /// `if` or `until`, for a condition.
    pub keyword: Option<&'static str>,
    /// The step failed and is optional, or the condition is false.
    pub is_skipped: bool,
}

impl Entry {
    /// For a call that has just begun. It counts as cancelled until it is given another outcome.
    pub fn new(operation: &'static Properties, arguments: Object, caller: &Caller) -> Self {
        let (cwd, rule, outcome) = (caller.cwd.clone(), caller.rule, CallOutcome::Cancelled);
        let (at, took, description, mark, windows, ended_apps, before, after, origin) = Default::default();
        Self {
            number: 0,
            operation,
            arguments,
            cwd,
            rule,
            at,
            took,
            description,
            mark,
            windows,
            ended_apps,
            has_acted: false,
            before,
            after,
            outcome,
            origin,
        }
    }

    pub fn opens_display(&self) -> bool {
        self.operation.works_on == WorksOn::NewDisplay
    }

    pub fn only_reads(&self) -> bool {
        (self.operation.replay)(&self.arguments) == Replay::Read
    }

    /// Whether a person had control when it succeeded.
    pub fn ended_during_takeover(&self) -> bool {
        matches!(&self.outcome, CallOutcome::Done(reply) if reply.get("person").is_some_and(|it| it == "in_control"))
    }

    /// A launch that gave up waiting has still started its app.
    pub fn is_replayed(&self) -> bool {
        let took_effect = match &self.outcome {
            CallOutcome::Done(_) => true,
            CallOutcome::Failed(error) => self.operation.starts_app && error.details.contains_key("app"),
            CallOutcome::DryRun | CallOutcome::Cancelled => false,
        };
        took_effect && self.rule.is_none() && !self.only_reads()
    }

    /// An export also keeps some calls that failed after they had acted.
    fn may_be_needed(&self) -> bool {
        self.is_replayed() || self.has_acted && self.rule.is_none()
    }

    /// Whether the control that it acts on is known. Otherwise its value may be meant for a password field.
    pub fn has_found_control(&self) -> bool {
        self.description.is_some() && (!self.mark.is_provisional || matches!(self.outcome, CallOutcome::Done(_)))
    }

    fn byte_size(&self) -> usize {
        let outcome = match &self.outcome {
            CallOutcome::Done(events) => map_size(events),
            CallOutcome::Failed(error) => error.message.len() + map_size(&error.details),
            CallOutcome::DryRun | CallOutcome::Cancelled => 0,
        };
        let windows = self.windows.iter().map(|window| size_of::<Window>() + window.title.len() + window.app_id.len());
        map_size(&self.arguments) + self.description.as_ref().map_or(0, String::len) + windows.sum::<usize>() + outcome
    }
}

fn map_size(object: &Object) -> usize {
    object.iter().map(|(name, value)| name.len() + value_size(value)).sum()
}

fn value_size(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(value_size).sum(),
            Value::Object(object) => map_size(object),
            _ => 0,
        }
}

/// In the order in which the calls ended, which is the order that a replay needs.
#[derive(Clone, Default)]
pub(super) struct Log {
    pub entries: VecDeque<Arc<Entry>>,
    pub dropped: usize,
    pub is_truncated: bool,
    bytes: usize,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        self.bytes += entry.byte_size();
        // A rule's step can end before the call that opened the display does.
        self.entries.insert(if entry.opens_display() { 0 } else { self.entries.len() }, Arc::new(entry));
        while self.entries.len() > MAX_CALLS || self.bytes > MAX_BYTES {
            // The oldest that no replay needs goes first, unless that would leave a report without the latest failure.
            let earlier = self.entries.iter().take(self.entries.len() - 1);
            let spare = earlier.take_while(|_| !self.is_truncated).position(|entry| !entry.may_be_needed());
            let Some(gone) = self.entries.remove(spare.unwrap_or(0)) else { break };
            self.bytes -= gone.byte_size();
            self.dropped += 1;
            self.is_truncated |= gone.may_be_needed();
        }
    }
}
