//! A traced call in words, for a report and for the browser view.

use diorama_error::shorten;
use serde_json::Value;

use super::{CallOutcome, Entry};
use crate::call::Catalog;
use crate::secrets::Secrets;

const SOURCE_CHARACTERS: usize = 2000;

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

    /// The call as it was made.
    fn source(&self, secrets: &Secrets, catalog: Catalog) -> String {
        let mut arguments = Value::from(self.arguments.clone());
        secrets.hide_in(&mut arguments);
        catalog.blank_possible_secrets(&mut arguments, self.description.is_none().then_some(self.operation));
        shorten(&format!("{}: {arguments}", self.operation.name), SOURCE_CHARACTERS)
    }

    /// What the call did or, if its target was never found, its source.
    pub fn words(&self, secrets: &Secrets, catalog: Catalog) -> String {
        let words = self.description.as_ref().map_or_else(|| self.source(secrets, catalog), |it| secrets.hide(it));
        let keyword = self.origin.get().and_then(|origin| origin.keyword).map(|keyword| format!("{keyword}: "));
        self.rule.map(|rule| format!("rule {rule}: ")).or(keyword).unwrap_or_default() + &words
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
