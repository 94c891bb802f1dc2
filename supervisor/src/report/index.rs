//! The page that leads to the reports of a suite, and their links back to it.

use std::time::Duration;

use maud::{Markup, PreEscaped, html};

use super::document::{document, seconds, status_badge, web_files};
use super::terminal;

/// These surround a report's link to its index. No text of an app can imitate them, since all of it is escaped.
const LINK_START: &str = "<!--index-->";
const LINK_END: &str = "<!--/index-->";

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
        header.bar { h1 { (summary) } }
        main.panel {
            @if tests.is_empty() { p.empty { "No test ran." } }
            ul.tests {
                @for test in &tests {
                    li {
                        (status_badge(test.status))
                        a.name href=[test.report.map(url)] { (test.name) }
                        span.quiet.duration { (seconds(test.duration)) }
                        code.quiet { (test.details) }
                        @if let Some(message) = &test.message { p.message { (terminal::plain_message(message)) } }
                        @if !test.attachments.is_empty() {
                            p.row.quiet {
                                @for path in &test.attachments {
                                    a href=(url(path)) { (path.rsplit('/').next().unwrap_or(path)) } " "
                                }
                            }
                        }
                    }
                }
            }
        }
    };
    document(summary, web_files!["shared/theme.css", "report/index.css"], &[], &body)
}

/// The place in a report for [`link_to_index`].
pub(super) fn link_slot() -> Markup {
    PreEscaped([LINK_START, LINK_END].concat())
}

/// Gives a report a link to the index at the relative path `index`, in place of any that it has. A file that is no
/// report is returned as it is.
pub fn link_to_index(file: Vec<u8>, index: &str) -> Vec<u8> {
    let linked = str::from_utf8(&file).ok().and_then(|page| {
        let (before, rest) = page.split_once(LINK_START)?;
        let link = html! { a #index href=(url(index)) { "← All tests" } }.into_string();
        Some([before, LINK_START, &link, LINK_END, rest.split_once(LINK_END)?.1].concat())
    });
    linked.map_or(file, String::into_bytes)
}

/// A relative path as a link, in which `#`, `?` and `:` would have other meanings.
fn url(path: &str) -> String {
    let encode = |c: char| match c.is_ascii() && !c.is_ascii_alphanumeric() && !"/-_.".contains(c) {
        true => format!("%{:02X}", u32::from(c)),
        false => c.into(),
    };
    path.chars().map(encode).collect()
}
