//! The arguments by which operations name a place or an area on the screen.

use diorama_compositor::Cursor;
use diorama_display::{
    Capture, ControlSelector, ImageSelector, Intent, Locator, Place, Position, Selector, WindowSelector,
};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_vision::Page;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::at_most_one;
use crate::call::{Call, HostPath};

/// A point, a label or a picture.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PlaceArguments {
    /// A label on screen, or its start. Waits until it is there and at rest.
    text: Option<String>,
    /// Which of several equal matches, from 1 in reading order.
    #[schemars(range(min = 1))]
    nth: Option<usize>,
    /// Also accept text in the middle of a sentence.
    #[serde(default)]
    partial: bool,
    /// The text's Tesseract language, if not English.
    lang: Option<String>,
    /// The path of a small PNG to find on screen.
    image: Option<HostPath>,
    /// How alike the image must be; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    threshold: Option<f32>,
    #[serde(flatten)]
    position: Position,
}

impl PlaceArguments {
    /// Returns whether a place was given at all.
    pub fn check(&self) -> Result<bool> {
        let has_point = self.position.point()?.is_some();
        Selector::text(self.text.as_slice(), None)?;
        at_most_one(&[("`text`", self.text.is_some()), ("`image`", self.image.is_some()), ("`x` and `y`", has_point)])
    }

    /// `control` is for an operation that also takes one in place of these.
    pub async fn place(&self, call: &Call, control: Option<&ControlSelector>, intent: Intent) -> Result<Place> {
        let selector = match (&self.text, &self.image, control.filter(|control| control.is_given())) {
            (Some(_), ..) => Selector::text(self.text.as_slice(), self.lang.as_deref())?,
            (_, Some(image), _) => {
                Selector::Image(ImageSelector::load(image.for_reading(call)?, self.threshold).await?)
            }
            (.., Some(control)) => Selector::Control(control.clone()),
            _ => return Ok(Place::Position(self.position.clone())),
        };
        let window = self.position.window.clone();
        Ok(Place::Locator(Locator { selector, window, nth: self.nth, partial: self.partial }, intent))
    }
}

/// Returns whether a control was named at all.
pub(super) fn check_control(ControlSelector { id, role, name }: &ControlSelector) -> Result<bool> {
    at_most_one(&[("`ref`", id.is_some()), ("`role` and `name`", role.is_some() || name.is_some())])
}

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
    /// An installed Tesseract language, such as deu or eng+fra. English by default.
    lang: Option<String>,
}

impl TextSource {
    pub async fn read(&self, call: &Call) -> Result<Page> {
        let capture = self.area.capture(call, self.path.as_ref(), Cursor::Hidden).await?;
        capture.read(call.supervisor.reader(), None, self.lang.as_deref(), call.timeout().search_deadline()).await
    }
}
