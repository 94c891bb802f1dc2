//! Pixels of the screen or of a saved image, and OCR on them.

use std::path::PathBuf;
use std::sync::Arc;

use diorama_compositor::{Frame, Layer, LayerKind, Scene, WindowId};
use diorama_error::Result;
use diorama_geometry::{Rect, Size};
use diorama_process::off_thread;
use diorama_vision::{Page, Pane, Query, Reader};
use image::{Rgb, RgbImage, imageops};
use tokio::time::Instant;

/// An image, and the area of interest in it.
#[derive(Clone)]
pub struct Capture {
    pub image: Arc<RgbImage>,
    /// `None` for a saved image.
    pub scene: Option<Scene>,
    pub area: Rect,
}

impl From<Frame> for Capture {
    fn from(Frame { image, scene }: Frame) -> Self {
        Self { area: Size::from(image.dimensions()).into(), image, scene: Some(scene) }
    }
}

impl Capture {
    pub async fn load(path: PathBuf) -> Result<Self> {
        let image = off_thread(move || diorama_vision::load(&path)).await??;
        Ok(Self { area: Size::from(image.dimensions()).into(), image: Arc::new(image), scene: None })
    }

    /// Restricts the area to one window and its menus.
    pub fn narrowed_to(self, window: WindowId) -> Option<Self> {
        let scene = self.scene.as_ref()?;
        let content = scene.window(window)?.rect;
        let menus = scene.popups().filter(|layer| layer.window == Some(window));
        let area = menus.map(|layer| layer.rect).fold(content, Rect::union).intersection(self.area)?;
        Some(Self { area, ..self })
    }

    /// The inside of a box by itself, on a margin of its own colour. Its border, and a label close by, spoil its OCR.
    pub(crate) fn isolated(&self, inside: Rect) -> Self {
        const MARGIN: u32 = 16;
        let content = diorama_vision::crop(&self.image, inside);
        let colour = content.get_pixel_checked(0, content.height() / 2).copied().unwrap_or(Rgb([0; 3]));
        let mut image = RgbImage::from_pixel(content.width() + 2 * MARGIN, content.height() + 2 * MARGIN, colour);
        imageops::replace(&mut image, &content, MARGIN.into(), MARGIN.into());
        Self { area: Size::from(image.dimensions()).into(), image: Arc::new(image), scene: None }
    }

    pub fn cropped(&self) -> RgbImage {
        diorama_vision::crop(&self.image, self.area)
    }

    /// Runs OCR on the area until the deadline. With a query, it skips prose once a whole label has matched, and the
    /// query's letters choose the language unless the call or the reader's display names one.
    pub async fn read(
        &self,
        reader: &Arc<Reader>,
        query: Option<Query>,
        lang: Option<&str>,
        deadline: Instant,
    ) -> Result<Page> {
        let (reader, image, panes, area) = (reader.clone(), self.image.clone(), self.panes(), self.area);
        let lang = lang.map(str::to_owned);
        let read = move || match &query {
            Some(query) => reader.read_for(query, &image, &panes, area, lang.as_deref(), deadline.into_std()),
            None => reader.read(&image, &panes, area, lang.as_deref(), deadline.into_std()),
        };
        Ok(off_thread(read).await??)
    }

    /// As [`Reader::read_for_absence`].
    pub(crate) async fn read_for_absence(
        &self,
        reader: &Arc<Reader>,
        query: Query,
        lang: Option<&str>,
        deadline: Instant,
    ) -> Result<Page> {
        let (reader, image, panes, area) = (reader.clone(), self.image.clone(), self.panes(), self.area);
        let lang = lang.map(str::to_owned);
        let read = move || reader.read_for_absence(&query, &image, &panes, area, lang.as_deref(), deadline.into_std());
        Ok(off_thread(read).await??)
    }

    fn panes(&self) -> Vec<Pane> {
        match &self.scene {
            Some(scene) => scene.layers.iter().map(pane).collect(),
            None => vec![Pane::Read(Size::from(self.image.dimensions()).into())],
        }
    }

    /// Whether `rect` holds the same pixels in both.
    pub(crate) fn is_same_in(&self, other: &RgbImage, rect: Rect) -> bool {
        std::ptr::eq(&*self.image, other)
            || diorama_vision::differences(&self.image, other).iter().all(|change| change.intersection(rect).is_none())
    }
}

/// OCR skips the title bars that we draw, so that a title is never taken for a label.
fn pane(layer: &Layer) -> Pane {
    if layer.kind == LayerKind::Frame { Pane::Skipped(layer.rect) } else { Pane::Read(layer.rect) }
}

/// Whether a window is not drawn, or partly behind another.
pub fn is_hidden(scene: &Scene, window: WindowId) -> bool {
    let is_own = |layer: &Layer| layer.window == Some(window) && layer.kind != LayerKind::Frame;
    let Some(lowest) = scene.layers.iter().rposition(is_own) else { return true };
    let (own, others): (Vec<&Layer>, Vec<&Layer>) =
        scene.layers.iter().take(lowest + 1).partition(|layer| layer.window == Some(window));
    // A menu that belongs to no known window is most likely this one's, and must stay in its picture.
    let mut others = others.iter().filter(|other| other.window.is_some());
    others.any(|other| own.iter().any(|layer| layer.rect.intersection(other.rect).is_some()))
}
