//! A display as one call sees it: through a window filter, and until a deadline.

mod crashes;
mod desktop;
mod diagnostics;
mod frames;
mod snapshot;
mod ticks;
mod watch;
mod windows;

use std::sync::Arc;
use std::time::Duration;

pub use crashes::tells_of_crash;
pub use desktop::DesktopEvents;
use diorama_compositor::{Scene, Window, WindowId, ancestry};
use diorama_error::{Code, Result};
use diorama_geometry::Point;
use diorama_process::App;
pub use frames::FrameStream;
pub use snapshot::Snapshot;
use tokio::time::Instant;
pub use watch::WaitKind;
pub(crate) use watch::Watch;

use crate::filter::WindowFilter;
use crate::screen::Screen;

/// How long a call waits for its target, unless it says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MIN_SEARCH_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Timeout {
    pub started: Instant,
    pub length: Duration,
}

impl Timeout {
    pub fn from_now(length: Duration) -> Self {
        Self { started: Instant::now(), length }
    }

    pub fn deadline(self) -> Instant {
        self.started + self.length
    }

    /// The deadline of a search that starts now. One that starts at the call's deadline still gets enough time for a
    /// typical screen, and a timeout of 0 means one complete search.
    pub fn search_deadline(self) -> Instant {
        let min = if self.length.is_zero() { DEFAULT_TIMEOUT } else { MIN_SEARCH_TIME };
        self.deadline().max(Instant::now() + min)
    }

    pub fn millis(self) -> u128 {
        self.length.as_millis()
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) screen: &'a dyn Screen,
    pub(crate) filter: &'a Arc<dyn WindowFilter>,
    pub timeout: Timeout,
    /// A dry run raises no window, and lets frozen apps run only to read a control that it names.
    pub dry_run: bool,
}

impl View<'_> {
    /// The same view, in which a locator searches once.
    pub fn without_waiting(self) -> Self {
        Self { timeout: Timeout::from_now(Duration::ZERO), ..self }
    }

    pub async fn scene(&self) -> Result<Scene> {
        self.screen.scene().await
    }

    /// The window that is drawn at a point, as of the last answered request.
    pub fn window_id_at(&self, point: Point) -> Option<WindowId> {
        self.screen.last_scene().window_at(point).map(|window| window.id)
    }

    pub fn blocks(&self, scene: &Scene, window: &Window) -> bool {
        ancestry(&scene.windows, window).any(|window| self.filter.blocks(window, self.screen.app_of(window).as_ref()))
    }

    pub fn allow_window(&self, scene: &Scene, window: &Window) -> Result<()> {
        if self.blocks(scene, window) { Err(Code::Denied.because(self.filter.refusal(window))) } else { Ok(()) }
    }

    /// The end of what an app has printed. Empty for a blocked app.
    pub fn output(&self, app: &App) -> String {
        if self.filter.hides_output(app) { String::new() } else { self.screen.output(app.id) }
    }

    pub fn last_app(&self) -> Option<App> {
        self.screen.apps().into_iter().max_by_key(|app| app.id)
    }
}
