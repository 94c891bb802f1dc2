//! A real display: its compositor and its processes.

mod crash_dialog;
mod freeze;
mod owners;
mod screen;
mod seat;
mod start;

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Accessibility;
use diorama_compositor::{Compositor, Scene, Window};
use diorama_error::{Code, Error, Result};
use diorama_process::{App, AppId, Launch, Processes};
use diorama_vision::Reader;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::freeze::Freezer;
pub use self::freeze::ThawGuard;
use self::owners::Owners;
use self::seat::Seat;
pub use self::seat::{Held, SeatLock};
pub use self::start::DisplayConfig;
use crate::event_cursor::Changes;
use crate::events::{Event, Subscription};
use crate::faults::Faults;
use crate::filter::WindowFilter;
use crate::screen::{Screen, ScreenState};
use crate::view::{DEFAULT_TIMEOUT, Timeout, View};

/// How long the compositor's thread may spend on a request before it counts as hung.
pub(crate) const HUNG_AFTER: Duration = Duration::from_secs(8);

pub struct Display {
    pub compositor: Compositor,
    pub processes: Arc<Processes>,
    pub(crate) accessibility: Accessibility,
    pub(crate) faults: Faults,
    pub(crate) seat: Seat,
    pub(crate) settle: Duration,
    state: ScreenState,
    freezer: Arc<Freezer>,
    owners: Arc<Owners>,
    newest_app_when_emptied: Arc<Mutex<Option<AppId>>>,
    /// Knows the display's language.
    pub reader: Arc<Reader>,
}

impl Display {
    /// Returns as soon as the app's process has started. One that will use X11 loads while Xwayland does.
    pub async fn launch(&self, launch: Launch) -> Result<App> {
        let is_unstarted = self.compositor.x11().is_some_and(|server| server.pid.is_none());
        if is_unstarted && self.processes.will_use_x11(launch.clone()) {
            self.compositor.start_x11();
        }
        self.processes.launch(launch).await
    }

    /// Stops the apps before the compositor, since they need it in order to save and exit.
    pub async fn close(&self) {
        self.state.closed.cancel();
        self.freezer.close();
        self.processes.close().await;
        self.compositor.shut_down().await;
    }

    /// Stops the compositor if the keeper dies, since nothing would clean up after it then.
    pub async fn stop_if_keeper_dies(&self) {
        let mut events = self.subscribe(&[Event::Apps]);
        while self.processes.failure().is_none() {
            events.next().await;
        }
        self.compositor.shut_down().await;
    }

    pub fn id(&self) -> &str {
        &self.state.id
    }

    /// Cancelled when the display begins to close.
    pub fn closed(&self) -> &CancellationToken {
        &self.state.closed
    }

    /// Runs `work`, and fails if the display closes first.
    pub async fn while_open<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.state.while_open(work).await
    }

    /// A view with the default timeout, counted from now.
    pub fn view<'a>(&'a self, filter: &'a Arc<dyn WindowFilter>) -> View<'a> {
        View { screen: self, filter, timeout: Timeout::from_now(DEFAULT_TIMEOUT), dry_run: false }
    }

    pub fn subscribe(&self, events: &'static [Event]) -> Subscription {
        self.state.events.subscribe(events)
    }

    /// Awaits a request to the compositor, and fails after [`HUNG_AFTER`].
    pub async fn request<T>(&self, request: impl Future<Output = diorama_compositor::Result<T>>) -> Result<T> {
        self.request_within(HUNG_AFTER, request).await
    }

    pub async fn request_within<T>(
        &self,
        timeout: Duration,
        request: impl Future<Output = diorama_compositor::Result<T>>,
    ) -> Result<T> {
        self.check_health()?;
        let answer = self.while_open(tokio::time::timeout(timeout, request)).await?.map_err(|_| {
            let advice = "its X server may be stopped. Close it and open another.";
            Code::Unresponsive.because(format!("Display {} does not answer; {advice}", self.id()))
        });
        Ok(answer??)
    }

    pub async fn scene(&self) -> Result<Scene> {
        self.request(self.compositor.scene()).await
    }

    pub fn app_of(&self, window: &Window) -> Option<App> {
        self.owners.app_of(window)
    }

    /// The changes since the last call.
    pub fn take_changes(&self) -> Changes {
        let changes = self.state.cursor.lock().advance(&self.compositor.last_scene(), self.processes.apps());
        Changes { warning: self.faults.take(), ..changes }
    }

    /// Marks the app's exit as expected, so that it does not fail a later wait.
    pub fn expect_exit(&self, app: AppId) {
        self.state.cursor.lock().expected_exits.insert(app);
    }

    /// Adds the display's own failure, if it has one, to a call's error.
    pub fn add_fault_to(&self, error: Error) -> Error {
        match (self.check_health(), self.faults.take()) {
            (Err(failure), _) => Error { details: error.details, ..failure },
            (Ok(()), Some(reason)) if !error.message.contains(&reason) => error.and(reason),
            _ => error,
        }
    }
}
