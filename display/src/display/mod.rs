//! One open display: its compositor, its processes, and what calls remember about it.

pub(crate) mod caret;
mod frost;
mod hand;
mod news;
mod settle;
mod situation;
mod trouble;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Compositor, Config, Cursor, Event, Frame, Scale, Scene, Window, WindowId, XwaylandConfig};
use diorama_geometry::Size;
use diorama_vision::Encoder;
use image::RgbImage;
use parking_lot::Mutex;
use tempfile::TempPath;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;

pub(crate) use frost::Thaw;
pub(crate) use hand::{Acted, Hand, Held, PRESS};
pub(crate) use settle::{DEFAULT_SETTLE_MS, await_quiet};
pub(crate) use watch::{Watch, Watching};

use crate::aim::Memory;
use crate::controls::Controls;
use crate::policy::Profile;
use crate::processes::{App, AppId, Processes, Setup, ShellChoice};
use crate::rules::Rules;
use crate::trace::Trace;
use crate::viewing::Audience;
use crate::{Code, Error, Result};

/// How long the display's own thread may take over a request before it counts as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(8);

/// What a display is opened with.
pub(crate) struct Opening {
    pub title: Option<String>,
    pub size: Size,
    pub scale: Scale,
    pub opengl: bool,
    pub x11_number: Option<u32>,
    pub settle: Duration,
    pub profile: Arc<Profile>,
    pub setup: Setup,
    pub trace: Trace,
}

pub(crate) struct Display {
    pub id: String,
    pub title: String,
    pub scale: Scale,
    /// The opener's, whichever door a later call comes by.
    pub profile: Arc<Profile>,
    pub compositor: Compositor,
    pub processes: Processes,
    pub encoder: Mutex<Encoder>,
    pub memory: Mutex<Memory>,
    pub rules: Mutex<Rules>,
    pub controls: Controls,
    pub trace: Trace,
    pub audience: Audience,
    pub closed: CancellationToken,
    settle: Duration,
    /// Touched whenever the screen, a window or an app may have changed.
    activity: tokio::sync::watch::Sender<()>,
    trouble: trouble::Trouble,
    turn: tokio::sync::Mutex<()>,
    held: Mutex<Held>,
    frost: Mutex<frost::Frost>,
    told: Mutex<news::Told>,
    /// The app of each window. Every call asks for it, and finding it takes a walk through `/proc`.
    owners: Mutex<BTreeMap<WindowId, AppId>>,
    /// The id and the place among the supervisor's displays, given back on closing.
    claims: Mutex<Option<(TempPath, OwnedSemaphorePermit)>>,
}

impl Display {
    pub async fn start(id: String, opening: Opening, socket: TempPath, place: OwnedSemaphorePermit) -> Result<Self> {
        let Opening { title, size, scale, opengl, x11_number, settle, profile, mut setup, trace } = opening;
        let offers_x11 = !matches!(setup.shell, ShellChoice::Wayland);
        setup.display = id.clone();
        setup.also_remove.push(socket.to_path_buf());

        let activity = tokio::sync::watch::Sender::new(());
        let wake = activity.clone();
        let processes = Processes::start(setup, move || wake.send_replace(()))?;

        let trouble = trouble::Trouble::default();
        let (wake, report) = (activity.clone(), trouble.clone());
        let on_event = move |event| {
            match event {
                Event::Failed(reason) => report.report(&reason),
                Event::Expelled(sentence) => report.mention(sentence),
                _ => {}
            }
            wake.send_replace(());
        };
        let compositor = async {
            let xwayland =
                offers_x11.then(|| processes.xwayland_command()).transpose()?.map(|command| XwaylandConfig {
                    command,
                    number: x11_number,
                    opengl,
                    folder: processes.private_folder().to_owned(),
                    auth_file: processes.auth_file(),
                    abstract_fallback: !processes.is_sandboxed(),
                });
            let config = Config { name: id.clone(), size, scale, wayland_socket: processes.wayland_socket(), xwayland };
            Ok(Compositor::start(config, on_event).await?)
        };
        let compositor = match compositor.await {
            Ok(compositor) => compositor,
            Err(error) => {
                processes.close().await;
                return Err(error);
            }
        };
        let display = Self {
            title: title.unwrap_or_else(|| format!("Diorama {id}")),
            id,
            scale,
            profile,
            compositor,
            processes,
            encoder: Mutex::default(),
            memory: Mutex::default(),
            rules: Mutex::default(),
            controls: Controls::default(),
            trace,
            audience: Audience::default(),
            closed: CancellationToken::new(),
            settle,
            activity,
            trouble,
            turn: tokio::sync::Mutex::default(),
            held: Mutex::default(),
            frost: Mutex::default(),
            told: Mutex::default(),
            owners: Mutex::default(),
            claims: Mutex::new(Some((socket, place))),
        };
        if let Err(error) = display.processes.attach(display.compositor.x11()).await {
            display.close().await;
            return Err(error);
        }
        Ok(display)
    }

