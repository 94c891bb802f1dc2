//! The waits that replace a trace's screenshots and other reads in an exported scenario.
//!
//! The recorded client checked the screen and acted once it was ready. A replay needs that as an explicit wait, unless
//! a step already waits for the same thing.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Window, WindowId};
use diorama_process::AppId;
use serde_json::{Value, json};

use super::new_text::{NewText, Pause};
use super::{DraftStep, Exporter, SLOWDOWN_FACTOR, windows};
use crate::properties::{Capability, Group, Object, Replay};
use crate::scenario_format::OPTIONAL;
use crate::trace::{CallOutcome, Entry, RecordedFrame, TracedCall};

/// The arguments with which a step waits for its own target.
const TARGETS: [&str; 7] = ["image", "role", "name", "label", "control_id", "menu", "window"];
/// Added to the timeout of a guessed wait, which stays short since a wrong guess uses it up.
const GUESS_MARGIN: Duration = Duration::from_secs(5);

type Wait = (Capability, Value);

#[derive(Default)]
pub(super) struct WaitPlanner {
    /// The window that got the last input, or that a step has waited for since.
    current: Option<Window>,
    /// All windows that have been the current one.
    known: BTreeSet<WindowId>,
    /// The screen after the last step, and when that step ended.
    screen: Option<(Arc<RecordedFrame>, Duration)>,
    /// The texts that the client has looked for since the last step, and those that all steps have entered.
    sought: Vec<String>,
    entered: Vec<String>,
    launches: u32,
    /// The apps whose exit the steps so far have waited for.
    ended_apps: BTreeSet<AppId>,
    /// The last step was a recorded wait.
    has_waited: bool,
}

impl WaitPlanner {
    pub fn sought(&self) -> &[String] {
        &self.sought
    }

    /// Takes note of a call that is not replayed.
    pub fn skip(&mut self, traced: &TracedCall) {
        let entry = &traced.entry;
        // What failed input has brought into view, as a scroll that ran out of time does, will not appear by itself.
        if entry.operation.group == Some(Group::Input) && entry.rule.is_none() && entry.before.is_some() {
            self.screen = traced.after.clone().map(|frame| (frame, entry.at + entry.took));
        }
        let is_search = entry.only_reads() && entry.rule.is_none() && !entry.arguments.contains_key("regex");
        if is_search && matches!(entry.outcome, CallOutcome::Done(_)) {
            self.sought.extend(text(&entry.arguments, "text").map(str::to_owned));
        }
    }

    pub async fn waits_before(
        &mut self,
        exporter: &Exporter<'_>,
        traced: &TracedCall,
        step: &DraftStep,
    ) -> Vec<DraftStep> {
        let entry = &traced.entry;
        let mut waits = Vec::new();
        if entry.operation.group == Some(Group::Input) {
            let label = text(&step.arguments, "text").filter(|_| !entry.operation.sends_keys);
            let finds_target = label.is_some() || TARGETS.iter().any(|name| step.arguments.contains_key(*name));
            let target = label.or(text(&step.arguments, "name")).or(text(&step.arguments, "label"));
            waits.extend(if finds_target { None } else { self.window_wait(exporter, entry) });
            waits.extend(if self.has_waited { None } else { self.text_wait(exporter, traced, target).await });
        }
        if entry.operation.starts_app {
            let unseen = entry.ended_apps.iter().filter(|&&app| self.ended_apps.insert(app));
            waits.extend(unseen.map(|app| (Capability::Wait, json!({"exit": app}))));
        }
        self.advance(traced, &step.arguments);

        let draft = |(capability, arguments): Wait| DraftStep {
            definition: exporter.call.supervisor.catalog().providing(capability),
            arguments: arguments.as_object().cloned().unwrap_or_default(),
        };
        waits.into_iter().map(draft).collect()
    }

