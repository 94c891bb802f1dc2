//! Whether finding no match shows that there is none.

use std::time::Duration;

use diorama_compositor::{Scene, Window};
use diorama_error::{Code, Result};

use super::{Locator, Purpose, Search, Selector, container};
use crate::caret::change_beyond_caret;
use crate::settle::{DEFAULT_SETTLE_MS, Expectation, Outcome, settle};
use crate::view::View;
use crate::window_selector::name_of;

/// A search for something that should not be there.
pub struct Absence {
    pub search: Search,
    /// If it has no match, why that proves nothing. It completes a sentence after "but".
    pub doubt: Option<String>,
}

impl Locator {
    /// Searches once the app has answered and painted, since a window is shown before all of it is drawn. An error if
    /// OCR cannot read the text at all.
    pub async fn search_absence(&self, view: View<'_>) -> Result<Absence> {
        let mut search = self.search(view, Purpose::Absence).await?;
        let mut doubt = None;
        if search.matches().is_empty() {
            doubt = self.await_readable(view).await?;
            let (searched, now) = (&search.seen.capture, view.pixels().await?);
            let is_current = match self.window {
                Some(_) => searched.is_same_in(&now, searched.area) && !searched.area.is_empty(),
                None => change_beyond_caret(&searched.image, &now).is_none(),
            };
            if doubt.is_none() && !is_current {
                search = self.search(view, Purpose::Absence).await?;
            }
        }
        self.judge_absence(view, search, doubt)
    }

    /// As [`Self::search_absence`], for something that the same call has seen. That shows that the app has painted.
    pub(super) async fn search_disappearance(&self, view: View<'_>) -> Result<Absence> {
        let search = self.search(view, Purpose::Absence).await?;
        self.judge_absence(view, search, None)
    }

    fn judge_absence(&self, view: View<'_>, search: Search, doubt: Option<String>) -> Result<Absence> {
        if !search.matches().is_empty() {
            return Ok(Absence { search, doubt: None });
        }
        if let Some(advice) = search.missing_language() {
            return Err(Code::Unavailable.because(advice));
        }
        let doubt = doubt
            .or_else(|| search.seen.scene().and_then(|scene| why_unseen(view, scene)))
            .or_else(|| (!self.was_searched_fully(view, &search)).then(|| "it may be there".to_owned()));
        Ok(Absence { search, doubt })
    }

    /// Returns why the screen cannot be trusted, if it cannot.
    async fn await_readable(&self, view: View<'_>) -> Result<Option<String>> {
        let scene = view.scene().await?;
        if scene.layers.is_empty() || view.screen.is_frozen() {
            return Ok(why_unseen(view, &scene));
        }
        let named = self.window.as_ref().map(|named| view.window_in(&scene, named)).transpose()?.flatten();
        let window = named.as_ref().or(scene.focused());
        let expectation = Expectation { window: window.map(|it| it.id), ..Expectation::default() };
        let (_, outcome) = settle(view, Duration::from_millis(DEFAULT_SETTLE_MS), expectation).await?;
        let silent = window.filter(|_| outcome == Outcome::Unanswered);
        Ok(silent.map(|window| format!("the app of {} does not answer, and may yet draw it", name_of(window))))
    }

    fn was_searched_fully(&self, view: View<'_>, search: &Search) -> bool {
        let snapshot = &search.seen.snapshot;
        let could_list_controls = match &self.selector {
            // An app with no tree in the background, such as a terminal, is not what the caller asks about.
            Selector::Control(_) => {
                let has_tree = |window: &Window| snapshot.windows.contains_key(&window.id);
                let focused = search.seen.scene().and_then(Scene::focused).filter(|_| self.window.is_none());
                // A snapshot has a note for each window that has no tree, or whose tree is incomplete.
                let is_listed =
                    snapshot.notes.is_empty() || !snapshot.windows.is_empty() && focused.is_none_or(has_tree);
                !snapshot.incomplete && is_listed
            }
            _ => true,
        };
        // A row goes with its text, but a group that is not found may only be misnamed.
        let within = self.narrowing.within.as_ref().filter(|_| search.choice.ruled_out.is_some());
        search.complete
            && could_list_controls
            && within.is_none_or(|name| container::find(name, Some(view), &search.seen).is_ok())
    }
}

/// Why what the apps have to show is not on the screen, if it is not.
fn why_unseen(view: View<'_>, scene: &Scene) -> Option<String> {
    if !scene.layers.is_empty() {
        return None;
    }
    if let Some(crashed) = view.last_app().filter(|last| view.unexpected_crashes().iter().any(|app| app.id == last.id))
    {
        return Some(format!("app {} has crashed, so there is nothing to read", crashed.id));
    }
    let Some(newest) = view.screen.newest_app_when_emptied() else {
        return Some("no window has been shown yet, so there is nothing to read".to_owned());
    };
    let starting = view.screen.apps().into_iter().find(|app| app.running && app.id > newest)?;
    Some(format!("app {} has shown no window yet, so there is nothing to read", starting.id))
}
