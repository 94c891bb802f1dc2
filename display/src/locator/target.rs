//! Where the pointer is to go: a point, or a label or picture that must first be found and at rest.

use std::time::Duration;

use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, Match, reading_order};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, sleep_until};

use super::wanted::list;
use super::{ControlRef, Label, Position, Seen, Target, Wanted, WindowRef, second_opinion};
use crate::call::{Call, HostPath};
use crate::controls::TREE_PACE;
use crate::definition::at_most_one;
use crate::display::{Hand, Watch, Watching};
use crate::{Code, Error, Result};

/// How long a label must keep its place to count as at rest.
const REST: Duration = Duration::from_millis(60);
/// How far two readings of a label that has not moved may differ.
const JITTER: u32 = 1;
/// Pictures whose confidence is closer than this are equally good.
const AS_ALIKE: f32 = 0.01;
const LISTED_MATCHES: usize = 12;

/// What the pointer goes to a place for.
#[derive(Clone, Copy)]
pub(crate) enum Intent<'a> {
    Hover,
    /// To press what is there, once that is enabled. The place may be given as a control.
    Press(&'a ControlRef),
}

/// A point, a label or a picture.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(crate) struct Spot {
    /// A label on screen, or its start. Waits until it is there and at rest.
    pub text: Option<String>,
    /// Which of several equal matches, from 1 in reading order.
    #[schemars(range(min = 1))]
    pub nth: Option<usize>,
    /// Also accept text in the middle of a sentence.
    #[serde(default)]
    pub partial: bool,
    /// The text's Tesseract language, if not English.
    pub lang: Option<String>,
    /// The path of a small PNG to find on screen.
    pub image: Option<HostPath>,
    /// How alike the image must be; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    pub threshold: Option<f32>,
    #[serde(flatten)]
    pub position: Position,
}

impl Spot {
    /// Answers whether a place was given at all.
    pub fn check(&self) -> Result<bool> {
        let has_point = self.position.point()?.is_some();
        Wanted::text(self.text.as_slice(), None)?;
        at_most_one(&[("`text`", self.text.is_some()), ("`image`", self.image.is_some()), ("`x` and `y`", has_point)])
    }

    /// Waits for the place to exist, holding no lock.
    pub async fn target(&self, call: &Call, intent: Intent<'_>) -> Result<Target> {
        let wanted = match (&self.text, &self.image, intent) {
            (Some(_), ..) => Wanted::text(self.text.as_slice(), self.lang.as_deref())?,
            (_, Some(image), _) => Wanted::image(call, image, self.threshold).await?,
            (.., Intent::Press(control)) if control.is_given() => Wanted::Control(control.clone()),
            _ => return self.position.target(call).await,
        };
        let window = WindowRef::awaited_if(self.position.window.as_ref(), call).await?;
        let label = self.find_at_rest(call, &wanted, intent).await?;
        let point = Point::new(label.found.x, label.found.y);
        let (named, under) = match (&wanted, label.window()) {
            // A control is found behind other windows too, so its own is raised.
            (Wanted::Control(_), under) => (under.clone(), under),
            (_, under) => (window.map(|window| under.clone().unwrap_or(window)), under),
        };
        Ok(Target { point: Some(point), named, under, label: Some(label) })
    }

