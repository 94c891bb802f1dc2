//! A place that has been resolved.

use std::fmt;
use std::time::Duration;

use diorama_accessibility::Node;
use diorama_compositor::Window;
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use diorama_vision::Match;
use tokio::time::Instant;

use super::StableName;
use crate::capture::Capture;
use crate::history::BUTTON_MARGIN;
use crate::view::View;
use crate::window_selector::name_of;

/// An element that was found longer ago than this is checked again before it is used.
const RECHECK_AFTER: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Target {
    /// `None` for where the pointer is.
    pub point: Option<Point>,
    /// The window to raise first, outside of which the input is refused.
    pub raise: Option<Window>,
    /// That window, or else the one at the point.
    pub window: Option<Window>,
    /// `None` for a place that was given in coordinates.
    pub element: Option<Element>,
}

/// What a locator found.
#[derive(Clone)]
pub struct Element {
    pub found: Match,
    /// The corresponding control, if the app has an accessibility tree.
    pub control: Option<Node>,
    pub stable_name: Option<StableName>,
    /// The screen in which it was found.
    pub(super) capture: Capture,
    pub(super) found_at: Instant,
}

/// As in `"Next" at (10, 20) in w1 "Setup"`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.element.as_ref().map(|element| format!("{:?} ", element.found.text)).unwrap_or_default();
        let point = self.point.map_or("where the pointer is".to_owned(), |point| format!("at {point}"));
        let window = self.window.as_ref().map(|window| format!(" in {}", name_of(window))).unwrap_or_default();
        write!(f, "{text}{point}{window}")
    }
}

impl Element {
    pub(super) fn window(&self) -> Option<Window> {
        let scene = self.capture.scene.as_ref()?;
        match &self.control {
            Some(control) => scene.window(control.window).cloned(),
            None => scene.window_at(self.found.point()).cloned(),
        }
    }

    /// Makes the next click on it wait until this one has shown an effect.
    pub fn record_click(&self, view: View<'_>) {
        view.screen.state().history.lock().record_click(self.found.rect, self.capture.image.clone());
    }

    /// Whether the label and the edges of its button, above and below it, are drawn as when it was found.
    pub async fn looks_the_same(&self, view: View<'_>) -> Result<bool> {
        let (label, button) = (self.found.rect, self.found.rect.grown_by(BUTTON_MARGIN));
        let column = Rect::new(label.x, button.y, label.width, button.height);
        Ok(self.capture.is_same_in(&*view.pixels().await?, column))
    }

    pub(super) async fn is_unchanged(&self, view: View<'_>) -> Result<bool> {
        Ok(self.found_at.elapsed() < RECHECK_AFTER || self.capture.is_same_in(&*view.pixels().await?, self.found.rect))
    }
}
