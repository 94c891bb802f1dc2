//! Expecting the screen to equal a saved picture.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::Cursor;
use diorama_geometry::{Point, Rect, Size};
use diorama_vision::{Encoder, Format, check_loadable, is_image, is_own_image};
use image::RgbImage;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::condition::Verdict;
use super::unmet;
use crate::aim::{Sight, WindowRef};
use crate::call::{Call, HostPath};
use crate::display::await_quiet;
use crate::{Code, Error, Result, home, off_thread};

/// How long the screen must be at rest before it becomes a baseline, and the most that is waited for that.
const REST: Duration = Duration::from_millis(500);
const RESTLESS_LIMIT: Duration = Duration::from_secs(5);

/// How far a screen may be from its baseline.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Likeness {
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

impl Likeness {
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
    window: Option<WindowRef>,
    likeness: Likeness,
    image: OnceCell<Arc<RgbImage>>,
    /// The pictures of the last look that failed, by the name that each has in the error and in its file's.
    evidence: Mutex<Vec<(&'static str, RgbImage)>>,
}

impl Baseline {
    pub fn new(call: &Call, file: &HostPath, window: Option<WindowRef>, likeness: Likeness) -> Result<Self> {
        let path = file.for_reading(call)?;
        Ok(Self { file: file.clone(), path, window, likeness, image: OnceCell::new(), evidence: Mutex::default() })
    }

    pub fn writable(self, call: &Call) -> Result<Self> {
        destination(call, &self.file).map(|_| self)
    }

    pub async fn update(self, call: &Call) -> Result<PathBuf> {
        let image = self.at_rest(call).await?;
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

    pub async fn judge(&self, call: &Call) -> Result<Verdict> {
        let expected = format!("what {self} shows");
        if !self.path.exists() {
            let actual = self.at_rest(call).await?;
            *self.evidence.lock() = vec![("actual", actual)];
            let advice = "Write it with `update`, or with `diorama test --update`.";
            return Ok(Verdict::Never(unmet(expected, "there is no such file").and(advice)));
        }
        let path = self.path.clone();
        let load = || async { Ok::<_, Error>(Arc::new(off_thread(move || diorama_vision::load(&path)).await??)) };
        let baseline = self.image.get_or_try_init(load).await?.clone();
        let (actual, masks) = match self.look(call).await {
            Err(error) if error.code == Code::NotFound => {
                return Ok(Verdict::NotYet(unmet(expected, "its window is gone")));
            }
            look => look?,
        };
        let (wanted_size, size) = (Size::from(baseline.dimensions()), Size::from(actual.dimensions()));
        let (comparison, actual) =
            off_thread(move || (diorama_vision::compare(&baseline, &actual, &masks), actual)).await?;
        let share = comparison.differing as f64 / comparison.compared.max(1) as f64;
        let found = if size != wanted_size {
            format!("the picture is {size} and the baseline {wanted_size}")
        } else if share > self.likeness.tolerance.unwrap_or_default() {
            format!("{} of {} pixels differ ({:.3}%)", comparison.differing, comparison.compared, share * 100.0)
        } else {
            return Ok(Verdict::Holds);
        };
        *self.evidence.lock() = vec![("actual", actual), ("diff", comparison.picture)];
        let error = unmet(expected, found).with("differing", comparison.differing).with("baseline", &self.path);
        Ok(Verdict::NotYet(error))
    }

    /// Writes the last look's pictures beside the baseline, where that is allowed.
    pub async fn leave_evidence(&self, call: &Call, mut error: Error) -> Error {
        let evidence = std::mem::take(&mut *self.evidence.lock());
        for (name, image) in evidence {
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
    async fn look(&self, call: &Call) -> Result<(RgbImage, Vec<Rect>)> {
        let (sight, origin) = match &self.window {
            Some(window) => {
                let window = window.now(call).await?;
                let origin = if self.likeness.relative { window.rect.origin() } else { Point::default() };
                (Sight::of_window(call, &window, Cursor::Hidden).await?, origin)
            }
            None => (Sight::of_screen(call, Cursor::Hidden).await?, Point::default()),
        };
        Ok((diorama_vision::crop(&sight.image, sight.area), self.likeness.masks(origin, sight.area)))
    }

    async fn at_rest(&self, call: &Call) -> Result<RgbImage> {
        let display = call.display()?;
        await_quiet(display, REST, Instant::now() + RESTLESS_LIMIT, || display.pixels()).await?;
        Ok(self.look(call).await?.0)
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