    /// Takes the turn at the seat. If the label has changed while another call or the user had it, it is found anew.
    pub async fn take_hand<'a>(
        &self,
        call: &'a Call,
        mut target: Target,
        intent: Intent<'_>,
    ) -> Result<(Hand<'a>, Target)> {
        loop {
            let hand = Hand::take(call, target.named.as_ref()).await?;
            match &target.label {
                Some(label) if Instant::now() < call.deadline() && !label.still_shows(call).await? => drop(hand),
                _ => return Ok((hand, target)),
            }
            target = self.target(call, intent).await?;
        }
    }

    async fn find_at_rest(&self, call: &Call, wanted: &Wanted, intent: Intent<'_>) -> Result<Label> {
        let display = call.display()?;
        let mut watch = call.watch(Watching::Content)?;
        let mut earlier: Vec<Rect> = Vec::new();
        loop {
            let looked = Instant::now();
            if matches!((wanted, intent), (Wanted::Text { .. }, Intent::Press(_))) {
                second_opinion::prepare(call, self.position.window.as_ref()).await;
            }
            let seen = self.look(call, wanted).await?;
            let best = self.best(&seen, wanted);
            let places: Vec<_> = best.iter().map(|found| found.rect).collect();
            if best.len() < self.nth.unwrap_or(1) {
                let has_time =
                    if seen.controls.is_some() { poll(call, &mut watch).await? } else { watch.changed().await? };
                if !has_time {
                    return Err(call.explain(self.not_found(call, wanted, &seen, &best)).await);
                }
            } else if is_at_rest(call, &seen, &places, &earlier, looked).await? {
                let label = self.label(call, self.choose(wanted, best)?, seen, intent).await;
                let disabled = label.control.as_ref().filter(|control| control.is_disabled());
                let pending = display.memory.lock().effect_pending(label.found.rect, &label.sight);
                match (disabled.filter(|_| matches!(intent, Intent::Press(_))), pending) {
                    (Some(_), _) if poll(call, &mut watch).await? => earlier.clear(),
                    (Some(control), _) => {
                        let message =
                            format!("The {control} was disabled for all of {} ms.", call.timeout().as_millis());
                        return Err(call.explain(Code::NotFound.because(message).with("disabled", true)).await);
                    }
                    (None, Some(until)) if watch.changed_before(until).await? => earlier.clear(),
                    (None, _) => return Ok(label),
                }
                continue;
            } else if looked >= call.deadline() && !earlier.is_empty() {
                let message = format!("Found {wanted}, but it kept moving for {} ms.", call.timeout().as_millis());
                return Err(Code::NotFound.because(message).with("matches", best));
            }
            earlier = places;
        }
    }

    /// One look. A text that the pixels do not have is sought among the names of the controls.
    async fn look(&self, call: &Call, wanted: &Wanted) -> Result<Seen> {
        let window = self.position.window.as_ref();
        let seen = wanted.look(call, window).await?;
        let Some(text) = self.text.as_ref().filter(|_| self.best(&seen, wanted).is_empty()) else { return Ok(seen) };
        Ok(match second_opinion::undrawn(call, &seen.sight, window, text).await {
            Some(controls) => seen.with_controls(controls),
            None => seen,
        })
    }

    async fn label(&self, call: &Call, found: Match, seen: Seen, intent: Intent<'_>) -> Label {
        let control = match (&seen.controls, &self.text, intent) {
            (Some(controls), ..) => controls.iter().find(|control| control.rect == found.rect).cloned(),
            (None, Some(text), Intent::Press(_)) => {
                second_opinion::control_under(call, &seen.sight, text, &found).await
            }
            _ => None,
        };
        Label::new(found, seen, control)
    }

    /// The matches that are as good as the best, in reading order.
    fn best(&self, seen: &Seen, wanted: &Wanted) -> Vec<Match> {
        // A part of the screen that was not read might hold a better match, but none beats a whole label.
        let worst = match (seen.complete, self.partial) {
            (false, _) => Fit::Whole,
            (true, false) => Fit::Start,
            (true, true) => Fit::Inside,
        };
        let Some(top) = seen.matches.first().filter(|top| top.fit <= worst) else { return Vec::new() };
        let is_as_good = |found: &&Match| match wanted {
            Wanted::Text { .. } => found.fit == top.fit || (self.nth.is_some() && self.partial),
            Wanted::Image { .. } => self.nth.is_some() || top.confidence - found.confidence < AS_ALIKE,
            Wanted::Control(_) => true,
        };
        let mut best: Vec<_> = seen.matches.iter().filter(is_as_good).cloned().collect();
        reading_order(&mut best);
        best
    }

    fn choose(&self, wanted: &Wanted, mut best: Vec<Match>) -> Result<Match> {
        match self.nth {
            None if best.len() > 1 => {
                let count = best.len();
                best.truncate(LISTED_MATCHES);
                let message = format!("Found {wanted} {count} times: {}. Choose with `nth` or `window`.", list(&best));
                Err(Code::Ambiguous.because(message).with("matches", best))
            }
            nth => Ok(best.swap_remove(nth.unwrap_or(1) - 1)),
        }
    }

    fn not_found(&self, call: &Call, wanted: &Wanted, seen: &Seen, best: &[Match]) -> Error {
        let waited = call.timeout().as_millis();
        let error = Code::NotFound.because(match (best, seen.matches.first()) {
            ([], None) => format!("Did not find {wanted} within {waited} ms."),
            ([], Some(inside)) => {
                format!("Found {wanted} only inside {:?}. To click there, pass `partial: true`.", inside.line)
            }
            (fewer, _) => format!("`nth` is beyond the {} found of {wanted}: {}.", fewer.len(), list(fewer)),
        });
        seen.explain(error)
    }
}

/// Waits until a tree is worth reading again. False once the deadline has passed.
async fn poll(call: &Call, watch: &mut Watch<'_>) -> Result<bool> {
    Ok(watch.changed_before(Instant::now() + TREE_PACE).await? || Instant::now() < call.deadline())
}

/// Either nothing in the area has changed for a moment, or two looks a moment apart agree on the places.
async fn is_at_rest(call: &Call, seen: &Seen, places: &[Rect], earlier: &[Rect], looked: Instant) -> Result<bool> {
    let display = call.display()?;
    let is_same = |(a, b): (&Rect, &Rect)| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= JITTER;
    if places.len() == earlier.len() && places.iter().zip(earlier).all(is_same) {
        return Ok(true);
    }
    let was_settled = display.memory.lock().is_settled(&seen.sight);
    if !was_settled {
        sleep_until(looked + REST).await;
    }
    Ok(seen.sight.agrees_with(&*display.pixels().await?, seen.sight.area))
}
