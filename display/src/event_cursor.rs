//! What happened on a display since the last reply.

use std::collections::BTreeSet;

use diorama_compositor::{PointerHold, Scene, Window, WindowId};
use serde::Serialize;
use serde_json::Value;

use super::situation::{OUTPUT_LINES, ending, tail};
use super::{Display, Watching};
use crate::call::Call;
use crate::definition::{Group, Object};
use crate::policy::Policy;
use crate::processes::{App, AppId};
use crate::rules::Firing;
use crate::viewing::Person;
use crate::{Code, Error};

/// What replies have said so far.
#[derive(Default)]
pub(super) struct Told {
    windows: BTreeSet<WindowId>,
    newest: Option<WindowId>,
    focus: Option<WindowId>,
    exits: BTreeSet<AppId>,
    /// Apps whose end the caller brought about or waited for, so that it fails no later wait.
    accounted: BTreeSet<AppId>,
}

#[derive(Serialize)]
struct News {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    opened: Vec<Window>,
    #[serde(skip_serializing_if = "Option::is_none")]
    focused: Option<Window>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    closed: Vec<WindowId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exited: Vec<App>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<PointerHold>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<Firing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    person: Option<Person>,
}

impl Told {
    fn catch_up(&mut self, scene: &Scene, mut apps: Vec<App>) -> News {
        let windows = scene.windows.iter().map(|window| window.id).collect();
        let known = std::mem::replace(&mut self.windows, windows);
        self.newest = self.newest.max(self.windows.last().copied());
        let focused = scene.focused().cloned();
        let focus_before = std::mem::replace(&mut self.focus, focused.as_ref().map(|window| window.id));
        apps.retain(|app| !app.running);
        let ended = std::mem::replace(&mut self.exits, apps.iter().map(|app| app.id).collect());
        self.accounted.retain(|app| self.exits.contains(app));
        News {
            opened: scene.windows.iter().filter(|window| !known.contains(&window.id)).cloned().collect(),
            focused: focused.filter(|window| Some(window.id) != focus_before),
            closed: known.difference(&self.windows).copied().collect(),
            exited: apps.into_iter().filter(|app| !ended.contains(&app.id)).collect(),
            pointer: scene.pointer_hold,
            warning: None,
            rules: Vec::new(),
            person: None,
        }
    }
}

/// The steps of a batch have told theirs, and what came after them is for the next reply. Nobody reads the reply to a
/// rule's step.
fn carries_news(call: &Call) -> bool {
    call.definition.group.is_some() && call.caller.rule.is_none()
}

impl Display {
    /// Adds the news to the reply of an operation that has succeeded, and so never fails.
    pub async fn add_news(&self, call: &Call, reply: &mut Object) {
        let operation = call.definition;
        if !carries_news(call) {
            return;
        }
        // Input has just given the compositor a turn. After anything else, it may have yet to hear of an app's end.
        if operation.group != Some(Group::Input) && self.scene().await.is_err() {
            return;
        }
        let scene = self.compositor.last_scene();
        let (warning, rules) = (self.trouble.take(), self.rules.lock().take_news());
        let mut told = self.told.lock();
        let news =
            News { warning, rules, person: self.audience.take_news(), ..told.catch_up(&scene, self.processes.apps()) };
        if matches!(operation.group, Some(Group::Input | Group::Window)) {
            told.accounted.extend(news.exited.iter().map(|app| app.id));
        }
        if let Ok(Value::Object(news)) = serde_json::to_value(news) {
            for (name, item) in news {
                reply.entry(name).or_insert(item);
            }
        }
    }

    /// Adds what others than the caller have done, which may be why the call failed.
    pub fn add_news_to_error(&self, call: &Call, mut error: Error) -> Error {
        if !carries_news(call) {
            return error;
        }
        let rules = self.rules.lock().take_news();
        if !rules.is_empty() {
            error = error.and("Rules have fired since the last reply.").with("rules", rules);
        }
        match self.audience.take_news() {
            Some(person @ Person::Acted) => {
                error.and("A person has had control since the last reply.").with("person", person)
            }
            Some(person) => error.with("person", person),
            None => error,
        }
    }

    /// Whether a reply has named this window, or one that came after it.
    pub fn has_told_of(&self, window: WindowId) -> bool {
        self.told.lock().newest >= Some(window)
    }

    /// Notes that the caller knows of this app's end.
    pub fn account_for(&self, app: AppId) {
        self.told.lock().accounted.insert(app);
    }

    /// The error for a wait that can no longer succeed, because the app it depends on has failed.
    pub(super) fn unreported_failure(&self, watching: Watching, policy: &Policy) -> Option<Error> {
        let apps = self.processes.apps();
        let last = apps.iter().max_by_key(|app| app.id)?;
        let is_decisive = match watching {
            Watching::Window => true,
            Watching::Content => !apps.iter().any(|app| app.running),
            Watching::Anything => false,
        };
        let failed = !last.running && last.exit_code != Some(0);
        (is_decisive && failed && !self.told.lock().accounted.contains(&last.id))
            .then(|| self.ended_early(last, policy))
    }

    /// The error for an app that ended while a call waited for it to show something.
    pub fn ended_early(&self, app: &App, policy: &Policy) -> Error {
        self.account_for(app.id);
        let output = tail(&policy.output(self, app), OUTPUT_LINES);
        let said =
            if output.is_empty() { "It printed nothing.".to_owned() } else { format!("Its output ends: {output:?}") };
        let error =
            Code::LaunchFailed.because(format!("{} before what this call waited for appeared. {said}", ending(app)));
        error.with("app", app).with("exit_code", app.exit_code).with("output", output)
    }
}
