//! The calls in a report.

use std::sync::Arc;

use diorama_geometry::Rect;
use maud::{Markup, html};
use serde_json::Value;

use super::page::{seconds, still};
use crate::definition::Object;
use crate::shorten;
use crate::trace::log::{Ending, Entry};
use crate::trace::recording::{Recording, Traced};
use crate::trace::secrets::{Secrets, blank_for_unknown_target, blank_possible_secrets};

const SOURCE_CHARACTERS: usize = 2000;

pub(super) fn status(entry: &Entry) -> &'static str {
    match entry.ending {
        Ending::Done(_) => "passed",
        Ending::Rehearsed => "rehearsed",
        Ending::Failed(_) if entry.origin.get().is_some_and(|origin| origin.is_excused) => "skipped",
        Ending::Failed(_) => "failed",
        Ending::Cancelled => "cancelled",
    }
}

/// The call as it was made.
pub(super) fn source(entry: &Entry, secrets: &Secrets) -> String {
    let mut arguments = Value::from(entry.arguments.clone());
    secrets.hide_in(&mut arguments);
    blank_possible_secrets(&mut arguments);
    if entry.words.is_none() {
        blank_for_unknown_target(entry.definition, &mut arguments);
    }
    shorten(&format!("{}: {arguments}", entry.definition.name), SOURCE_CHARACTERS)
}

/// What it came to, if it came to anything.
pub(super) fn words(entry: &Entry, secrets: &Secrets) -> String {
    let words = entry.words.as_ref().map_or_else(|| source(entry, secrets), |words| secrets.hide(words));
    entry.rule.map(|rule| format!("rule {rule}: ")).unwrap_or_default() + &words
}

fn news(reply: &Object) -> Vec<String> {
    let each = |name: &str| reply.get(name).and_then(Value::as_array).into_iter().flatten();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let opened = each("opened").map(|window| format!("Opened {} “{}”.", text(&window["id"]), text(&window["title"])));
    let closed = each("closed").map(|id| format!("Closed {}.", text(id)));
    let exited = each("exited").map(|app| format!("App {} ended with {}.", text(&app["id"]), app["exit_code"]));
    let remarks = ["note", "warning"].into_iter().filter_map(|name| reply.get(name)).map(text);
    let person = reply.get("person").filter(|person| *person == "acted").map(|_| "A person had control.".to_owned());
    person.into_iter().chain(opened).chain(closed).chain(exited).chain(remarks).collect()
}

pub(super) fn list(recording: &Recording, secrets: &Secrets) -> Markup {
    html! {
        @if !recording.calls.is_empty() {
            section.steps {
                h2 { "Steps" }
                @if recording.dropped > 0 { p.quiet { (recording.dropped) " earlier calls were dropped to keep the trace small." } }
                ol { @for traced in &recording.calls { (item(recording, traced, secrets)) } }
            }
        }
    }
}

fn item(recording: &Recording, Traced { entry, before, after }: &Traced, secrets: &Secrets) -> Markup {
    let is_unchanged = before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| Arc::ptr_eq(before, after));
    let layers = before.iter().chain(after).flat_map(|shot| &shot.scene.layers).map(|layer| layer.rect);
    let subject = layers.chain(entry.mark.point.map(|point| Rect::new(point.x, point.y, 1, 1))).reduce(Rect::union);
    html! {
        li data-operation=(entry.definition.name) {
            div.heading {
                span.status.(status(entry)) { (status(entry)) }
                span.words { (words(entry, secrets)) }
                span.quiet {
                    @if let Some(origin) = entry.origin.get() { (origin.place) " · " }
                    "at " (seconds(entry.at)) ", took " (seconds(entry.took))
                }
            }
            @if entry.words.is_some() { code.quiet { (source(entry, secrets)) } }
            @match &entry.ending {
                Ending::Failed(error) => p.message { (secrets.hide(&error.message)) },
                Ending::Done(reply) => p.quiet { (secrets.hide(&news(reply).join(" "))) },
                Ending::Rehearsed | Ending::Cancelled => {}
            }
            div.pictures {
                @if entry.before.is_some() {
                    (still(recording, before.as_ref(), if is_unchanged { "Before and after" } else { "Before" }, subject, entry.mark.point))
                }
                @if entry.after.is_some() && !is_unchanged { (still(recording, after.as_ref(), "After", subject, None)) }
            }
        }
    }
}