    /// Apps go first, since they need their display in order to save and leave.
    pub async fn close(&self) {
        self.closed.cancel();
        self.set_frozen(false);
        self.hide().await;
        self.processes.close().await;
        self.compositor.shut_down().await;
        self.claims.lock().take();
    }

    /// Stops the compositor if the keeper dies, since nothing would tidy up after it then.
    pub async fn follow_keeper(self: Arc<Self>) {
        if self.activity().wait_for(|()| self.processes.failure().is_some()).await.is_err() {
            return;
        }
        self.compositor.shut_down().await;
    }

    /// Changes whenever the screen, a window or an app may have.
    pub fn activity(&self) -> tokio::sync::watch::Receiver<()> {
        self.activity.subscribe()
    }

    pub fn is_open(&self) -> bool {
        !self.closed.is_cancelled()
    }

    pub fn gone(&self) -> Error {
        Code::NoDisplay.because(format!("Display {} was closed during this call.", self.id))
    }

    /// Awaits a request to the compositor, for no longer than a working one can take.
    pub async fn ask<T>(&self, request: impl Future<Output = Result<T, diorama_compositor::Error>>) -> Result<T> {
        self.ask_within(STUCK_AFTER, request).await
    }

    pub async fn ask_within<T>(
        &self,
        patience: Duration,
        request: impl Future<Output = Result<T, diorama_compositor::Error>>,
    ) -> Result<T> {
        self.check_processes()?;
        match self.closed.run_until_cancelled(tokio::time::timeout(patience, request)).await {
            Some(Ok(answer)) => Ok(answer?),
            Some(Err(_)) => Err(Code::Unresponsive.because(format!(
                "Display {} does not answer; its X server may be stopped. Close it and open another.",
                self.id
            ))),
            None => Err(self.gone()),
        }
    }

    pub async fn scene(&self) -> Result<Scene> {
        self.ask(self.compositor.scene()).await
    }

    /// The screen as it is. What a caller gets to see goes through the profile first.
    pub async fn frame(&self) -> Result<Frame> {
        self.ask(self.compositor.capture(Cursor::Hidden)).await
    }

    pub async fn pixels(&self) -> Result<Arc<RgbImage>> {
        Ok(self.frame().await?.image)
    }

    /// See [`Controls::await_wine`].
    pub async fn await_wine(&self, patience: Duration) -> Result<Option<bool>> {
        Ok(self.controls.await_wine(&self.processes, &self.scene().await?, patience).await)
    }

    pub fn app_of(&self, window: &Window) -> Option<App> {
        let mut owners = self.owners.lock();
        if !owners.contains_key(&window.id) {
            let scene = self.compositor.last_scene();
            owners.retain(|&id, _| scene.window(id).is_some());
            owners.insert(window.id, self.processes.app_of(window.pid?)?);
        }
        self.processes.app(*owners.get(&window.id)?)
    }
}

impl From<diorama_compositor::Error> for Error {
    fn from(error: diorama_compositor::Error) -> Self {
        use diorama_compositor::Error::*;
        let code = match error {
            Blocked(window) => return crate::policy::blocked_window(&window),
            Gone(_) => Code::Internal,
            Start(_) => Code::Unavailable,
            NoWindow(_) | NoFocus => Code::NotFound,
            OffScreen(_) | PointerLocked | Covered { .. } | Untypable(_) => Code::InvalidArgument,
            Unresponsive(_) => Code::Unresponsive,
            Limit(_) => Code::Limit,
        };
        code.because(error.to_string())
    }
}