    /// Takes note of what a replay can rely on after this step, or after the opening of the display.
    pub fn advance(&mut self, traced: &TracedCall, arguments: &Object) {
        let entry = &traced.entry;
        let is_input = entry.operation.group == Some(Group::Input);
        if let Some(window) = if is_input { entry.mark.window.as_ref() } else { awaited_window(traced, arguments) } {
            self.known.insert(window.id);
            self.current = Some(window.clone());
        } else if arguments.contains_key("gone") && entry.operation.provides == Some(Capability::WaitForWindow) {
            self.current.take_if(|old| text(arguments, "pattern").is_none_or(|it| windows::matches(it, old)));
        }
        if entry.operation.sends_keys {
            self.entered.extend(text(arguments, "text").map(str::to_owned));
        }
        self.launches +=
            u32::from(entry.operation.starts_app || entry.opens_display() && arguments.contains_key("app"));
        self.ended_apps.extend(self.awaited_exit(entry, arguments));
        self.has_waited = (entry.operation.replay)(arguments) == Replay::Wait;
        self.screen = traced.after.clone().map(|frame| (frame, entry.at + entry.took));
        self.sought.clear();
    }

    fn awaited_exit(&self, entry: &Entry, arguments: &Object) -> Option<AppId> {
        let named = |name| text(arguments, name).and_then(|id| id.parse().ok());
        let expects_end = arguments.contains_key("exit_code") || arguments.get("running") == Some(&Value::Bool(false));
        match entry.operation.group {
            _ if text(arguments, "wait_for") == Some("exit") => Some(AppId(self.launches)),
            _ if expects_end => named("app").or(Some(AppId(self.launches))),
            Some(Group::Process) if !entry.operation.starts_app => named("app"),
            _ => named("exit"),
        }
    }

    /// Input without a target goes to the focused window, so wait for a new one to open or for the last one to close.
    fn window_wait(&self, exporter: &Exporter<'_>, entry: &Entry) -> Option<Wait> {
        let receiver =
            entry.mark.window.as_ref().filter(|new| self.current.as_ref().is_none_or(|old| old.id != new.id))?;
        let arguments = if self.known.contains(&receiver.id) {
            let closed = self.current.as_ref().filter(|old| entry.windows.iter().all(|window| window.id != old.id))?;
            json!({"pattern": exporter.names.unique_pattern(closed, &entry.windows)?, "gone": true})
        } else {
            let others: Vec<_> = entry.windows.iter().chain(&self.current).cloned().collect();
            let unique = exporter.names.unique_pattern(receiver, &others);
            let pattern = unique.or_else(|| exporter.names.patterns(receiver).into_iter().next());
            pattern.map_or(json!({}), |pattern| json!({"pattern": pattern}))
        };
        Some((Capability::WaitForWindow, arguments))
    }

    async fn text_wait(&self, exporter: &Exporter<'_>, traced: &TracedCall, target: Option<&str>) -> Option<Wait> {
        let ((start, since), end) = self.screen.as_ref().zip(traced.before.as_ref())?;
        let window = traced.entry.mark.window.as_ref()?.id;
        let pause = Pause { start, end, window, target, sought: &self.sought, entered: &self.entered };
        let arguments = match pause.new_text(exporter.call, exporter.recording).await? {
            NewText::Sought(text) => json!({"text": text}),
            NewText::Guessed(text) => {
                let timeout = end.at.saturating_sub(*since) * SLOWDOWN_FACTOR + GUESS_MARGIN;
                json!({"text": text, OPTIONAL: true, "timeout_ms": timeout.as_secs() * 1000})
            }
        };
        Some((Capability::Wait, arguments))
    }
}

/// The window that is sure to be there, with the focus, once a step that sends no input has passed.
fn awaited_window<'a>(traced: &'a TracedCall, arguments: &Object) -> Option<&'a Window> {
    let operation = traced.entry.operation;
    let pattern = text(arguments, "pattern").or(text(arguments, "window"));
    let needs_a_window = pattern.is_some()
        || operation.provides == Some(Capability::WaitForWindow)
        || text(arguments, "wait_for") == Some("window")
        || (operation.replay)(arguments) == Replay::Wait
            && ["text", "any_text"].iter().chain(&TARGETS).any(|name| arguments.contains_key(*name));
    let scene = &traced.after.as_ref().filter(|_| needs_a_window && !arguments.contains_key("gone"))?.scene;
    let mut matching = scene.windows.iter().filter(|window| pattern.is_none_or(|it| windows::matches(it, window)));
    matching.next().filter(|only| only.focused && matching.next().is_none())
}

fn text<'a>(arguments: &'a Object, name: &str) -> Option<&'a str> {
    arguments.get(name)?.as_str()
}
