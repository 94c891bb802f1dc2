//! Waiting until a locator has one match that can be acted on.

use std::time::Duration;

use diorama_accessibility::TREE_POLL_INTERVAL;
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use tokio::time::{Instant, sleep_until};

use super::choose::{Purpose, Stage};
use super::target::Element;
use super::{Intent, Locator, Search, Selector, Target};
use crate::view::{View, WaitKind};

/// How long a match must keep its place to count as stable.
const STABLE_TIME: Duration = Duration::from_millis(60);
/// How many pixels OCR may place a label apart in two frames, though it has not moved.
const JITTER: u32 = 1;
/// How long a browser's tree may lag behind what its page shows.
const TREE_LAG: Duration = Duration::from_millis(500);

/// Why a match cannot be acted on yet.
enum Obstacle {
    Disabled(String),
    /// The pixels contradict the tree. The sentence says how.
    Contradicted(String),
    /// It may be left from before a change that will show by this time.
    Stale(Instant),
}

impl Locator {
    pub(super) async fn resolve(&self, view: View<'_>, intent: Intent) -> Result<Target> {
        let named = view.await_window_if(self.window.as_ref()).await?;
        let element = Element { found_at: Instant::now(), ..self.await_actionable(view, intent).await? };
        let window = element.window.clone();
        let raise = match self.selector {
            // A control is found behind other windows too.
            Selector::Control(_) => window.clone(),
            _ if element.is_scrolled_away() => window.clone(),
            _ => named.map(|named| window.clone().unwrap_or(named)),
        };
        Ok(Target { point: Some(element.found.point()), raise, window, element: Some(element) })
    }

    /// Waits for a match that is stable, enabled if it is to be pressed, and not still showing from before a click.
    async fn await_actionable(&self, view: View<'_>, intent: Intent) -> Result<Element> {
        let (waited, began) = (view.timeout.millis(), Instant::now());
        let mut watch = view.watch(WaitKind::Content);
        let mut earlier: Vec<Rect> = Vec::new();
        loop {
            let searched_at = Instant::now();
            let search = self.search(view, Purpose::Action).await?;
            let places: Vec<_> = search.matches().iter().map(|it| it.found.rect).collect();
            let previous = std::mem::replace(&mut earlier, places);
            let (element, obstacle) = match search.matches() {
                [] => {
                    self.check_ref(&search)?;
                    match watch.changed_or_polled(search.needs_polling).await? {
                        true => continue,
                        false => return Err(self.not_found(view, search).await),
                    }
                }
                [only] => {
                    // OCR of the control runs while the match proves stable.
                    let stable = is_stable(view, &search, &earlier, &previous, searched_at);
                    match tokio::try_join!(stable, self.element(view, &search, only, intent))? {
                        (true, element) => (element.0, element.1.map(Obstacle::Contradicted)),
                        (false, _) => {
                            self.check_moving(view, &search, &previous, searched_at)?;
                            continue;
                        }
                    }
                }
                _ if is_stable(view, &search, &earlier, &previous, searched_at).await? => {
                    return Err(self.ambiguous(view, search).await);
                }
                _ => {
                    self.check_moving(view, &search, &previous, searched_at)?;
                    continue;
                }
            };
            let error = match obstacle.or_else(|| obstacle_of(view, &element, intent, began)) {
                None => return Ok(element),
                Some(Obstacle::Stale(until)) if watch.changed_before(until).await? => None,
                Some(Obstacle::Stale(_))
                    if element.tree_may_lag && began.elapsed() >= TREE_LAG && searched_at < began + TREE_LAG =>
                {
                    None
                }
                Some(Obstacle::Stale(_)) => return Ok(element),
                Some(_) if watch.changed_or_after(TREE_POLL_INTERVAL).await? => None,
                Some(Obstacle::Contradicted(how)) => Some(Code::NotFound.because(how)),
                Some(Obstacle::Disabled(control)) => {
                    let message = format!("The {control} was disabled for all of {waited} ms.");
                    Some(Code::NotFound.because(message).with("disabled", true))
                }
            };
            if let Some(error) = error {
                return Err(view.diagnose(error.with("stage", Stage::Confirm)).await);
            }
            earlier.clear();
        }
    }

    /// A missing ref is an error at once, since it cannot appear later.
    fn check_ref(&self, search: &Search) -> Result<()> {
        let is_gone = search.choice.ruled_out.is_none() && !search.seen.snapshot.incomplete;
        match &self.selector {
            Selector::Control(control) if control.id.is_some() && is_gone => {
                let message = format!("There is no {control} now: it has gone or changed. Call ui_tree again.");
                Err(Code::NotFound.because(message).with("stage", Stage::Find))
            }
            _ => Ok(()),
        }
    }

    fn check_moving(&self, view: View<'_>, search: &Search, previous: &[Rect], searched_at: Instant) -> Result<()> {
        if searched_at < view.timeout.deadline() || previous.is_empty() {
            return Ok(());
        }
        let message = format!("Found {}, but it kept moving for {} ms.", self.selector, view.timeout.millis());
        let matches: Vec<_> = search.matches().iter().map(|it| &it.found).collect();
        Err(Code::NotFound.because(message).with("matches", matches).with("stage", Stage::Confirm))
    }
}

fn obstacle_of(view: View<'_>, element: &Element, intent: Intent, began: Instant) -> Option<Obstacle> {
    if let Some(control) = element.control.as_ref().filter(|it| it.is_disabled() && intent != Intent::Hover) {
        return Some(Obstacle::Disabled(control.to_string()));
    }
    let effect = view.screen.state().history.lock().effect_pending(element.found.rect, &element.capture.image);
    let lag = element.tree_may_lag.then_some(began + TREE_LAG);
    effect.max(lag).map(Obstacle::Stale)
}

/// Whether two searches in a row agree on the places, or else nothing in the area changes for a moment.
async fn is_stable(view: View<'_>, search: &Search, places: &[Rect], earlier: &[Rect], since: Instant) -> Result<bool> {
    let is_same = |(a, b): (&Rect, &Rect)| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= JITTER;
    if places.len() == earlier.len() && places.iter().zip(earlier).all(is_same) {
        return Ok(true);
    }
    let capture = &search.seen.capture;
    let was_settled = view.screen.state().history.lock().is_settled(&capture.image);
    if !was_settled {
        sleep_until(since + STABLE_TIME).await;
    }
    Ok(capture.is_same_in(&*view.pixels().await?, capture.area))
}
