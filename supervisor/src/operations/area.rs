//! The arguments by which operations name an area of the screen.

use diorama_compositor::Cursor;
use diorama_display::{Capture, WindowSelector};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_vision::{Page, Query};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, HostPath};

/// The part of the screen that an operation reads.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Area {
    /// Only this window and its menus: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
    /// Only this region: give x, y, width and height.
    x: Option<i32>,
    y: Option<i32>,
    width: Option<u32>,
    height: Option<u32>,
}

impl Area {
    pub fn region(&self) -> Result<Option<Rect>> {
        match (self.x, self.y, self.width, self.height) {
            (None, None, None, None) => Ok(None),
            (Some(x), Some(y), Some(width @ 1..), Some(height @ 1..)) => Ok(Some(Rect::new(x, y, width, height))),
            (Some(_), Some(_), Some(_), Some(_)) => {
                Err(Code::InvalidArgument.because("The region is empty: `width` and `height` must be at least 1."))
            }
            _ => Err(Code::InvalidArgument.because("A region needs all of `x`, `y`, `width` and `height`.")),
        }
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// This area of the display as it is now, or of the image saved at `file`.
    pub async fn capture(&self, call: &Call, file: Option<&HostPath>, cursor: Cursor) -> Result<Capture> {
        let whole = match (file, &self.window) {
            (Some(_), Some(_)) => {
                return Err(Code::InvalidArgument.because("A saved image has no windows: give a region."));
            }
            (Some(file), None) => Capture::load(file.for_reading(call)?).await?,
            (None, Some(window)) => call.view()?.capture_window(&call.view()?.window(window).await?, cursor).await?,
            (None, None) => call.view()?.capture(cursor).await?,
        };
        let Some(region) = self.region()? else { return Ok(whole) };
        let outside = format!("The region {region} lies outside what is there: {}.", whole.area);
        Ok(Capture { area: region.intersection(whole.area).ok_or(Code::InvalidArgument.because(outside))?, ..whole })
    }

    pub fn description(&self) -> String {
        match (&self.window, self.region()) {
            (Some(window), _) => format!("the {window}"),
            (None, Ok(Some(region))) => format!("the region {region}"),
            (None, _) => "the screen".to_owned(),
        }
    }
}

/// Where text is read from.
#[derive(Deserialize, JsonSchema)]
pub(super) struct TextSource {
    #[serde(flatten)]
    pub area: Area,
    /// Read this saved image instead of a display.
    path: Option<HostPath>,
    /// An installed Tesseract language, such as deu or eng+fra. Rarely needed.
    lang: Option<String>,
}

impl TextSource {
    pub async fn read_with_capture(&self, call: &Call, query: Option<Query>) -> Result<(Capture, Page)> {
        let capture = self.area.capture(call, self.path.as_ref(), Cursor::Hidden).await?;
        let reader = if self.path.is_some() { call.supervisor.reader() } else { &call.display()?.reader };
        let page = capture.read(reader, query, self.lang.as_deref(), call.timeout().search_deadline()).await?;
        Ok((capture, page))
    }
}
