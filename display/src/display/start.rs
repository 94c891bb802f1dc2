//! Starting a display: its processes, its compositor, and the events that both publish.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{
    Compositor, Config, Event as CompositorEvent, Monitors, Scale, X11Mode, X11Server, XServerOptions, XwaylandConfig,
};
use diorama_error::{Error, Result};
use diorama_process::{AppId, Launch, Processes, Setup, ShellChoice, X11Display};
use diorama_vision::Reader;
use parking_lot::Mutex;

use super::Display;
use super::freeze::Freezer;
use super::owners::Owners;
use crate::desktop::Desktop;
use crate::events::Event;
use crate::faults::Faults;
use crate::screen::ScreenState;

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
}

/// Also records a failure or a warning in `faults`.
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
