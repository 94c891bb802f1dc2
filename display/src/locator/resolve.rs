//! Waiting until a locator has one match that can be acted on.

use std::time::Duration;

use diorama_accessibility::TREE_POLL_INTERVAL;
use diorama_error::{Code, Error, Result};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, reading_order};
use tokio::time::{Instant, sleep_until};

use super::target::Element;
use super::{Intent, Locator, Search, Selector, Target, list_matches, text_in_tree};
use crate::view::{View, WaitKind};

/// How long a match must keep its place to count as stable.
const STABLE_TIME: Duration = Duration::from_millis(60);
/// How many pixels OCR may place a label apart in two frames, though it has not moved.
const JITTER: u32 = 1;
/// Image matches whose confidence is closer than this are equally good.
const CONFIDENCE_MARGIN: f32 = 0.01;
const MAX_LISTED_MATCHES: usize = 12;

impl Locator {
    pub(super) async fn resolve(&self, view: View<'_>, intent: Intent) -> Result<Target> {
        let named = view.await_window_if(self.window.as_ref()).await?;
        let element = self.await_actionable(view, intent).await?;
        let window = element.window();
        let raise = match self.selector {
            // A control is found behind other windows too.
            Selector::Control(_) => window.clone(),
            _ => named.map(|named| window.clone().unwrap_or(named)),
        };
        Ok(Target { point: Some(element.found.point()), raise, window, element: Some(element) })
    }

    /// Waits for a match that is stable, enabled if it is to be pressed, and not still showing from before a click.
    async fn await_actionable(&self, view: View<'_>, intent: Intent) -> Result<Element> {
        let (selector, waited) = (&self.selector, view.timeout.millis());
        let mut watch = view.watch(WaitKind::Content);
        let mut earlier: Vec<Rect> = Vec::new();
        loop {
            let searched_at = Instant::now();
            let search = self.search_pixels_then_tree(view, intent).await?;
            let best = self.best(&search);
            let mut places: Vec<_> = best.iter().map(|found| found.rect).collect();
            if best.len() < self.nth.unwrap_or(1) {
                let has_time = match search.controls {
                    Some(_) => watch.changed_or_after(TREE_POLL_INTERVAL).await?,
                    None => watch.changed().await?,
                };
                if !has_time {
                    return Err(view.diagnose(self.not_found(view, &search, &best)).await);
                }
            } else if is_stable(view, &search, &places, &earlier, searched_at).await? {
                let element = self.element(view, self.choose(best)?, search, intent).await;
                let history = &view.screen.state().history;
                let pending = history.lock().effect_pending(element.found.rect, &element.capture.image);
                match (element.control.as_ref().filter(|it| it.is_disabled() && intent == Intent::Press), pending) {
                    (Some(_), _) if watch.changed_or_after(TREE_POLL_INTERVAL).await? => places.clear(),
                    (Some(control), _) => {
                        let message = format!("The {control} was disabled for all of {waited} ms.");
                        return Err(view.diagnose(Code::NotFound.because(message).with("disabled", true)).await);
                    }
                    (None, Some(until)) if watch.changed_before(until).await? => places.clear(),
                    (None, _) => return Ok(element),
                }
            } else if searched_at >= view.timeout.deadline() && !earlier.is_empty() {
                let message = format!("Found {selector}, but it kept moving for {waited} ms.");
                return Err(Code::NotFound.because(message).with("matches", best));
            }
            earlier = places;
        }
    }

    /// Searches by OCR and, if that does not find the text, among the names of the controls.
    async fn search_pixels_then_tree(&self, view: View<'_>, intent: Intent) -> Result<Search> {
        let (Some(text), window) = (self.selector.single_text(), self.window.as_ref()) else {
            return self.search(view).await;
        };
        if intent == Intent::Press {
            text_in_tree::prepare(view, window).await;
        }
        let search = self.search(view).await?;
        if !self.best(&search).is_empty() {
            return Ok(search);
        }
        Ok(match text_in_tree::controls_named(view, &search.capture, window, text).await {
            Some(controls) => search.with_controls(controls),
            None => search,
        })
    }

    async fn element(&self, view: View<'_>, found: Match, search: Search, intent: Intent) -> Element {
        let control = match (&search.controls, self.selector.single_text(), intent) {
            (Some(controls), ..) => controls.iter().find(|control| control.rect == found.rect).cloned(),
            (None, Some(text), Intent::Press) => text_in_tree::control_under(view, &search.capture, text, &found).await,
            _ => None,
        };
        Element { found, control, capture: search.capture, stable_name: search.stable_name, found_at: Instant::now() }
    }

    /// The matches that are as good as the best, in reading order.
    fn best(&self, search: &Search) -> Vec<Match> {
        // A part of the screen that was not read might hold a better match, but none beats a whole label.
        let worst = match (search.complete, self.partial) {
            (false, _) => Fit::Whole,
            (true, false) => Fit::Start,
            (true, true) => Fit::Inside,
        };
        let Some(top) = search.matches.first().filter(|top| top.fit <= worst) else { return Vec::new() };
        let is_as_good = |found: &&Match| match self.selector {
            Selector::Text { .. } => found.fit == top.fit || (self.nth.is_some() && self.partial),
            Selector::Image(_) => self.nth.is_some() || top.confidence - found.confidence < CONFIDENCE_MARGIN,
            Selector::Control(_) => true,
        };
        let mut best: Vec<_> = search.matches.iter().filter(is_as_good).cloned().collect();
        reading_order(&mut best);
        best
    }

    fn choose(&self, mut best: Vec<Match>) -> Result<Match> {
        match self.nth {
            None if best.len() > 1 => {
                let (selector, count) = (&self.selector, best.len());
                best.truncate(MAX_LISTED_MATCHES);
                let listed = list_matches(&best);
                let message = format!("Found {selector} {count} times: {listed}. Choose with `nth` or `window`.");
                Err(Code::Ambiguous.because(message).with("matches", best))
            }
            nth => Ok(best.swap_remove(nth.unwrap_or(1) - 1)),
        }
    }

    fn not_found(&self, view: View<'_>, search: &Search, best: &[Match]) -> Error {
        let selector = &self.selector;
        search.explain(Code::NotFound.because(match (best, search.matches.first()) {
            ([], None) => format!("Did not find {selector} within {} ms.", view.timeout.millis()),
            ([], Some(inside)) => {
                format!("Found {selector} only inside {:?}. To click there, pass `partial: true`.", inside.line)
            }
            (fewer, _) => format!("`nth` is beyond the {} found of {selector}: {}.", fewer.len(), list_matches(fewer)),
        }))
    }
}

/// Whether two searches in a row agree on the places, or else nothing in the area changes for a moment.
async fn is_stable(view: View<'_>, search: &Search, places: &[Rect], earlier: &[Rect], since: Instant) -> Result<bool> {
    let is_same = |(a, b): (&Rect, &Rect)| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= JITTER;
    if places.len() == earlier.len() && places.iter().zip(earlier).all(is_same) {
        return Ok(true);
    }
    let was_settled = view.screen.state().history.lock().is_settled(&search.capture.image);
    if !was_settled {
        sleep_until(since + STABLE_TIME).await;
    }
    Ok(search.capture.is_same_in(&*view.pixels().await?, search.capture.area))
}
