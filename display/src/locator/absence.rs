//! Whether finding no match shows that there is none.

use std::time::Duration;

use diorama_compositor::{Scene, Window};
use diorama_error::{Code, Result};
use diorama_vision::{Match, Query};

use super::candidate::Candidate;
use super::words::{Words, is_short};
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
        self.search_for_none(view, Purpose::Absence).await
    }

    /// The same, with every match if there are any.
    pub async fn count_absence(&self, view: View<'_>) -> Result<Absence> {
        self.search_for_none(view, Purpose::Count).await
    }

    /// What a reply admits when it says that this is absent.
    pub fn absence_warning(&self) -> Option<&'static str> {
        let Selector::Text(texts) = &self.selector else { return None };
        texts.iter().any(|text| is_short(text)).then_some(
            "OCR can miss a text of one or two characters, so it may still be drawn where the app lists no control.",
        )
    }

    async fn search_for_none(&self, view: View<'_>, purpose: Purpose) -> Result<Absence> {
        let mut search = self.search_drawn(view, purpose).await?;
        let mut doubt = None;
        if search.matches().is_empty() {
            doubt = self.await_readable(view).await?;
            let (searched, now) = (&search.seen.capture, view.pixels().await?);
            let is_current = match self.window {
                Some(_) => searched.is_same_in(&now, searched.area) && !searched.area.is_empty(),
                None => change_beyond_caret(&searched.image, &now).is_none(),
            };
            if doubt.is_none() && !is_current {
                search = self.search_drawn(view, purpose).await?;
            }
        }
        if search.matches().is_empty() && doubt.is_none() {
            doubt = self.read_again(view, &mut search, purpose).await?;
        }
        self.judge_absence(view, search, doubt)
    }

    /// The name of an icon is no text.
    async fn search_drawn(&self, view: View<'_>, purpose: Purpose) -> Result<Search> {
        let mut search = self.search(view, purpose).await?;
        search.choice.best.retain(|it| it.is_drawn() || !matches!(self.selector, Selector::Text(_)));
        Ok(search)
    }

    /// Has OCR try harder, which may give the search a match. Returns the doubt that remains.
    async fn read_again(&self, view: View<'_>, search: &mut Search, purpose: Purpose) -> Result<Option<String>> {
        let (Selector::Text(texts), Some(_)) = (&self.selector, &search.seen.page) else { return Ok(None) };
        let words: Vec<Words> = texts.iter().map(|text| Words::new(text, self.narrowing.exact)).collect();
        let query = Query::any_of(words.iter().filter_map(|it| it.query.clone()));
        let by = view.timeout.search_deadline();
        let mut page = view.screen.ocr_again(&search.seen.capture, query, self.lang.as_deref(), by).await?;
        let unclear = std::mem::take(&mut page.unclear);
        search.complete &= page.complete;
        search.seen.page.iter_mut().for_each(|first| first.add_alternative(page.clone()));
        search.choice = self.choose(view, &search.seen, purpose);
        search.choice.best.retain(Candidate::is_drawn);

        let seen = &search.seen;
        // An app knows its own labels better than OCR does.
        let is_named_otherwise = |found: &Match| {
            let there = seen.nodes().filter(|(_, it)| it.role.is_drawn_with_name() && seen.shows_at(it, found.point()));
            let names: Vec<&str> = there.map(|(_, it)| it.name.as_str()).filter(|name| !name.is_empty()).collect();
            !names.is_empty() && names.iter().all(|name| words.iter().all(|it| it.fit(name).is_none()))
        };
        let unclear = unclear.into_iter().filter(|found| !is_named_otherwise(found));
        let unclear =
            self.narrow(view, seen, unclear.map(|it| Candidate::of_pixels(seen, it)).collect(), Purpose::Absence);
        let describe = |it: &Candidate| format!("it may be at {}, where OCR reads {}", it.found.point(), it.found.text);
        match unclear.best.first() {
            None if search.matches().is_empty() => self.doubt_from_controls(view, seen, &words).await,
            first => Ok(first.map(describe)),
        }
    }

    /// As [`Self::search_absence`], for something that the same call has seen. That shows that the app has painted.
    pub(super) async fn search_disappearance(&self, view: View<'_>) -> Result<Absence> {
        let (mut search, mut doubt) = (self.search(view, Purpose::Absence).await?, None);
        if search.matches().is_empty() {
            doubt = self.read_again(view, &mut search, Purpose::Absence).await?;
        }
        self.judge_absence(view, search, doubt)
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
        let has_edges = |name: &String| {
            container::find(name, Some(view), &search.seen).is_ok_and(|all| all.iter().all(|it| !it.is_section))
        };
        search.complete && could_list_controls && within.is_none_or(has_edges)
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
