//! The page that leads to the reports of a suite.

use std::time::Duration;

use maud::html;

use super::page::{document, seconds};

pub struct IndexEntry<'a> {
    pub name: &'a str,
    /// `passed`, `failed` or `skipped`.
    pub status: &'static str,
    pub duration: Duration,
    /// The name of its report's file, if it ran.
    pub report: Option<&'a str>,
    pub message: Option<String>,
}

/// Lists what did not pass first.
pub fn index_page(summary: &str, mut scenarios: Vec<IndexEntry>) -> String {
    scenarios.sort_by_key(|scenario| (scenario.status != "failed", scenario.status == "passed"));
    let body = html! {
        header { h1 { (summary) } }
        section.steps {
            ol {
                @for scenario in &scenarios {
                    li {
                        div.heading {
                            span.status.(scenario.status) { (scenario.status) }
                            a.words href=[scenario.report] { (scenario.name) }
                            span.quiet { (seconds(scenario.duration)) }
                        }
                        @if let Some(message) = &scenario.message { p.message { (message) } }
                    }
                }
            }
        }
    };
    document(summary, &body).into_string()
}
