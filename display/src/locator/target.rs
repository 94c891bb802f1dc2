//! A place that has been resolved.

use std::fmt;

use diorama_accessibility::Node;
use diorama_compositor::{Scene, Shell, Window};
use diorama_error::{Code, Error, Result};
use diorama_geometry::{Point, Rect};
use diorama_vision::{Match, Tick, crop, same_ink, tick_in};
use image::RgbImage;
use tokio::time::Instant;

use super::Suggestion;
use super::choose::Stage;
use super::scrolling::ScrolledAway;
use crate::capture::Capture;
use crate::history::BUTTON_MARGIN;
use crate::view::View;
use crate::window_selector::name_of;

/// How far around the point a target with no text of its own is watched. A video further off does not matter.
const WATCHED_RADIUS: u32 = 16;
/// The rows of a label that the tip of an arrow and its outline may cover.
const LOW_ROWS: u32 = 2;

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
    /// For a control that was given by its ref, what picks it in another run.
    pub stable_locator: Option<Suggestion>,
    /// For what is to be set and only the pixels show: the check box that it is, or whose label it is.
    pub tick_box: Option<Rect>,
    pub(super) window: Option<Window>,
    /// The screen in which it was found.
    pub(super) capture: Capture,
    /// The other texts that it was chosen by, such as the name in its row.
    pub(super) context: Vec<Rect>,
    /// Whether the pixels at `found` show it.
    pub(super) is_read: bool,
    /// Whether the app reports it somewhere else than where it is drawn.
    pub(super) is_misplaced: bool,
    /// Whether it shows another text than its name, in a browser whose tree may not have caught up.
    pub(super) tree_may_lag: bool,
    pub(super) scrolled_away: Option<ScrolledAway>,
    /// A dialog that may be blocking it.
    pub(super) dialog: Option<String>,
    /// What else may have made it the wrong one, in sentences.
    pub(crate) doubts: Vec<String>,
    pub(super) found_at: Instant,
}

/// As in `"Next" at (10, 20) in w1 "Setup"`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.element.as_ref().map(|element| format!("{:?} ", element.found.text)).unwrap_or_default();
        let point = match self.point {
            _ if self.element.as_ref().is_some_and(Element::is_scrolled_away) => "after scrolling to it".to_owned(),
            Some(point) => format!("at {point}"),
            None => "where the pointer is".to_owned(),
        };
        let window = self.window.as_ref().map(|window| format!(" in {}", name_of(window))).unwrap_or_default();
        write!(f, "{text}{point}{window}")
    }
}

/// The error for a control that has ignored a click while a dialog is open.
pub(crate) fn blocked(control: &impl fmt::Display, dialog: &str) -> Error {
    let message =
        format!("The {control} did not react to a click, so the dialog {dialog} blocks it: answer that first.");
    Code::NotFound.because(message).with("stage", Stage::Press)
}

impl Target {
    /// Aims at the label's lowest row of pixels, from where a pointer that the app draws covers none of the rest.
    pub(super) fn aim_low(&mut self) {
        if let Some(Element { found, .. }) = &mut self.element {
            found.y = found.rect.bottom() - 1;
            found.rect.height = found.rect.height.saturating_sub(LOW_ROWS);
            self.point = Some(found.point());
        }
    }

    /// Whether its pixels are as when it was found, in any colours.
    pub async fn is_unchanged(&self, view: View<'_>) -> Result<bool> {
        let now = view.pixels().await?;
        Ok(self.element.iter().all(|it| it.watched().into_iter().all(|rect| same_ink(&it.capture.image, &now, rect))))
    }
}

impl Element {
    /// See [`lacks_box`](super::lacks_box). `control` is its own, perhaps read again since.
    pub fn lacks_box(&self, control: &Node) -> bool {
        super::lacks_box(control, &self.capture.image)
    }

    pub fn is_scrolled_away(&self) -> bool {
        self.scrolled_away.is_some()
    }

    /// What its check box showed when it was found.
    pub fn tick(&self) -> Option<Tick> {
        tick_in(&self.capture.image, self.tick_box?)
    }

    /// A dialog that may be modal, of which the app does not tell.
    pub fn possible_blocker(&self) -> Option<&str> {
        self.dialog.as_deref()
    }

