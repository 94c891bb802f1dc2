//! The waits that replace a trace's screenshots and other reads in an exported scenario.
//!
//! The recorded client checked the screen and acted once it was ready. A replay needs that as an explicit wait.

use std::sync::Arc;

use diorama_compositor::Window;
use diorama_process::AppId;
use serde_json::{Value, json};

use super::{DraftStep, labels, windows};
use crate::call::Call;
use crate::properties::{Capability, Group, Replay};
use crate::trace::{RecordedFrame, TracedCall};

#[derive(Default)]
pub(super) struct WaitPlanner {
    /// The window that got the last input.
    receiver: Option<Window>,
    /// The screen after the last step.
    screen: Option<Arc<RecordedFrame>>,
    /// The apps whose exit the steps so far have waited for.
    ended_apps: Vec<AppId>,
    /// The last step was a recorded wait.
    has_waited: bool,
}

impl WaitPlanner {
    pub async fn waits_before(&mut self, call: &Call, traced: &TracedCall, step: &DraftStep) -> Vec<DraftStep> {
        let entry = &traced.entry;
        let mut waits = Vec::new();
        if entry.operation.group == Some(Group::Input) {
            let label = step.arguments.get("text").and_then(Value::as_str).filter(|_| !entry.operation.sends_keys);
            let finds_target = label.is_some()
                || ["image", "role", "name", "label", "control_id", "menu", "window"]
                    .iter()
                    .any(|it| step.arguments.contains_key(*it));
            if !finds_target {
                waits.extend(self.window_waits(call, traced));
            }
            if let (Some(earlier), Some(later), false) = (&self.screen, &traced.before, self.has_waited) {
                // That this text mattered is a guess, so the wait is optional.
                let words = labels::new_text(call, earlier, later, label).await;
                waits.extend(words.map(|text| (Capability::Wait, json!({"text": text, "optional": true}))));
            }
            self.receiver = entry.mark.window.clone();
        }
        if entry.operation.starts_app {
            let unseen = entry.ended_apps.iter().filter(|app| !self.ended_apps.contains(app));
            waits.extend(unseen.map(|app| (Capability::Wait, json!({"exit": app}))));
            self.ended_apps.clone_from(&entry.ended_apps);
        }
        self.ended_apps
            .extend(step.arguments.get("exit").and_then(Value::as_str).and_then(|id| id.parse::<AppId>().ok()));
        self.has_waited = (entry.operation.replay)(&step.arguments) == Replay::Wait;
        self.screen.clone_from(&traced.after);

        let draft = |(capability, arguments): (Capability, Value)| DraftStep {
            definition: call.supervisor.catalog().providing(capability),
            arguments: arguments.as_object().cloned().unwrap_or_default(),
        };
        waits.into_iter().map(draft).collect()
    }

    /// Input without a target goes to the current window, so wait for the right one first.
    fn window_waits(&self, call: &Call, traced: &TracedCall) -> Vec<(Capability, Value)> {
        let (open, receiver) = (&traced.entry.windows, traced.entry.mark.window.as_ref());
        let Some(receiver) = receiver.filter(|new| self.receiver.as_ref().is_none_or(|old| old.id != new.id)) else {
            return Vec::new();
        };
        let closed = self.receiver.as_ref().filter(|old| open.iter().all(|window| window.id != old.id));
        let gone = closed
            .and_then(|old| windows::unique_pattern(call, old, open))
            .map(|it| json!({"pattern": it, "gone": true}));
        let there = windows::patterns(call, receiver).first().map_or(json!({}), |pattern| json!({"pattern": pattern}));
        gone.into_iter().chain([there]).map(|arguments| (Capability::WaitForWindow, arguments)).collect()
    }
}
