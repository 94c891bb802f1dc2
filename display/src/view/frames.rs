//! Captures, with blocked windows painted black.

use std::sync::Arc;

use diorama_compositor::{Cursor, Frame, Shell, Window, WindowId};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use image::{RgbImage, imageops};
use tokio::time::{Instant, sleep_until};

use super::View;
use crate::capture::{Capture, is_hidden};
use crate::events::{Event, Subscription};
use crate::window_selector::name_of;

impl<'a> View<'a> {
    pub async fn frame(&self, cursor: Cursor) -> Result<Frame> {
        Ok(self.blank(self.screen.frame(cursor).await?))
    }

    pub async fn capture(&self, cursor: Cursor) -> Result<Capture> {
        self.frame(cursor).await.map(Capture::from)
    }

    /// A window and its menus, as they would show with nothing above them.
    pub async fn capture_window(&self, window: &Window, cursor: Cursor) -> Result<Capture> {
        let mut frame = self.frame(cursor).await?;
        if is_hidden(&frame.scene, window.id) {
            frame = self.blank(self.screen.window_frame(window.id).await?);
        }
        let off_screen = || Code::NotFound.because(format!("Window {} is not on the screen.", name_of(window)));
        Capture::from(frame).narrowed_to(window.id).ok_or_else(off_screen)
    }

    /// Where a window's menus, lists and tooltips are drawn.
    pub(crate) async fn popups_of(&self, window: &Window) -> Result<Vec<Rect>> {
        let in_subsurface = window.shell == Shell::Wayland && window.app_kind().quirks().completes_in_subsurface;
        let mut popups = if in_subsurface { self.screen.subsurfaces(window.id).await? } else { Vec::new() };
        let scene = self.screen.last_scene();
        let own = scene.popups().filter(|it| it.window == Some(window.id));
        popups.extend(own.map(|layer| layer.rect));
        Ok(popups)
    }

    pub fn frames(self, cursor: Cursor) -> FrameStream<'a> {
        let events = self.screen.state().events.subscribe(&[Event::Damage, Event::Windows]);
        FrameStream { view: self, cursor, events, has_changed: true, not_before: Instant::now() }
    }

    /// The screen without blanking, for detecting changes.
    pub(crate) async fn pixels(&self) -> Result<Arc<RgbImage>> {
        Ok(self.screen.frame(Cursor::Hidden).await?.image)
    }

    /// Paints the blocked windows black.
    pub(crate) fn blank(&self, Frame { image, scene }: Frame) -> Frame {
        let blocked = scene.windows.iter().filter(|window| self.blocks(&scene, window));
        let blocked: Vec<WindowId> = blocked.map(|window| window.id).collect();
        if blocked.is_empty() {
            return Frame { image, scene };
        }
        let mut blanked = RgbImage::clone(&image);
        for layer in scene.layers.iter().rev() {
            let Some(rect) = layer.rect.intersection(Rect::from(scene.size)) else { continue };
            let pixels = match layer.window {
                Some(window) if blocked.contains(&window) => RgbImage::new(rect.width, rect.height),
                _ if layer.is_shaped => continue,
                _ => diorama_vision::crop(&image, rect),
            };
            imageops::replace(&mut blanked, &pixels, rect.x.into(), rect.y.into());
        }
        Frame { image: Arc::new(blanked), scene }
    }
}

/// A subscription to a display's frames. Each change is rendered once for all subscribers, a slow one skips frames,
/// and a still screen costs nothing.
pub struct FrameStream<'a> {
    view: View<'a>,
    cursor: Cursor,
    events: Subscription,
    has_changed: bool,
    not_before: Instant,
}

impl FrameStream<'_> {
    /// Waits until [`Self::next`] has a frame to give.
    pub async fn changed(&mut self) {
        if Instant::now() < self.not_before {
            sleep_until(self.not_before).await;
        }
        if !self.has_changed {
            self.events.next().await;
            self.has_changed = true;
        }
    }

    /// The present frame the first time, and after that the next that may differ. It can be cancelled without loss.
    pub async fn next(&mut self) -> Result<Frame> {
        self.changed().await;
        self.events.clear();
        let frame = self.view.frame(self.cursor).await;
        self.has_changed = false;
        frame
    }

    /// Limits the frame rate: no frame comes before `time`.
    pub fn pause_until(&mut self, time: Instant) {
        self.not_before = time;
    }
}
