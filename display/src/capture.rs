//! Pixels as a caller may see them, and reading text from them.

use std::sync::Arc;

use diorama_compositor::{Cursor, Frame, Layer, LayerKind, Scene, Window, WindowId};
use diorama_geometry::{Rect, Size};
use diorama_vision::{Page, Pane, Query};
use image::RgbImage;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use super::{Area, name_of};
use crate::call::{Call, HostPath};
use crate::{Code, Error, Result, off_thread};

const DEFAULT_LANGUAGE: &str = "eng";

/// A screen or a saved image, and the area of it that counts.
#[derive(Clone)]
pub(crate) struct Sight {
    pub image: Arc<RgbImage>,
    /// `None` for a saved image.
    pub scene: Option<Scene>,
    pub area: Rect,
}

impl Sight {
    fn of_frame(call: &Call, frame: Frame) -> Result<Self> {
        let Frame { image, scene } = call.policy.blank(call.display()?, frame);
        Ok(Self { area: Size::from(image.dimensions()).into(), image, scene: Some(scene) })
    }

    pub async fn of_screen(call: &Call, cursor: Cursor) -> Result<Self> {
        let display = call.display()?;
        Self::of_frame(call, display.ask(display.compositor.capture(cursor)).await?)
    }

    /// A window and its menus, as they would show with nothing above them.
    pub async fn of_window(call: &Call, window: &Window, cursor: Cursor) -> Result<Self> {
        let display = call.display()?;
        let mut sight = Self::of_screen(call, cursor).await?;
        if sight.scene.as_ref().is_some_and(|scene| is_hidden(scene, window.id)) {
            sight = Self::of_frame(call, display.ask(display.compositor.capture_window(window.id)).await?)?;
        }
        let off_screen = || Code::NotFound.because(format!("Window {} is not on the screen.", name_of(window)));
        sight.narrowed_to(window.id).ok_or_else(off_screen)
    }

    /// What `area` names on the display now, or in the image saved at `file`.
    pub async fn of_area(call: &Call, area: &Area, file: Option<&HostPath>, cursor: Cursor) -> Result<Self> {
        let whole = match (file, &area.window) {
            (Some(_), Some(_)) => {
                return Err(Code::InvalidArgument.because("A saved image has no windows: give a region."));
            }
            (Some(file), None) => {
                let path = file.for_reading(call)?;
                let image = off_thread(move || diorama_vision::load(&path)).await??;
                Self { area: Size::from(image.dimensions()).into(), image: Arc::new(image), scene: None }
            }
            (None, Some(window)) => Self::of_window(call, &window.now(call).await?, cursor).await?,
            (None, None) => Self::of_screen(call, cursor).await?,
        };
        Ok(Self { area: area.within(whole.area)?, ..whole })
    }

    /// Only the area of one window and its menus.
    pub fn narrowed_to(self, window: WindowId) -> Option<Self> {
        let scene = self.scene.as_ref()?;
        let content = scene.window(window)?.rect;
        let menus = scene.layers.iter().filter(|layer| layer.window == Some(window) && layer.kind == LayerKind::Popup);
        let area = menus.map(|layer| layer.rect).fold(content, Rect::union).intersection(self.area)?;
        Some(Self { area, ..self })
    }

    /// Reads the text in the area, as far as the deadline allows.
    pub async fn read(&self, call: &Call, lang: Option<&str>, deadline: Instant) -> Result<Page> {
        self.read_for(None, call, lang, deadline).await
    }

    /// With a query, it leaves prose unread once a whole label has matched.
    pub async fn read_for(
        &self,
        query: Option<Query>,
        call: &Call,
        lang: Option<&str>,
        deadline: Instant,
    ) -> Result<Page> {
        let panes = match &self.scene {
            Some(scene) => scene.layers.iter().map(pane).collect(),
            None => vec![Pane::Read(Size::from(self.image.dimensions()).into())],
        };
        let (supervisor, image, area) = (call.supervisor.clone(), self.image.clone(), self.area);
        let lang = lang.unwrap_or(DEFAULT_LANGUAGE).to_owned();
        let read = move || match &query {
            Some(query) => supervisor.reader().read_for(query, &image, &panes, area, &lang, deadline.into_std()),
            None => supervisor.reader().read(&image, &panes, area, &lang, deadline.into_std()),
        };
        Ok(off_thread(read).await??)
    }

    /// Whether `rect` holds the same pixels in both.
    pub fn agrees_with(&self, other: &RgbImage, rect: Rect) -> bool {
        std::ptr::eq(&*self.image, other)
            || diorama_vision::differences(&self.image, other).iter().all(|change| change.intersection(rect).is_none())
    }
}

/// A title is no label, and must never be taken for one. The list of windows has it, exactly.
fn pane(layer: &Layer) -> Pane {
    if layer.kind == LayerKind::Frame { Pane::Skipped(layer.rect) } else { Pane::Read(layer.rect) }
}

/// Whether a window is not drawn, or partly behind another.
pub(crate) fn is_hidden(scene: &Scene, window: WindowId) -> bool {
    let is_its = |layer: &Layer| layer.window == Some(window) && layer.kind != LayerKind::Frame;
    let Some(lowest) = scene.layers.iter().rposition(is_its) else { return true };
    let (own, others): (Vec<&Layer>, Vec<&Layer>) =
        scene.layers.iter().take(lowest + 1).partition(|layer| layer.window == Some(window));
    // A menu that belongs to no known window is most likely this one's, and must stay in its picture.
    let mut others = others.iter().filter(|other| other.window.is_some());
    others.any(|other| own.iter().any(|layer| layer.rect.intersection(other.rect).is_some()))
}

/// Where text is read from.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Source {
    #[serde(flatten)]
    pub area: Area,
    /// Read this saved image instead of a display.
    pub path: Option<HostPath>,
    /// An installed Tesseract language, such as deu or eng+fra. English by default.
    pub lang: Option<String>,
}

impl Source {
    pub async fn read(&self, call: &Call) -> Result<Page> {
        let sight = Sight::of_area(call, &self.area, self.path.as_ref(), Cursor::Hidden).await?;
        sight.read(call, self.lang.as_deref(), call.reading_deadline()).await
    }
}

impl From<diorama_vision::Error> for Error {
    fn from(error: diorama_vision::Error) -> Self {
        use diorama_vision::Error::*;
        let code = match error {
            Invalid(_) => Code::InvalidArgument,
            Limit(_) => Code::Limit,
            Unavailable(_) => Code::Unavailable,
            Internal(_) => Code::Internal,
        };
        code.because(error.to_string())
    }
}