    pub(super) fn doubt_about_dialog(&self) -> Option<String> {
        self.dialog.as_ref().map(|dialog| format!("The dialog {dialog} may be blocking it."))
    }

    /// What is unconfirmed about the end of a drag, which cannot be confirmed by hovering, in sentences.
    pub fn doubts_as_drop_target(&self) -> Vec<String> {
        let unread = self.control.iter().filter(|_| !self.is_read || self.is_misplaced);
        let unread = unread.map(|it| format!("Only the app's rect says that the {it} is at the end."));
        unread.chain(self.doubt_about_dialog()).chain(self.doubts.iter().cloned()).collect()
    }

    /// An error if it is a button that looks as before although it was clicked, and a dialog may be the cause.
    pub async fn check_not_ignored(&self, view: View<'_>) -> Result<()> {
        // One that was under the pointer already is highlighted before and after.
        let was_hovered = |rect: Rect| self.capture.scene.as_ref().is_some_and(|scene| rect.contains(scene.pointer));
        let hides_modal = |it: &Window| it.shell == Shell::Wayland && it.app_kind().quirks().omits_modal_on_wayland;
        let button = match &self.control {
            Some(control) => (control.role.is_pressable() && !was_hovered(control.rect)).then(|| control.to_string()),
            // A busy app's tree may not have been read in time.
            None => (self.window.as_ref().is_some_and(hides_modal) && !was_hovered(self.found.rect))
                .then(|| format!("label {:?}", self.found.text)),
        };
        match self.dialog.as_ref().zip(button) {
            Some((dialog, button)) if self.looks_the_same(view).await? => Err(blocked(&button, dialog)),
            _ => Ok(()),
        }
    }

    /// Whether a popup, such as a tooltip, hid some of it when it was found.
    pub(super) fn was_under_popup(&self) -> bool {
        self.capture
            .scene
            .iter()
            .flat_map(Scene::popups)
            .any(|popup| popup.rect.intersection(self.found.rect).is_some())
    }

    /// Makes the next click on it wait until this one has shown an effect.
    pub fn record_click(&self, view: View<'_>) {
        view.screen.state().history.lock().record_click(self.found.rect, self.capture.image.clone());
    }

    /// Whether the label and the edges of its button, above and below it, are drawn as when it was found.
    pub async fn looks_the_same(&self, view: View<'_>) -> Result<bool> {
        let (label, button) = (self.found.rect, self.found.rect.grown_by(BUTTON_MARGIN));
        let column = Rect::new(label.x, button.y, label.width, button.height);
        Ok(crop(&self.capture.image, column) == crop(&*view.pixels().await?, column))
    }

    /// The pixels that show which thing it is. Beside a text that includes the room for one more character.
    pub(super) fn watched(&self) -> Vec<Rect> {
        let widened =
            |it: Rect| Rect::new(it.grown_by(it.height / 2).x, it.y, it.width.saturating_add(it.height), it.height);
        let around = Rect::at(self.found.point(), Default::default()).grown_by(WATCHED_RADIUS);
        let own = match self.is_read {
            true if self.found.rect.height <= 4 * WATCHED_RADIUS => Some(widened(self.found.rect)),
            _ => self.found.rect.intersection(around),
        };
        own.into_iter().chain(self.context.iter().copied().map(widened)).collect()
    }

    /// Whether it is a label of which `image` differs only where an arrow would, to the right of the point and below it.
    pub(super) fn may_be_under_drawn_pointer(&self, image: &RgbImage) -> bool {
        let (rect, tip) = (self.found.rect, self.found.point());
        let left = Rect::from_edges(rect.x, rect.y, tip.x - LOW_ROWS as i32, rect.bottom());
        let above = Rect::from_edges(rect.x, rect.y, rect.right(), tip.y - LOW_ROWS as i32);
        let is_same = |part: Rect| !part.is_empty() && same_ink(&self.capture.image, image, part);
        self.control.is_none() && self.is_read && !is_same(rect) && is_same(left) && is_same(above)
    }

    /// Whether it shows in `image` as when it was found, in any colours. An icon is left to the tree to confirm.
    pub(super) fn shows_in(&self, image: &RgbImage) -> bool {
        self.watched().into_iter().skip(usize::from(!self.is_read)).all(|it| same_ink(&self.capture.image, image, it))
    }
}
