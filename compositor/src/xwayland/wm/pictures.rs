//! Reads a window's pixels from X11, for one that has no surface of its own.

use diorama_geometry::Size;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};

use super::{Outcome, Wm};
use crate::xwayland::messages::{Picture, Xid};

/// A larger window is cut off at its right and bottom, which bounds the memory that it takes.
const MAX_SIDE: u16 = 8192;
const PIXEL_BYTES: usize = 4;

impl Wm {
    /// A redirected window has all of its pixels, also where it is covered or off the screen.
    pub(super) fn picture_of(&self, window: Xid) -> Outcome<Picture> {
        if let Some(picture) = self.managed.get(&window).and_then(|managed| managed.last_picture.clone()) {
            return Ok(picture);
        }
        let geometry = self.x.get_geometry(window)?.reply()?;
        let (width, height) = (geometry.width.min(MAX_SIDE), geometry.height.min(MAX_SIDE));
        let mut pixels = self.x.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, u32::MAX)?.reply()?.data;
        // Xwayland's visuals all have four bytes a pixel, but the renderer must not rely on that.
        pixels.resize(usize::from(width) * usize::from(height) * PIXEL_BYTES, 0);
        Ok(Picture { size: Size::new(width.into(), height.into()), pixels })
    }
}
