//! A picture of the screen that is kept up to date by redrawing and converting only what was damaged.

use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_geometry::Size;
use image::RgbImage;
use memmap2::MmapMut;
use smithay::backend::renderer::Bind;
use smithay::backend::renderer::damage::OutputDamageTracker;
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::reexports::pixman::{FormatCode, Image};
use smithay::utils::{Physical, Rectangle, Transform};

use super::picture::{RGB_BYTES, RowVersions, VersionedImage};
use super::{Element, opaque};
use crate::display::Failure;
use crate::protocols::surface::to_logical_rect;

pub const BACKGROUND: [u8; 3] = [0x3c, 0x46, 0x54];
/// The format of a frame, with red in the first byte. pixman names it by its channels within a word.
pub const RGB_FORMAT: FormatCode = if cfg!(target_endian = "little") { FormatCode::B8G8R8 } else { FormatCode::R8G8B8 };
/// The format in which damage is drawn, with blue in the first byte.
const BGRX_FORMAT: FormatCode =
    if cfg!(target_endian = "little") { FormatCode::X8R8G8B8 } else { FormatCode::B8G8R8X8 };
const BGRX_BYTES: usize = 4;
const WORD_BYTES: usize = size_of::<u64>();
/// A canvas that has drawn nothing for this long keeps only its picture.
pub const IDLE_AFTER: Duration = Duration::from_secs(1);

pub struct Canvas {
    size: Size,
    /// Where damage is drawn. Nothing else in it is ever read, so it need not be kept. It is not on the heap, which
    /// would keep the pages.
    scratch: Option<MmapMut>,
    last_drawn: Instant,
    tracker: OutputDamageTracker,
    /// In the tracker's terms: 1 if `picture` holds the last frame, 0 if it must be drawn afresh.
    age: usize,
    picture: VersionedImage,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        let tracker =
            OutputDamageTracker::new(to_logical_rect(size.into()).size.to_physical(1), 1.0, Transform::Normal);
        Self { size, scratch: None, last_drawn: Instant::now(), tracker, age: 0, picture: VersionedImage::new(size) }
    }

    /// Returns the same `Arc` as last time if no pixel differs, whatever damage apps have reported.
    pub fn paint(
        &mut self,
        renderer: &mut PixmanRenderer,
        elements: &[Element],
    ) -> Result<(Arc<RgbImage>, RowVersions), Failure> {
        let age = std::mem::take(&mut self.age);
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let stride = width * BGRX_BYTES;
        let mut scratch = self.scratch.take().map_or_else(|| MmapMut::map_anon(stride * height), Ok)?;
        let damage = {
            let bits = scratch.as_mut_ptr().cast();
            // SAFETY: `scratch` starts on a page and has `stride` bytes for each row. Nothing else uses it in this
            // block, which neither the image nor the framebuffer leaves.
            let mut target = unsafe { Image::from_raw_mut(BGRX_FORMAT, width, height, bits, stride, false) }?;
            let mut framebuffer = renderer.bind(&mut target)?;
            let rendered = self.tracker.render_output(renderer, &mut framebuffer, age, elements, opaque(BACKGROUND))?;
            rendered.damage.cloned().unwrap_or_default()
        };
        for area in damage {
            self.convert(&scratch, area)?;
            self.last_drawn = Instant::now();
        }
        (self.scratch, self.age) = (Some(scratch), 1);
        Ok(self.picture.share())
    }

    /// Frees what only speeds up drawing, if the canvas is idle. Otherwise it returns when that may be so.
    pub fn shrink_if_idle(&mut self, now: Instant) -> Option<Instant> {
        let idle_at = self.last_drawn + IDLE_AFTER;
        if now < idle_at {
            return Some(idle_at);
        }
        self.scratch = None;
        self.picture.drop_spare();
        None
    }

    fn convert(&mut self, scratch: &[u8], area: Rectangle<i32, Physical>) -> Result<(), Failure> {
        let (width, height) = (usize::try_from(area.size.w)?, usize::try_from(area.size.h)?);
        let (left, top) = (usize::try_from(area.loc.x)?, usize::try_from(area.loc.y)?);
        let mut rgb = vec![0; width * RGB_BYTES + WORD_BYTES];
        for y in top..top + height {
            let start = (y * self.size.width as usize + left) * BGRX_BYTES;
            to_rgb(&scratch[start..start + width * BGRX_BYTES], &mut rgb);
            self.picture.write(left, y, &rgb[..width * RGB_BYTES]);
        }
        Ok(())
    }
}

/// pixman has no fast path for this. It writes two pixels as one word, so `rgb` needs [`WORD_BYTES`] to spare.
fn to_rgb(bgrx: &[u8], mut rgb: &mut [u8]) {
    let (pairs, odd) = bgrx.as_chunks::<WORD_BYTES>();
    for pair in pairs {
        let word = u64::from_be_bytes(*pair);
        let (first, second) = (word >> 40, (word >> 8) & 0xff_ffff);
        let Some(place) = rgb.first_chunk_mut() else { return };
        *place = (first | second << 24).to_le_bytes();
        rgb = &mut rgb[2 * RGB_BYTES..];
    }
    if let [blue, green, red, _] = *odd {
        rgb[..RGB_BYTES].copy_from_slice(&[red, green, blue]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_channel_of_an_even_or_odd_row_is_converted() {
        for width in 0..6 {
            let bgrx: Vec<u8> = (200..).take(width * BGRX_BYTES).collect();
            let mut rgb = vec![0; width * RGB_BYTES + WORD_BYTES];
            to_rgb(&bgrx, &mut rgb);
            let expected: Vec<u8> = bgrx.chunks(BGRX_BYTES).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
            assert_eq!(rgb[..width * RGB_BYTES], expected);
        }
    }
}
