//! Expecting the screen to equal a saved picture.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::Cursor;
use diorama_display::{WindowSelector, await_quiet};
use diorama_error::{Code, Error, Result};
use diorama_geometry::{Point, Rect, Size};
use diorama_process::{home, off_thread};
use diorama_vision::{Encoder, Format, check_loadable, is_image, is_own_image};
use image::RgbImage;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::condition::Checked;
use super::unmet;
use crate::call::{Call, HostPath};

/// How long the screen must be quiet before it is saved as a baseline, and the timeout for that.
const QUIET_TIME: Duration = Duration::from_millis(500);
const QUIET_TIMEOUT: Duration = Duration::from_secs(5);

/// How far a screen may be from its baseline.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CompareOptions {
    /// The share of pixels that may differ: 0.01 is 1%. None by default.
    #[schemars(range(min = 0, max = 1))]
    tolerance: Option<f64>,
    /// Regions of the screen that are not compared.
    #[serde(default)]
    mask: Vec<Mask>,
    /// Count masks from the window's corner.
    #[serde(default)]
    pub relative: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Mask {
    x: i32,
    y: i32,
    #[schemars(range(min = 1))]
    width: u32,
    #[schemars(range(min = 1))]
    height: u32,
}

impl CompareOptions {
    pub fn is_given(&self) -> bool {
        self.tolerance.is_some() || !self.mask.is_empty()
    }

    /// The masks in a picture of `area`, given the point that they count from.
    fn masks(&self, origin: Point, area: Rect) -> Vec<Rect> {
        let (dx, dy) = (origin.x.saturating_sub(area.x), origin.y.saturating_sub(area.y));
        let moved = |it: &Mask| Rect::new(it.x.saturating_add(dx), it.y.saturating_add(dy), it.width, it.height);
        self.mask.iter().map(moved).collect()
    }
}

pub(super) struct Baseline {
    file: HostPath,
    path: PathBuf,
    window: Option<WindowSelector>,
    options: CompareOptions,
    image: OnceCell<Arc<RgbImage>>,
    /// The images of the last failed comparison, each with its name in the error's details and in its file name.
    failure_images: Mutex<Vec<(&'static str, RgbImage)>>,
}

impl Baseline {
    pub fn new(call: &Call, file: &HostPath, window: Option<WindowSelector>, options: CompareOptions) -> Result<Self> {
        let path = file.for_reading(call)?;
        Ok(Self { file: file.clone(), path, window, options, image: OnceCell::new(), failure_images: Mutex::default() })
    }

    pub fn writable(self, call: &Call) -> Result<Self> {
        destination(call, &self.file).map(|_| self)
    }

    pub async fn update(self, call: &Call) -> Result<PathBuf> {
        let image = self.capture_when_quiet(call).await?;
        let size = Size::from(image.dimensions());
        // A baseline that could not be loaded again is not written. Its size is known sooner than its bytes.
        check_loadable(&self.path, 0, size)?;
        let png = encode(image).await?;
        check_loadable(&self.path, png.len() as u64, size)?;
        // People compress and retouch the baselines in their repositories.
        let is_replaceable = if call.caller.replaces_any_baseline { is_image } else { is_own_image };
        home::write_image(&self.path, &png, is_replaceable).await?;
        Ok(self.path)
    }

    pub async fn evaluate(&self, call: &Call) -> Result<Checked> {
        let expected = format!("what {self} shows");
        if !self.path.exists() {
            let actual = self.capture_when_quiet(call).await?;
            *self.failure_images.lock() = vec![("actual", actual)];
            let advice = "Write it with `update`, or with `diorama test --update`.";
            return Ok(Checked::Never(unmet(expected, "there is no such file").and(advice)));
        }
        let path = self.path.clone();
        let load = || async { Ok::<_, Error>(Arc::new(off_thread(move || diorama_vision::load(&path)).await??)) };
        let baseline = self.image.get_or_try_init(load).await?.clone();
        let (actual, masks) = match self.sample(call).await {
            Err(error) if error.code == Code::NotFound => {
                return Ok(Checked::NotYet(unmet(expected, "its window is gone")));
            }
            sample => sample?,
        };
        let (wanted_size, size) = (Size::from(baseline.dimensions()), Size::from(actual.dimensions()));
        let (comparison, actual) =
            off_thread(move || (diorama_vision::compare(&baseline, &actual, &masks), actual)).await?;
        if comparison.compared == 0 {
            return Err(
                Code::InvalidArgument.because("The masks cover the whole picture, so nothing would be compared.")
            );
        }
        let fraction = comparison.differing as f64 / comparison.compared.max(1) as f64;
        let found = if size != wanted_size {
            format!("the picture is {size} and the baseline {wanted_size}")
        } else if fraction > self.options.tolerance.unwrap_or_default() {
            format!("{} of {} pixels differ ({:.3}%)", comparison.differing, comparison.compared, fraction * 100.0)
        } else {
            return Ok(Checked::Holds);
        };
        *self.failure_images.lock() = vec![("actual", actual), ("diff", comparison.picture)];
        let error = unmet(expected, found).with("differing", comparison.differing).with("baseline", &self.path);
        Ok(Checked::NotYet(error))
    }

    /// Writes the last failed comparison's images beside the baseline, where that is allowed.
    pub async fn save_failure_images(&self, call: &Call, mut error: Error) -> Error {
        let failure_images = std::mem::take(&mut *self.failure_images.lock());
        for (name, image) in failure_images {
            let Ok(path) = destination(call, &self.path.with_extension(format!("{name}.png")).into()) else { break };
            let saved = async { home::write_image(&path, &encode(image).await?, is_own_image).await };
            error = match saved.await {
                Ok(()) => error.and(format_args!("See {}.", path.display())).with(name, path),
                Err(unsaved) => error.and(unsaved),
            };
        }
        error
    }

    /// The pixels to compare, and the masks in them.
    async fn sample(&self, call: &Call) -> Result<(RgbImage, Vec<Rect>)> {
        let (capture, origin) = match &self.window {
            Some(window) => {
                let window = call.view()?.window(window).await?;
                let origin = if self.options.relative { window.rect.origin() } else { Point::default() };
                (call.view()?.capture_window(&window, Cursor::Hidden).await?, origin)
            }
            None => (call.view()?.capture(Cursor::Hidden).await?, Point::default()),
        };
        Ok((capture.cropped(), self.options.masks(origin, capture.area)))
    }

    async fn capture_when_quiet(&self, call: &Call) -> Result<RgbImage> {
        await_quiet(call.view()?, None, QUIET_TIME, Instant::now() + QUIET_TIMEOUT).await?;
        Ok(self.sample(call).await?.0)
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the baseline {}", self.file)
    }
}

fn destination(call: &Call, file: &HostPath) -> Result<PathBuf> {
    if call.is_dry_run() {
        return Err(Code::Denied.because("A dry run writes no files. Leave `update` out."));
    }
    file.for_writing(call)
}

async fn encode(image: RgbImage) -> Result<Vec<u8>> {
    Ok(off_thread(move || Encoder::default().encode(&image, Format::Png)).await??)
}
