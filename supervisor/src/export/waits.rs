//! The waits that a replay needs in place of the looks that it leaves out.
//!
//! Whoever was recorded looked at the screen, and acted once it was ready. A replay has to be told what ready was.

use std::sync::Arc;

use diorama_compositor::Window;
use serde_json::{Value, json};

use super::{labels, windows};
use crate::call::Call;
use crate::definition::{Effect, Group};
use crate::processes::AppId;
use crate::scenario::DraftStep;
use crate::trace::film::Shot;
use crate::trace::recording::Traced;
use crate::{Result, operations};

#[derive(Default)]
pub(super) struct Pacer {
    /// The window that got the last input.
    receiver: Option<Window>,
    /// The screen after the last step.
    screen: Option<Arc<Shot>>,
    /// The apps whose end a replay has seen by now.
    ended_apps: Vec<AppId>,
    /// The last step was a wait of the caller's own.
    has_waited: bool,
}

impl Pacer {
    pub async fn waits_before(&mut self, call: &Call, traced: &Traced, step: &DraftStep) -> Result<Vec<DraftStep>> {
        let entry = &traced.entry;
        let mut waits = Vec::new();
        if entry.definition.group == Some(Group::Input) {
            let label = step.arguments.get("text").and_then(Value::as_str).filter(|_| entry.definition.name != "type");
            let finds_target = label.is_some()
                || ["image", "role", "name", "window"].iter().any(|it| step.arguments.contains_key(*it));
            if !finds_target {
                waits.extend(self.change_of_window(call, traced));
            }
            if let (Some(earlier), Some(later), false) = (&self.screen, &traced.before, self.has_waited) {
                // It is a guess that these words mattered, so their absence fails nothing.
                let words = labels::new_words(call, earlier, later, label).await;
                waits.extend(words.map(|text| ("wait", json!({"text": text, "optional": true}))));
            }
            self.receiver = entry.mark.window.clone();
        }
        if entry.definition.name == "launch" {
            let unseen = entry.ended_apps.iter().filter(|app| !self.ended_apps.contains(app));
            waits.extend(unseen.map(|app| ("wait", json!({"exit": app}))));
            self.ended_apps.clone_from(&entry.ended_apps);
        }
        self.ended_apps
            .extend(step.arguments.get("exit").and_then(Value::as_str).and_then(|id| id.parse::<AppId>().ok()));
        self.has_waited = entry.definition.effect == Effect::Reads
            && entry.definition.name != "wait_for_window"
            && !step.arguments.contains_key("ms");
        self.screen.clone_from(&traced.after);

        let draft = |(name, arguments): (&str, Value)| {
            Ok(DraftStep {
                definition: operations::find(name)?,
                arguments: arguments.as_object().cloned().unwrap_or_default(),
            })
        };
        waits.into_iter().map(draft).collect()
    }

    /// Input that names no target goes to whatever is there, so the right window has to be.
    fn change_of_window(&self, call: &Call, traced: &Traced) -> Vec<(&'static str, Value)> {
        let (open, receiver) = (&traced.entry.windows, traced.entry.mark.window.as_ref());
        let Some(receiver) = receiver.filter(|new| self.receiver.as_ref().is_none_or(|old| old.id != new.id)) else {
            return Vec::new();
        };
        let closed = self.receiver.as_ref().filter(|old| open.iter().all(|window| window.id != old.id));
        let gone = closed
            .and_then(|old| windows::sole_pattern(call, old, open))
            .map(|it| json!({"pattern": it, "gone": true}));
        let there = windows::patterns(call, receiver).first().map_or(json!({}), |pattern| json!({"pattern": pattern}));
        gone.into_iter().chain([there]).map(|arguments| ("wait_for_window", arguments)).collect()
    }
}
