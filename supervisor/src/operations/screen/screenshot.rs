//! `screenshot`.

use std::path::{Path, PathBuf};

use diorama_compositor::Cursor;
use diorama_error::{Code, Result};
use diorama_geometry::Point;
use diorama_process::home;
use diorama_vision::Format;
use image::ImageFormat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arguments::at_most_one;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::operations::area::Area;
use crate::operations::display::monitors::monitor_rect;
use crate::picture::{Rendered, Rendering};
use crate::properties::{Capability, Effect, Group, Properties};

/// See the screen, a window or a region. A large image is shrunk, and the reply says how:
/// screen point = origin + image point / scale. read_text is cheaper when words are enough.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Screenshot {
    /// Also save it here, never shrunk. Only an earlier screenshot is replaced.
    path: Option<HostPath>,
    #[serde(flatten)]
    area: Area,
    /// Only this monitor.
    #[schemars(range(min = 1))]
    monitor: Option<usize>,
    /// Above 1 zooms in, for small detail.
    #[schemars(range(min = 0.01, max = 16))]
    scale: Option<f64>,
    /// png by default, or as `path` ends.
    format: Option<Format>,
    /// Draw the mouse cursor.
    #[serde(default)]
    cursor: bool,
    /// False answers without the image.
    #[serde(default = "crate::arguments::yes")]
    include_image: bool,
    /// Crop or zoom this saved image instead of a display.
    from: Option<HostPath>,
}

/// Describes the inline image if there is one, and otherwise the file.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Taken {
    width: u32,
    height: u32,
    origin: Point,
    scale: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<PathBuf>,
}

impl Operation for Screenshot {
    const PROPERTIES: Properties = Properties {
        needs_apps: false,
        provides: Some(Capability::Screenshot),
        everyday: &["path", "window", "x", "y", "width", "height", "scale"],
        ..Properties::new("screenshot", Group::Read, Effect::Reads, Some("path"))
    };

    type Reply = Taken;

    fn check(&self) -> Result<()> {
        let is_narrowed = self.area.region()?.is_some() || self.area.has_window() || self.from.is_some();
        at_most_one(&[("`monitor`", self.monitor.is_some()), ("a window, a region or `from`", is_narrowed)]).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let path = self.path.as_ref().map(|path| path.for_writing(call)).transpose()?;
        if path.is_some() && call.is_dry_run() {
            return Err(Code::Denied.because("A dry run writes no files. Leave `path` out."));
        }
        let saving = path.as_ref().map(|path| format!(" and save it as {}", path.display())).unwrap_or_default();
        Ok(Plan::new(format!("take a screenshot of {}{saving}", self.area.description()), self.take(call, path)))
    }
}

impl Screenshot {
    async fn take(self, call: &Call, path: Option<PathBuf>) -> Result<Taken> {
        let cursor = if self.cursor { Cursor::Shown } else { Cursor::Hidden };
        let mut capture = self.area.capture(call, self.from.as_ref(), cursor).await?;
        if let Some((scene, number)) = capture.scene.as_ref().zip(self.monitor) {
            capture.area = monitor_rect(scene, number)?;
        }
        let origin = capture.area.origin();
        let rendering = Rendering::new(capture, self.format(path.as_deref()), call.display().ok().map(|it| &**it));
        let scale = self.scale.unwrap_or(1.0);
        let saved = match &path {
            Some(path) => {
                let full = rendering.full_size(scale).await?;
                home::write_image(path, &full.picture.bytes, diorama_vision::is_own_image).await?;
                Some(full)
            }
            None => None,
        };
        let Rendered { picture, size, scale } = match saved {
            Some(saved) if !self.include_image => saved,
            _ => rendering.inline(scale).await?,
        };
        if self.include_image {
            call.attach(picture);
        }
        Ok(Taken { width: size.width, height: size.height, origin, scale, path })
    }

    fn format(&self, path: Option<&Path>) -> Format {
        let is_jpeg = path.and_then(|path| ImageFormat::from_path(path).ok()) == Some(ImageFormat::Jpeg);
        self.format.unwrap_or(if is_jpeg { Format::Jpeg } else { Format::Png })
    }
}
