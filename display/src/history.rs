//! What the locator remembers of the last action on a display.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_accessibility::Handle;
use diorama_compositor::{Layer, WindowId};
use diorama_geometry::Rect;
use image::RgbImage;
use tokio::time::Instant;

/// How long a click may take to show an effect before a second one on the same label goes ahead.
const EFFECT_TIMEOUT: Duration = Duration::from_secs(2);
/// How far above and below its label a button draws its pressed, hovered and focused states.
pub(crate) const BUTTON_MARGIN: u32 = 16;

#[derive(Default)]
pub(crate) struct History {
    /// The screen at the end of the last action, if it had settled.
    settled: Weak<RgbImage>,
    click: Option<Click>,
    /// The window that was last typed into.
    pub typed_into: Option<WindowId>,
    /// The control that the app highlighted when the pointer last came to one: its rect, and the window or menu there.
    pub highlighted: Option<(Handle, Rect, Option<Layer>)>,
}

struct Click {
    label: Rect,
    /// The screen just before the click.
    image: Arc<RgbImage>,
    at: Instant,
}

impl History {
    /// Called after any input. It also clears the previous click.
    pub fn record_settled(&mut self, image: Option<&Arc<RgbImage>>) {
        (self.settled, self.click) = (image.map(Arc::downgrade).unwrap_or_default(), None);
    }

    pub fn record_click(&mut self, label: Rect, before: Arc<RgbImage>) {
        self.click = Some(Click { label, image: before, at: Instant::now() });
    }

    pub fn is_settled(&self, image: &RgbImage) -> bool {
        std::ptr::eq(self.settled.as_ptr(), image)
    }

    /// If the last click was on this label and has shown no effect beyond it, until when to wait for one.
    ///
    /// A wizard that is slow to turn its page still shows the old "Next", and a second click there would be lost or
    /// would skip a page unseen.
    pub fn effect_pending(&self, label: Rect, image: &RgbImage) -> Option<Instant> {
        let click = self.click.as_ref().filter(|click| click.label.intersection(label).is_some())?;
        let button = label.grown_by(BUTTON_MARGIN);
        // The button that had the focus before redraws too, in the same row.
        let is_in_row = |change: &Rect| change.y >= button.y && change.bottom() <= button.bottom();
        diorama_vision::differences(&click.image, image).iter().all(is_in_row).then_some(click.at + EFFECT_TIMEOUT)
    }
}
