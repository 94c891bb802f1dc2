//! Errors that say at which step a locator failed, and what to call instead.

use std::time::Duration;

use diorama_accessibility::Role;
use diorama_compositor::WindowId;
use diorama_error::{Code, Error};
use diorama_vision::Match;
use serde::Serialize;
use tokio::time::Instant;

use super::candidate::Candidate;
use super::choose::Stage;
use super::{Locator, MenuLevel, Search, Suggestion};
use crate::view::View;

const MAX_LISTED: usize = 12;
/// How long OCR of the texts around the matches may delay a call that has already failed.
const OCR_TIMEOUT: Duration = Duration::from_secs(2);
/// How long finding a locator for each listed match may take, in a window with thousands of controls.
const SUGGESTION_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    found: Match,
    window: Option<WindowId>,
    /// Null where the app exposes no control.
    role: Option<Role>,
    /// Null if it cannot be acted on now.
    locator: Option<Suggestion>,
}

impl Locator {
    pub(super) async fn ambiguous(&self, view: View<'_>, search: Search) -> Error {
        let matches = search.choice.best.clone();
        let advice = match self.menu {
            Some(MenuLevel::Bar) => " With `menu`, choose by `window`.",
            Some(_) => " Give the item's whole text in the path.",
            None => "",
        };
        let error = Code::Ambiguous.because(format!("Found {self} {} times.{advice}", matches.len()));
        self.list(view, search, &matches, error.with("stage", Stage::Narrow)).await
    }

    pub(super) async fn not_found(&self, view: View<'_>, search: Search) -> Error {
        let waited = view.timeout.millis();
        let has_tooltip =
            search.seen.scene().is_some_and(|scene| scene.has_popup() && !(scene.has_open_menu || scene.has_open_list));
        let error = match search.choice.ruled_out.clone() {
            Some((matches, reason)) => {
                let error = search.explain_gaps(Code::NotFound.because(reason).with("stage", Stage::Narrow));
                self.list(view, search, &matches, error).await
            }
            None => {
                let error = Code::NotFound.because(format!("Did not find {} within {waited} ms.", self.selector));
                search.explain(error)
            }
        };
        let advice = "A popup is showing. If it is a tooltip that covers the target, move the pointer away first.";
        view.diagnose(if has_tooltip && self.menu.is_none() { error.and(advice) } else { error }).await
    }

    /// Adds each match with its window, its role and a locator that picks it alone.
    async fn list(&self, view: View<'_>, mut search: Search, matches: &[Candidate], error: Error) -> Error {
        let seen = &mut search.seen;
        if matches.iter().any(|it| it.node.is_none()) {
            // The search may have skipped the longer texts, by which the matches can be told apart.
            let (query, deadline) = (Some(self.page_query()), Instant::now() + OCR_TIMEOUT);
            let page = view.screen.ocr(&seen.capture, query, self.lang.as_deref(), deadline).await;
            seen.page = page.ok().filter(|page| page.complete).or(seen.page.take());
        }
        let deadline = Instant::now() + SUGGESTION_TIMEOUT;
        let listed = matches.iter().take(MAX_LISTED).map(|it| Listed {
            found: it.found.clone(),
            window: it.window,
            role: it.control(seen).map(|control| control.role),
            locator: (Instant::now() < deadline).then(|| self.suggest(view, seen, it)).flatten(),
        });
        let listed: Vec<_> = listed.collect();
        let lines: Vec<_> = listed.iter().map(Listed::description).collect();
        error.and(format_args!("The matches: {}.", lines.join("; "))).with("matches", listed)
    }
}

impl Listed {
    fn description(&self) -> String {
        let role = self.role.map_or("text".to_owned(), |role| role.to_string());
        let window = self.window.map(|window| format!(" in {window}")).unwrap_or_default();
        let locator = self.locator.as_ref().and_then(|locator| serde_json::to_string(locator).ok());
        let locator = locator.map(|locator| format!(", picked by {locator}")).unwrap_or_default();
        format!("{role} {:?} at {}{window}{locator}", self.found.text, self.found.point())
    }
}

impl Search {
    /// Adds to an error why nothing matched, and what came closest.
    pub fn explain(&self, mut error: Error) -> Error {
        if let Some((_, reason)) = &self.choice.ruled_out {
            return self.explain_gaps(error.and(reason).with("stage", Stage::Narrow));
        }
        if !self.nearest.is_empty() {
            let nearest: Vec<_> = self.nearest.iter().map(|it| format!("{:?} at {}", it.text, it.point())).collect();
            error = error.and(format_args!("The nearest: {}.", nearest.join(", "))).with("nearest", &self.nearest);
        }
        self.explain_gaps(error.with("stage", Stage::Find))
    }

    /// Adds what could not be searched.
    pub fn explain_gaps(&self, mut error: Error) -> Error {
        if !self.complete {
            error = error.and("Time ran out before all of the screen was searched; name a `window`, or wait longer.");
        }
        let notes = self.choice.notes.iter().chain(&self.seen.snapshot.notes).chain(self.missing_language());
        notes.fold(error, Error::and)
    }

    pub(super) fn missing_language(&self) -> Option<&String> {
        self.seen.page.as_ref()?.missing_language.as_ref()
    }
}
