//! The real implementation of [`Screen`].

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::{Scope, Tree, WindowContext, WineQueue};
use diorama_compositor::{Cursor, Frame, Scene, Window, WindowId, is_process_busy};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_process::{App, AppId};
use diorama_vision::{Page, Query};
use futures::future::BoxFuture;
use tokio::time::Instant;

use super::{Display, HUNG_AFTER};
use crate::capture::Capture;
use crate::screen::{Async, Screen, ScreenState};

impl Display {
    pub(crate) async fn window_context<'a>(
        &'a self,
        scene: &'a Scene,
        window: &'a Window,
    ) -> Result<WindowContext<'a>> {
        let stretch = self.request(self.compositor.stretch(window.id)).await?;
        Ok(WindowContext { processes: &self.processes, scene, window, stretch })
    }
}

impl Screen for Display {
    fn state(&self) -> &ScreenState {
        &self.state
    }

    fn check_health(&self) -> Result<()> {
        let Some(reason) = self.processes.failure() else { return Ok(()) };
        Err(Code::Internal.because(format!("Display {} has failed: {reason} Close it and open another.", self.id())))
    }

    fn scene(&self) -> Async<'_, Scene> {
        Box::pin(Display::scene(self))
    }

    fn last_scene(&self) -> Arc<Scene> {
        self.compositor.last_scene()
    }

    fn frame(&self, cursor: Cursor) -> Async<'_, Frame> {
        Box::pin(self.request(self.compositor.capture(cursor)))
    }

    fn subsurfaces(&self, window: WindowId) -> Async<'_, Vec<Rect>> {
        Box::pin(self.request(self.compositor.subsurfaces(window)))
    }

    fn window_frame(&self, window: WindowId) -> Async<'_, Frame> {
        Box::pin(self.request(self.compositor.capture_window(window)))
    }

    fn ocr<'a>(&'a self, of: &'a Capture, query: Option<Query>, lang: Option<&'a str>, by: Instant) -> Async<'a, Page> {
        Box::pin(of.read(&self.reader, query, lang, by))
    }

    fn ocr_again<'a>(&'a self, of: &'a Capture, query: Query, lang: Option<&'a str>, by: Instant) -> Async<'a, Page> {
        Box::pin(of.read_for_absence(&self.reader, query, lang, by))
    }

    fn tree<'a>(&'a self, scene: &'a Scene, window: &'a Window, scope: Scope, by: Instant) -> Async<'a, Tree> {
        Box::pin(async move {
            let _thaw = self.thaw();
            self.accessibility.read(self.window_context(scene, window).await?, scope, by).await
        })
    }

    fn prepare_tree<'a>(&'a self, window: &'a Window) -> BoxFuture<'a, ()> {
        Box::pin(self.accessibility.prepare(&self.processes, window))
    }

    fn await_wine(&self, timeout: Duration) -> Async<'_, Option<bool>> {
        Box::pin(async move {
            let Some(window) = self.scene().await?.focused().cloned() else { return Ok(None) };
            Ok(self
                .accessibility
                .await_wine(&self.processes, &window, timeout)
                .await
                .map(|queue| queue == WineQueue::Drained))
        })
    }

    fn await_answer<'a>(&'a self, window: &'a Window, timeout: Duration) -> Async<'a, bool> {
        Box::pin(async move {
            if let Some(queue) = self.accessibility.await_wine(&self.processes, window, timeout).await {
                return Ok(queue != WineQueue::Blocked);
            }
            self.request_within(timeout + HUNG_AFTER, self.compositor.answers(window.id, timeout)).await
        })
    }

    fn newest_app_when_emptied(&self) -> Option<AppId> {
        *self.newest_app_when_emptied.lock()
    }

    fn is_busy(&self, window: Option<&Window>) -> bool {
        let app = window.and_then(|window| window.pid);
        app.into_iter().chain(self.compositor.x11().and_then(|server| server.pid)).any(is_process_busy)
    }

    fn is_frozen(&self) -> bool {
        Display::is_frozen(self)
    }

    fn apps(&self) -> Vec<App> {
        self.processes.apps()
    }

    fn app_of(&self, window: &Window) -> Option<App> {
        Display::app_of(self, window)
    }

    fn output(&self, app: AppId) -> String {
        self.processes.output(app)
    }
}
