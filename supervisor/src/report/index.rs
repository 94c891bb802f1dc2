//! The page that leads to the reports of a suite.

use std::time::Duration;

use maud::html;

use super::page::{document, seconds};

pub struct IndexEntry<'a> {
    pub name: &'a str,
    /// `failed`, `flaky`, `skipped` or `passed`.
    pub status: &'static str,
    pub duration: Duration,
    /// Where it comes from, such as its file and its case of a matrix.
    pub details: String,
    /// The path of its report, if it has one. Paths count from the page's folder.
    pub report: Option<&'a str>,
    pub attachments: Vec<&'a str>,
    pub message: Option<String>,
}

/// Lists what did not pass first.
pub fn index_page(summary: &str, mut tests: Vec<IndexEntry>) -> String {
    tests.sort_by_key(|test| (test.status != "failed", test.status != "flaky", test.status == "passed"));
    let body = html! {
        header { h1 { (summary) } }
        section.steps {
            ol {
                @for test in &tests {
                    li {
                        div.heading {
                            span.status.(test.status) { (test.status) }
                            a.words href=[test.report.map(url)] { (test.name) }
                            span.quiet { (test.details) " · " (seconds(test.duration)) }
                        }
                        @if let Some(message) = &test.message { p.message { (message) } }
                        @for path in &test.attachments {
                            p.quiet { a href=(url(path)) { (path.rsplit('/').next().unwrap_or(path)) } }
                        }
                    }
                }
            }
        }
    };
    document(summary, &body).into_string()
}

/// A relative path as a link, in which `#`, `?` and `:` would have other meanings.
fn url(path: &str) -> String {
    let encode = |c: char| match c.is_ascii() && !c.is_ascii_alphanumeric() && !"/-_.".contains(c) {
        true => format!("%{:02X}", u32::from(c)),
        false => c.into(),
    };
    path.chars().map(encode).collect()
}
