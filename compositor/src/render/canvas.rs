//! A picture of the screen that is kept up to date by redrawing and converting only what was damaged.

use std::sync::Arc;

use diorama_geometry::Size;
use image::RgbImage;
use smithay::backend::renderer::Bind;
use smithay::backend::renderer::damage::OutputDamageTracker;
use smithay::backend::renderer::pixman::PixmanRenderer;
use smithay::reexports::pixman::{FormatCode, Image, Operation};
use smithay::utils::{Physical, Rectangle, Transform};

use super::{Element, opaque};
use crate::display::Failure;
use crate::protocols::surface::to_logical_rect;

pub const BACKGROUND: [u8; 3] = [0x3c, 0x46, 0x54];
const RGB_BYTES: usize = 3;
/// The format of a frame, with red in the first byte. pixman names it by its channels within a word.
pub const RGB_FORMAT: FormatCode = if cfg!(target_endian = "little") { FormatCode::B8G8R8 } else { FormatCode::R8G8B8 };
/// Damage is converted in bands of this many rows, which stay in the processor's cache.
const BAND_ROWS: usize = 32;

pub struct Canvas {
    target: Image<'static, 'static>,
    tracker: OutputDamageTracker,
    /// In the tracker's terms: 1 if `target` holds the last frame, 0 if it must be drawn afresh.
    age: usize,
    picture: Arc<RgbImage>,
}

impl Canvas {
    pub fn new(size: Size) -> Result<Self, Failure> {
        let physical = to_logical_rect(size.into()).size.to_physical(1);
        Ok(Self {
            target: Image::new(FormatCode::X8R8G8B8, size.width as usize, size.height as usize, false)?,
            tracker: OutputDamageTracker::new(physical, 1.0, Transform::Normal),
            age: 0,
            picture: Arc::new(RgbImage::new(size.width, size.height)),
        })
    }

    /// Returns the same `Arc` as last time if no pixel differs, whatever damage apps have reported.
    pub fn paint(&mut self, renderer: &mut PixmanRenderer, elements: &[Element]) -> Result<Arc<RgbImage>, Failure> {
        let age = std::mem::take(&mut self.age);
        let mut framebuffer = renderer.bind(&mut self.target)?;
        let rendered = self.tracker.render_output(renderer, &mut framebuffer, age, elements, opaque(BACKGROUND))?;
        let damage = rendered.damage.cloned().unwrap_or_default();
        drop(framebuffer);
        damage.into_iter().try_for_each(|area| self.convert(area))?;
        self.age = 1;
        Ok(self.picture.clone())
    }

    fn convert(&mut self, area: Rectangle<i32, Physical>) -> Result<(), Failure> {
        let (width, height) = (usize::try_from(area.size.w)?, usize::try_from(area.size.h)?);
        let (left, top) = (usize::try_from(area.loc.x)?, usize::try_from(area.loc.y)?);
        let picture_width = self.picture.width() as usize;
        let mut band = Image::new(RGB_FORMAT, width, BAND_ROWS, false)?;
        for first_row in (top..top + height).step_by(BAND_ROWS) {
            let rows = BAND_ROWS.min(top + height - first_row);
            let (from, size) = ((area.loc.x, i32::try_from(first_row)?), (area.size.w, i32::try_from(rows)?));
            band.composite32(Operation::Src, &self.target, None, from, (0, 0), (0, 0), size);
            // SAFETY: `band` owns `stride` bytes for each of its rows, and is not written while this slice lives.
            let bytes = unsafe { std::slice::from_raw_parts(band.data().cast::<u8>(), band.stride() * rows) };
            for (row, padded) in bytes.chunks_exact(band.stride()).enumerate() {
                let start = ((first_row + row) * picture_width + left) * RGB_BYTES;
                self.overwrite(start, &padded[..width * RGB_BYTES]);
            }
        }
        Ok(())
    }

    fn overwrite(&mut self, start: usize, pixels: &[u8]) {
        let place = start..start + pixels.len();
        if self.picture.as_raw()[place.clone()] != *pixels {
            let picture: &mut [u8] = Arc::make_mut(&mut self.picture).as_mut();
            picture[place].copy_from_slice(pixels);
        }
    }
}
