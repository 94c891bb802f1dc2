//! The calls in a report.

use diorama_error::shorten;
use serde_json::Value;

use super::Report;
use crate::properties::Object;
use crate::trace::{CallOutcome, Entry};

const SOURCE_CHARACTERS: usize = 2000;

pub(super) fn status(entry: &Entry) -> &'static str {
    let is_condition = entry.origin.get().is_some_and(|origin| origin.keyword.is_some());
    let is_skipped = entry.origin.get().is_some_and(|origin| origin.is_skipped);
    match entry.outcome {
        CallOutcome::Done(_) if is_condition => "true",
        CallOutcome::Failed(_) if is_condition && is_skipped => "false",
        CallOutcome::Done(_) => "passed",
        CallOutcome::DryRun => "dry-run",
        CallOutcome::Failed(_) if is_skipped => "skipped",
        CallOutcome::Failed(_) => "failed",
        CallOutcome::Cancelled => "cancelled",
    }
}

impl Report {
    /// The call as it was made.
    pub(super) fn source(&self, entry: &Entry) -> String {
        let mut arguments = Value::from(entry.arguments.clone());
        self.secrets.hide_in(&mut arguments);
        self.catalog.blank_possible_secrets(&mut arguments, entry.description.is_none().then_some(entry.operation));
        shorten(&format!("{}: {arguments}", entry.operation.name), SOURCE_CHARACTERS)
    }

    /// What the call did or, if its target was never found, its source.
    pub(super) fn description(&self, entry: &Entry) -> String {
        let description = entry.description.as_ref().map_or_else(|| self.source(entry), |it| self.secrets.hide(it));
        let keyword = entry.origin.get().and_then(|origin| origin.keyword).map(|keyword| format!("{keyword}: "));
        entry.rule.map(|rule| format!("rule {rule}: ")).or(keyword).unwrap_or_default() + &description
    }
}

pub(super) fn events(reply: &Object) -> Vec<String> {
    let each = |name: &str| reply.get(name).and_then(Value::as_array).into_iter().flatten();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let opened = each("opened").map(|window| format!("Opened {} “{}”.", text(&window["id"]), text(&window["title"])));
    let closed = each("closed").map(|id| format!("Closed {}.", text(id)));
    let exited = each("exited").map(|app| format!("App {} ended with {}.", text(&app["id"]), app["exit_code"]));
    let notified = each("notifications").map(|it| format!("Notified “{}” {}", text(&it["title"]), text(&it["body"])));
    let urls = each("urls").map(|url| format!("Asked to open {}", text(url)));
    let remarks = ["note", "warning"].into_iter().filter_map(|name| reply.get(name)).map(text);
    let person = reply.get("person").filter(|person| *person == "acted").map(|_| "A person had control.".to_owned());
    person.into_iter().chain(opened).chain(closed).chain(exited).chain(notified).chain(urls).chain(remarks).collect()
}
