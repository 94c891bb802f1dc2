//! A traced call in words, for a report and for the browser view.

use serde_json::Value;

use super::{CallOutcome, Entry};

impl Entry {
    pub fn status(&self) -> &'static str {
        let is_condition = self.origin.get().is_some_and(|origin| origin.keyword.is_some());
        let is_skipped = self.origin.get().is_some_and(|origin| origin.is_skipped);
        match self.outcome {
            CallOutcome::Done(_) if is_condition => "true",
            CallOutcome::Failed(_) if is_condition && is_skipped => "false",
            CallOutcome::Done(_) => "passed",
            CallOutcome::DryRun => "dry-run",
            CallOutcome::Failed(_) if is_skipped => "skipped",
            CallOutcome::Failed(_) => "failed",
            CallOutcome::Cancelled => "cancelled",
        }
    }

    /// Puts the rule or the condition that made the call before `words`.
    pub fn with_cause(&self, words: &str) -> String {
        let keyword = self.origin.get().and_then(|origin| origin.keyword).map(|keyword| format!("{keyword}: "));
        self.rule.map(|rule| format!("rule {rule}: ")).or(keyword).unwrap_or_default() + words
    }

    /// The events and notes of its reply, in sentences that may hold secrets.
    pub fn events(&self) -> Vec<String> {
        let CallOutcome::Done(reply) = &self.outcome else { return Vec::new() };
        let each = |name: &str| reply.get(name).and_then(Value::as_array).into_iter().flatten();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let opened =
            each("opened").map(|window| format!("Opened {} “{}”.", text(&window["id"]), text(&window["title"])));
        let closed = each("closed").map(|id| format!("Closed {}.", text(id)));
        let exited = each("exited").map(|app| format!("App {} ended with {}.", text(&app["id"]), app["exit_code"]));
        let notified =
            each("notifications").map(|it| format!("Notified “{}” {}", text(&it["title"]), text(&it["body"])));
        let urls = each("urls").map(|url| format!("Asked to open {}", text(url)));
        let remarks = ["note", "warning"].into_iter().filter_map(|name| reply.get(name)).map(text);
        let person =
            reply.get("person").filter(|person| *person == "acted").map(|_| "A person had control.".to_owned());
        person
            .into_iter()
            .chain(opened)
            .chain(closed)
            .chain(exited)
            .chain(notified)
            .chain(urls)
            .chain(remarks)
            .collect()
    }
}
