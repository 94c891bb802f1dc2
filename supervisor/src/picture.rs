//! Images for replies and for files.

use std::sync::Arc;

use diorama_display::Capture;
use diorama_error::{Code, Result};
use diorama_geometry::{Rect, Size};
use diorama_process::off_thread;
use diorama_vision::{Encoder, Format};
use parking_lot::Mutex;

use crate::displays::OpenDisplay;

// Models' APIs refuse or silently rescale images beyond these, which makes clicks drift.
const INLINE_SIDE: f64 = 1568.0;
const INLINE_PIXELS: f64 = 1_150_000.0;
/// 700 kB once it is in base64.
const INLINE_BYTES: usize = 525_000;
const MAX_PIXELS: u64 = 8192 * 8192;

#[derive(Clone, Debug)]
pub struct Picture {
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

/// A picture, and how it relates to the screen.
pub(crate) struct Rendered {
    pub picture: Picture,
    pub size: Size,
    pub scale: f64,
}

/// The area of a capture, ready to encode.
#[derive(Clone)]
pub(crate) struct Rendering {
    capture: Capture,
    format: Format,
    encoder: Arc<Mutex<Encoder>>,
    row_versions: Option<Arc<Vec<u64>>>,
}

impl Rendering {
    /// It is quicker with a `display`, which remembers the last image and knows what has changed since.
    pub fn new(capture: Capture, format: Format, display: Option<&OpenDisplay>) -> Self {
        let row_versions = display.and_then(|display| display.compositor.row_versions(&capture.image));
        let encoder = display.map(|display| display.encoder.clone()).unwrap_or_default();
        Self { capture, format, encoder, row_versions }
    }

    pub async fn full_size(&self, scale: f64) -> Result<Rendered> {
        let rendering = self.clone();
        off_thread(move || rendering.render(scale)).await?
    }

    /// At `scale`, or as much smaller as it takes to stay within the limits of an inline image.
    pub async fn inline(&self, scale: f64) -> Result<Rendered> {
        let rendering = self.clone();
        off_thread(move || {
            let area = rendering.capture.area;
            let by_side = INLINE_SIDE / f64::from(area.width.max(area.height));
            let mut scale = scale.min(by_side).min((INLINE_PIXELS / area.area() as f64).sqrt());
            loop {
                let rendered = rendering.render(scale)?;
                if rendered.picture.bytes.len() <= INLINE_BYTES {
                    return Ok(rendered);
                }
                scale *= 0.95 * (INLINE_BYTES as f64 / rendered.picture.bytes.len() as f64).sqrt();
            }
        })
        .await?
    }

    fn render(&self, scale: f64) -> Result<Rendered> {
        let Capture { image, area, .. } = &self.capture;
        // The epsilon keeps a product such as 1280 * 0.7 from falling just short of a whole number.
        let scaled = |length: u32| ((f64::from(length) * scale + 1e-6) as u32).max(1);
        let size = Size::new(scaled(area.width), scaled(area.height));
        if Rect::from(size).area() > MAX_PIXELS {
            return Err(
                Code::Limit.because(format!("An image of {size} is over the limit of {MAX_PIXELS} pixels. Zoom less."))
            );
        }
        let mut image = image.clone();
        if area.size() != Size::from(image.dimensions()) {
            image = Arc::new(diorama_vision::crop(&image, *area));
        }
        if size != area.size() {
            image = Arc::new(diorama_vision::resize(&image, size));
        }
        let versions = self.row_versions.as_ref().filter(|_| Arc::ptr_eq(&image, &self.capture.image));
        let bytes = self.encoder.lock().encode_versioned(&image, self.format, versions.map_or(&[], |it| it))?;
        let mime_type = if matches!(self.format, Format::Png) { "image/png" } else { "image/jpeg" }.to_owned();
        Ok(Rendered { picture: Picture { mime_type, bytes }, size, scale: (scale * 1e5).round() / 1e5 })
    }
}
