//! The markup of the list of steps. Each item holds its details, which the script shows beside the list.

use maud::{Markup, html};
use serde_json::Value;

use super::document::{seconds, status_badge};
use super::rows::{FAILED, Row};
use super::{Report, terminal};
use crate::export;
use crate::trace::CallOutcome;

impl Report {
    pub(super) fn list(&self, rows: &[Row]) -> Markup {
        let dropped: usize = self.recordings.iter().map(|recording| recording.dropped).sum();
        html! {
            section #list.panel {
                div.heading {
                    h2 { "Steps" }
                    input #filter type="text" placeholder="Number or text" aria-label="Filter the steps" hidden;
                }
                @if dropped > 0 { p.quiet.dropped { (dropped) " earlier calls were dropped to keep the trace small." } }
                ol.steps aria-label="Steps" { @for (number, row) in (1..).zip(rows) { (self.item(number, row)) } }
                p.empty hidden[!rows.is_empty()] { "No steps." }
            }
        }
    }

    fn item(&self, number: usize, row: &Row) -> Markup {
        let entry = row.call.map(|call| &*call.entry);
        let recording = row.recording.and_then(|index| self.recordings.get(index));
        html! {
            // The id is the address that the script gives the step, so that a link to it works without the script too.
            li id={ "step=" (number) } {
                span.number { (number) } " "
                code.words { (row.words) } " "
                (status_badge(row.status))
                div.details {
                    (self.problem(row))
                    dl {
                        @if let Some(place) = row.place.filter(|_| self.outline.is_some()) {
                            dt { "Where" } dd.place { (self.text(place)) }
                        }
                        @if let Some(batch) = &row.part_of { dt { "Part of" } dd { code { (batch) } } }
                        @if let Some(recording) = recording.filter(|_| self.recordings.len() > 1) {
                            dt { "Display" } dd { (recording.display) }
                        }
                        @if let Some((entry, recording)) = entry.zip(recording) {
                            @if let Some(description) = &entry.description {
                                dt { "Action" } dd.action { (self.text(description)) }
                            }
                            dt { "Time" }
                            dd { "At " (seconds(self.offset(recording) + entry.at)) ", took " (seconds(entry.took)) }
                            @let events = match &entry.outcome {
                                CallOutcome::Cancelled => vec!["The call was cancelled before its end.".to_owned()],
                                _ => entry.events(),
                            };
                            @if !events.is_empty() {
                                dt { "Events" } dd { @for event in &events { div { (self.text(event)) } } }
                            }
                        }
                    }
                }
            }
        }
    }

    /// A row's error, with its candidates under the numbers that they have in the picture.
    pub(super) fn problem(&self, row: &Row) -> Markup {
        let Some(error) = row.error else { return html! {} };
        let candidates = row.candidates();
        html! {
            div.problem.error[row.status == FAILED] {
                h3 { (if row.status == FAILED { "Error" } else { "Allowed error" }) ": " code { (error.code.name()) } }
                p.message { (self.secrets.hide(&terminal::plain_message(&error.message))) }
                @if !candidates.is_empty() {
                    h3 { "Marked in the picture" }
                    ol.candidates {
                        @for candidate in candidates {
                            li {
                                (candidate.role.as_deref().unwrap_or("text")) " “" (self.text(&candidate.text)) "”"
                                @if let Some(locator) = candidate.locator { " " code { (self.locator(locator.into())) } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn locator(&self, mut locator: Value) -> String {
        self.secrets.hide_in(&mut locator);
        export::value(self.catalog, &locator, &Value::Null)
    }
}
