//! A real display: its compositor and its processes, from start to close.

mod crash_dialog;
mod freeze;
mod owners;
mod screen;
mod seat;

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Accessibility;
use diorama_compositor::{
    Compositor, Config, Event as CompositorEvent, Monitors, Scale, Scene, Window, X11Mode, X11Server, XServerOptions,
    XwaylandConfig,
};
use diorama_error::{Code, Error, Result};
use diorama_process::{App, AppId, Launch, Processes, Setup, ShellChoice, X11Display};
use diorama_vision::Reader;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::freeze::Freezer;
pub use self::freeze::ThawGuard;
use self::owners::Owners;
use self::seat::Seat;
pub use self::seat::{Held, SeatLock};
use crate::desktop::Desktop;
use crate::event_cursor::Changes;
use crate::events::{Event, Subscription};
use crate::faults::Faults;
use crate::filter::WindowFilter;
use crate::screen::{Screen, ScreenState};
use crate::view::{DEFAULT_TIMEOUT, Timeout, View};

/// How long the compositor's thread may spend on a request before it counts as hung.
pub(crate) const HUNG_AFTER: Duration = Duration::from_secs(8);

pub struct DisplayConfig {
    pub monitors: Monitors,
    pub scale: Scale,
    pub opengl: bool,
    pub x11_mode: X11Mode,
    pub x11_number: Option<u32>,
    pub x_server: XServerOptions,
    /// How long the screen must be quiet after input, unless a call says otherwise.
    pub settle: Duration,
    pub setup: Setup,
    /// The app that will be launched as soon as the display is open.
    pub first_app: Option<Launch>,
    pub reader: Arc<Reader>,
}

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
    pub async fn start(config: DisplayConfig) -> Result<Self> {
        crate::libraries::require()?;
        let DisplayConfig {
            monitors,
            scale,
            opengl,
            x11_mode: mode,
            x11_number: number,
            x_server,
            settle,
            setup,
            first_app,
            reader,
        } = config;
        let mut state = ScreenState { id: setup.display.clone(), ..ScreenState::default() };
        let shell = setup.shell;
        let events = state.events.clone();
        let processes = Arc::new(Processes::start(setup, move || events.publish(Event::Apps))?);
        state.desktop = Some(Desktop::attach(&processes, state.events.clone()));

        let faults = Faults::default();
        let (events, reported) = (state.events.clone(), faults.clone());
        let newest_app_when_emptied = Arc::<Mutex<_>>::default();
        let (newest, launched) = (newest_app_when_emptied.clone(), processes.clone());
        let compositor = async {
            let (folder, auth_file) = (processes.private_folder().to_owned(), processes.auth_file());
            let command = (shell != ShellChoice::Wayland).then(|| processes.xwayland_command()).transpose()?;
            let abstract_fallback = !processes.is_sandboxed();
            let xwayland = command.map(|command| XwaylandConfig {
                command,
                mode,
                starts_at_once: mode.is_rootful()
                    || shell == ShellChoice::X11
                    || first_app.is_some_and(|app| processes.will_use_x11(app)),
                number,
                opengl,
                folder,
                auth_file,
                abstract_fallback,
                options: x_server,
            });
            let (name, wayland_socket) = (state.id.clone(), processes.wayland_socket());
            let config = Config { name, monitors, scale, wayland_socket, xwayland };
            let listener = move |event| {
                if event == CompositorEvent::Emptied {
                    *newest.lock() = Some(launched.apps().iter().map(|app| app.id).max().unwrap_or(AppId(0)));
                }
                events.publish(translate(event, &reported));
            };
            Ok(Compositor::listen(config, listener).await?)
        };
        let compositor = match compositor.await {
            Ok(compositor) => compositor,
            Err(error) => {
                processes.close().await;
                return Err(error);
            }
        };
        let (freezer, owners) = (Freezer::new(processes.clone()).into(), Owners::new(processes.clone()).into());
        let (accessibility, seat) = Default::default();
        let display = Self {
            compositor,
            processes,
            accessibility,
            faults,
            seat,
            settle,
            state,
            freezer,
            owners,
            newest_app_when_emptied,
            reader,
        };
        let x11 = display.compositor.x11();
        let x11 = x11.map(|X11Server { number, socket, usual_socket, lock, .. }| X11Display {
            number,
            socket,
            usual_socket,
            lock,
        });
        // The bus starts while the compositor compiles its keymap.
        let attached = display.processes.attach(x11).await;
        if let Err(error) = display.compositor.started().await.map_err(Error::from).and(attached) {
            display.close().await;
            return Err(error);
        }
        Ok(display)
    }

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

fn translate(event: CompositorEvent, faults: &Faults) -> Event {
    match event {
        CompositorEvent::Damage => return Event::Damage,
        CompositorEvent::Windows | CompositorEvent::Emptied => return Event::Windows,
        CompositorEvent::Selection => return Event::Selection,
        CompositorEvent::Failed(reason) => faults.report(&reason),
        CompositorEvent::Evicted(sentence) => faults.warn(sentence),
    }
    Event::Fault
}
