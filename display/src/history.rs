//! What aiming remembers of earlier actions on a display.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_compositor::Frame;
use diorama_geometry::Rect;
use image::RgbImage;
use tokio::time::Instant;

use super::Sight;

/// How long a click may take to show an effect before a second one on the same label goes ahead.
const EFFECT_TIME: Duration = Duration::from_secs(2);
/// How far above and below its label a button draws its own pressed, hovered and focused looks.
pub(super) const BUTTON_REACH: u32 = 16;

#[derive(Default)]
pub(crate) struct Memory {
    /// The screen at the end of the last action, if it had come to rest.
    settled: Weak<RgbImage>,
    clicked: Option<Clicked>,
}

struct Clicked {
    label: Rect,
    /// The screen just before the click.
    image: Arc<RgbImage>,
    at: Instant,
}

impl Memory {
    /// Any other input makes the last click old news.
    pub fn note_settled(&mut self, frame: Option<&Frame>) {
        self.settled = frame.map(|frame| Arc::downgrade(&frame.image)).unwrap_or_default();
        self.clicked = None;
    }

    pub fn note_click(&mut self, label: Rect, before: &Sight) {
        self.clicked = Some(Clicked { label, image: before.image.clone(), at: Instant::now() });
    }

    pub(super) fn is_settled(&self, sight: &Sight) -> bool {
        std::ptr::eq(self.settled.as_ptr(), &*sight.image)
    }

    /// If the last click was on this label and has shown no effect beyond it, until when to wait for one.
    ///
    /// A wizard that is slow to turn its page still shows the old "Next", and a second click there would be lost or
    /// would skip a page unseen.
    pub(super) fn effect_pending(&self, label: Rect, sight: &Sight) -> Option<Instant> {
        let clicked = self.clicked.as_ref().filter(|clicked| clicked.label.intersection(label).is_some())?;
        let button = label.grown_by(BUTTON_REACH);
        let changes = diorama_vision::differences(&clicked.image, &sight.image);
        // The button that had the focus before redraws too, in the same row.
        let is_in_row = |change: &Rect| change.y >= button.y && change.bottom() <= button.bottom();
        changes.iter().all(is_in_row).then_some(clicked.at + EFFECT_TIME)
    }
}
