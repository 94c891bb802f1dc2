//! A place that has been resolved.

use std::time::Duration;

use diorama_compositor::Window;
use diorama_geometry::{Point, Rect};
use diorama_vision::Match;
use tokio::time::Instant;

use super::memory::BUTTON_REACH;
use super::{LastingName, Seen, Sight, name_of};
use crate::Result;
use crate::call::{Call, Mark};
use crate::controls::Node;
use crate::display::Hand;

/// A label found longer ago than this is looked at again before it is used.
const FRESH: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Target {
    /// `None` for where the pointer is.
    pub point: Option<Point>,
    /// The window that the caller named.
    pub named: Option<Window>,
    /// That window, or else the one at the point.
    pub under: Option<Window>,
    pub label: Option<Label>,
}

/// A match, and the look that found it.
#[derive(Clone)]
pub(crate) struct Label {
    pub found: Match,
    pub sight: Sight,
    /// The control that it is, if a tree knows.
    pub control: Option<Node>,
    lasting_name: Option<LastingName>,
    confirmed: Instant,
}

impl Target {
    pub fn words(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("{:?} ", label.found.text)).unwrap_or_default();
        let point = self.point.map_or("where the pointer is".to_owned(), |point| format!("at {point}"));
        let window = self.under.as_ref().map(|window| format!(" in {}", name_of(window))).unwrap_or_default();
        format!("{label}{point}{window}")
    }

    pub fn mark(&self) -> Mark {
        let control = self.label.as_ref().and_then(|label| label.lasting_name.clone());
        Mark { point: self.point, window: self.under.clone(), control }
    }

    /// Takes the turn at the seat, and brings the pointer here.
    pub async fn reach<'a>(&self, call: &'a Call) -> Result<(Hand<'a>, Point)> {
        let hand = Hand::take(call, self.named.as_ref()).await?;
        let point = self.move_pointer(&hand).await?;
        Ok((hand, point))
    }

    pub async fn move_pointer(&self, hand: &Hand<'_>) -> Result<Point> {
        let Some(point) = self.point else { return Ok(hand.display.scene().await?.pointer) };
        hand.check_reach(point).await?;
        hand.move_to(point).await
    }
}

impl Label {
    pub(super) fn new(found: Match, seen: Seen, control: Option<Node>) -> Self {
        Self { found, sight: seen.sight, control, lasting_name: seen.lasting_name, confirmed: Instant::now() }
    }

    /// The window that it is in.
    pub(super) fn window(&self) -> Option<Window> {
        let scene = self.sight.scene.as_ref()?;
        match &self.control {
            Some(control) => scene.window(control.window).cloned(),
            None => scene.window_at(Point::new(self.found.x, self.found.y)).cloned(),
        }
    }

    /// Whether the label and the edges of its button, above and below it, are drawn as when it was found.
    pub async fn looks_the_same(&self, call: &Call) -> Result<bool> {
        let (label, button) = (self.found.rect, self.found.rect.grown_by(BUTTON_REACH));
        let column = Rect::new(label.x, button.y, label.width, button.height);
        Ok(self.sight.agrees_with(&*call.display()?.pixels().await?, column))
    }

    pub(super) async fn still_shows(&self, call: &Call) -> Result<bool> {
        Ok(self.confirmed.elapsed() < FRESH
            || self.sight.agrees_with(&*call.display()?.pixels().await?, self.found.rect))
    }
}
