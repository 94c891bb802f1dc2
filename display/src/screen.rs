//! All that locating, waiting and settling can observe of a display. Unit tests implement it with a fake.

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::{Refs, Scope, Tree};
use diorama_compositor::{Cursor, Frame, Scene, Window, WindowId};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_process::{App, AppId};
use diorama_vision::{Page, Query};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::capture::Capture;
use crate::crashes::CrashLog;
use crate::desktop::Desktop;
use crate::event_cursor::EventCursor;
use crate::events::Publisher;
use crate::history::History;

pub(crate) type Async<'a, T> = BoxFuture<'a, Result<T>>;

/// Nothing here is filtered: [`crate::View`] does that.
pub(crate) trait Screen: Sync {
    fn state(&self) -> &ScreenState;

    /// Fails once the display can run no more apps.
    fn check_health(&self) -> Result<()>;

    fn scene(&self) -> Async<'_, Scene>;

    /// The scene as of the last answered request, at no cost.
    fn last_scene(&self) -> Arc<Scene>;

    fn frame(&self, cursor: Cursor) -> Async<'_, Frame>;

    /// Where a Wayland window's subsurfaces are.
    fn subsurfaces(&self, window: WindowId) -> Async<'_, Vec<Rect>>;

    /// The screen with only this window and its menus on it.
    fn window_frame(&self, window: WindowId) -> Async<'_, Frame>;

    /// As [`Capture::read`].
    fn ocr<'a>(&'a self, of: &'a Capture, query: Option<Query>, lang: Option<&'a str>, by: Instant) -> Async<'a, Page>;

    /// As [`Capture::read_for_absence`].
    fn ocr_again<'a>(&'a self, of: &'a Capture, query: Query, lang: Option<&'a str>, by: Instant) -> Async<'a, Page>;

    /// A window's accessibility tree. Frozen apps run meanwhile, since they have to answer.
    fn tree<'a>(&'a self, scene: &'a Scene, window: &'a Window, scope: Scope, by: Instant) -> Async<'a, Tree>;

    /// Starts whatever [`Self::tree`] will need for this window, so that it gets ready during OCR.
    fn prepare_tree<'a>(&'a self, window: &'a Window) -> BoxFuture<'a, ()>;

    /// Waits until the focused Wine program has handled its input. False on a timeout; `None` for any other app.
    fn await_wine(&self, timeout: Duration) -> Async<'_, Option<bool>>;

    /// Waits until the window's app has handled its input and is back in its event loop. False on a timeout.
    fn await_answer<'a>(&'a self, window: &'a Window, timeout: Duration) -> Async<'a, bool>;

    /// The app that had been launched last when the screen last became empty. `None` if that has never happened.
    fn newest_app_when_emptied(&self) -> Option<AppId>;

    /// Whether the window's app or the X server is running, or waiting for a core or the disk.
    fn is_busy(&self, window: Option<&Window>) -> bool;

    fn is_frozen(&self) -> bool;

    fn apps(&self) -> Vec<App>;

    fn app_of(&self, window: &Window) -> Option<App>;

    fn output(&self, app: AppId) -> String;
}

/// What a display keeps from call to call, whether it is real or fake.
#[derive(Default)]
pub(crate) struct ScreenState {
    pub id: String,
    pub closed: CancellationToken,
    pub events: Publisher,
    pub cursor: Mutex<EventCursor>,
    pub crashes: Mutex<CrashLog>,
    pub history: Mutex<History>,
    pub refs: Mutex<Refs>,
    /// A fake screen has none.
    pub desktop: Option<Arc<Desktop>>,
}

impl ScreenState {
    /// Runs `work` unless the display closes first.
    pub async fn while_open<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let closed = || Code::NoDisplay.because(format!("Display {} was closed during this call.", self.id));
        self.closed.run_until_cancelled(work).await.ok_or_else(closed)
    }
}
