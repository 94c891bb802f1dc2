//! The calls in a report.

use std::sync::Arc;

use diorama_error::shorten;
use diorama_geometry::Rect;
use maud::{Markup, html};
use serde_json::Value;

use super::Report;
use super::page::{seconds, thumbnail};
use crate::properties::Object;
use crate::trace::{CallOutcome, Entry, Recording, TracedCall};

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

fn events(reply: &Object) -> Vec<String> {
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

pub(super) fn list(recording: &Recording, report: &Report) -> Markup {
    html! {
        @if !recording.calls.is_empty() {
            section.steps {
                h2 { "Steps" }
                @if recording.dropped > 0 { p.quiet { (recording.dropped) " earlier calls were dropped to keep the trace small." } }
                ol { @for traced in &recording.calls { (item(recording, traced, report)) } }
            }
        }
    }
}

fn item(recording: &Recording, TracedCall { entry, before, after }: &TracedCall, report: &Report) -> Markup {
    let is_unchanged = before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| Arc::ptr_eq(before, after));
    let layers = before.iter().chain(after).flat_map(|frame| &frame.scene.layers).map(|layer| layer.rect);
    let subject = layers.chain(entry.mark.point.map(|point| Rect::new(point.x, point.y, 1, 1))).reduce(Rect::union);
    html! {
        li data-operation=(entry.operation.name) {
            div.heading {
                span.status.(status(entry)) { (status(entry)) }
                span.words { (report.description(entry)) }
                span.quiet {
                    @if let Some(origin) = entry.origin.get() { (origin.place) " · " }
                    "at " (seconds(entry.at)) ", took " (seconds(entry.took))
                }
            }
            @if entry.description.is_some() { code.quiet { (report.source(entry)) } }
            @match &entry.outcome {
                CallOutcome::Failed(error) => p.message { (report.secrets.hide(&error.message)) },
                CallOutcome::Done(reply) => p.quiet { (report.secrets.hide(&events(reply).join(" "))) },
                CallOutcome::DryRun | CallOutcome::Cancelled => {}
            }
            div.pictures {
                @if entry.before.is_some() {
                    (thumbnail(recording, before.as_ref(), if is_unchanged { "Before and after" } else { "Before" }, subject, entry.mark.point))
                }
                @if entry.after.is_some() && !is_unchanged { (thumbnail(recording, after.as_ref(), "After", subject, None)) }
            }
        }
    }
}
