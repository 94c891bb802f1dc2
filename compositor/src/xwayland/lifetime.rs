//! Starts Xwayland, with its display or for its first client, and replaces one that has died.

use std::os::unix::net::UnixStream;

use diorama_geometry::Size;
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::{Interest, Mode, PostAction, RegistrationToken, channel};

use super::cookie::{Cookie, write_cookie};
use super::messages::Focus;
use super::number::{self, DisplayNumber};
use super::process::{Connections, Process};
use super::{RunState, Server, Xwayland, wm};
use crate::clients::Role;
use crate::display::{Failure, State};
use crate::{Event, Scale, Selection, X11Server, XwaylandConfig};

const MAX_CRASHES: u32 = 5;

type Spawned = (Process, Connections);

/// An X display's number and cookie. An Xwayland that starts at once loads its libraries while the rest of its display
/// is made.
pub struct Prepared {
    spawned: Option<Spawned>,
    number: DisplayNumber,
    config: XwaylandConfig,
    cookie: Cookie,
}

impl Prepared {
    pub fn new(config: XwaylandConfig, screen: Size, scale: Scale) -> Result<Self, Failure> {
        let number = DisplayNumber::claim(&config)?;
        let cookie = write_cookie(&config.auth_file, number.number, &config.options.cookies)
            .map_err(|error| format!("{} could not be written ({error})", config.auth_file.display()))?;
        let spawned = config.starts_at_once.then(|| spawn(&config, &number, screen, scale)).transpose()?;
        Ok(Self { spawned, number, config, cookie })
    }

    pub fn server(&self) -> X11Server {
        describe(&self.number, self.spawned.as_ref().map(|(process, _)| process.pid()))
    }
}

fn describe(number: &DisplayNumber, pid: Option<u32>) -> X11Server {
    let (socket, lock) = (number.socket.path.clone(), number.lock.path.clone());
    X11Server { number: number.number, pid, socket, usual_socket: number::usual_socket(number.number), lock }
}

fn spawn(config: &XwaylandConfig, number: &DisplayNumber, screen: Size, scale: Scale) -> Result<Spawned, Failure> {
    Ok(Process::spawn(config, number, screen, scale).map_err(|error| format!("Xwayland could not be run ({error})"))?)
}

impl State {
    pub fn adopt_xwayland(&mut self, Prepared { config, number, cookie, spawned }: Prepared) -> Result<(), Failure> {
        let status = match spawned {
            Some(spawned) => RunState::Running(self.connect_xwayland(spawned, &number, cookie, &config)?, number),
            None => RunState::Unstarted(self.watch_for_x11_clients(&number)?, number),
        };
        self.xwayland = Some(Xwayland { status, config, cookie, crashes: 0 });
        Ok(())
    }

    /// The client stays in the socket's queue, from which Xwayland accepts it.
    fn watch_for_x11_clients(&self, number: &DisplayNumber) -> Result<Vec<RegistrationToken>, Failure> {
        let mut sources = Vec::new();
        for listener in &number.listeners {
            let socket = Generic::new(listener.try_clone()?, Interest::READ, Mode::Level);
            sources.push(self.event_loop.insert_source(socket, |_, _, state| {
                state.start_xwayland();
                Ok(PostAction::Continue)
            })?);
        }
        Ok(sources)
    }

    /// Does nothing if it has been started before.
    pub fn start_xwayland(&mut self) {
        let unstarted = self.xwayland.take_if(|xwayland| matches!(xwayland.status, RunState::Unstarted(..)));
        if let Some(Xwayland { status: RunState::Unstarted(sources, number), config, cookie, crashes }) = unstarted {
            sources.into_iter().for_each(|source| self.event_loop.remove(source));
            let status = self.run_xwayland(number, cookie, &config);
            self.set_xwayland(Xwayland { status, config, cookie, crashes });
        }
    }

    /// Its Wayland connection may end before that of its window manager. Its windows would then seem to close or to lose
    /// the focus for some other reason.
    pub fn replace_disconnected_xwayland(&mut self) {
        let server = self.xwayland.as_ref().and_then(Xwayland::server);
        if server.is_some_and(|server| !self.clients.is_connected(&server.client)) {
            self.replace_xwayland();
        }
    }

    /// Xwayland has died, and its apps with it. A new one on the same socket and cookie serves those that come later.
    fn replace_xwayland(&mut self) {
        let running = self.xwayland.take_if(|xwayland| matches!(xwayland.status, RunState::Running(..)));
        let Some(Xwayland { status: RunState::Running(server, number), config, cookie, crashes }) = running else {
            return;
        };
        server.sources.into_iter().for_each(|source| self.event_loop.remove(source));
        let reason = format!("Xwayland has ended ({})", server.process.exit_report());
        tracing::warn!(reason);
        self.disconnect_client(server.client.id());
        if let Some(global) = server.connectors {
            self.display.remove_global::<Self>(global);
        }
        self.windows.forget_x11();
        self.x11_took_selection(Selection::Clipboard, Vec::new());
        self.x11_took_selection(Selection::Primary, Vec::new());

        let crashes = crashes + 1;
        let status = match server.ready && crashes < MAX_CRASHES {
            true => self.run_xwayland(number, cookie, &config),
            false => RunState::Lost(reason.clone()),
        };
        if matches!(status, RunState::Running(..)) {
            self.reporter
                .emit(Event::Failed(format!("{reason}, and the X11 apps with it. A new one serves later apps")));
        }
        self.set_xwayland(Xwayland { status, config, cookie, crashes });
    }

    fn run_xwayland(&mut self, number: DisplayNumber, cookie: Cookie, config: &XwaylandConfig) -> RunState {
        let spawned = spawn(config, &number, self.windows.stack.screen(), self.windows.stack.scale());
        match spawned.and_then(|spawned| self.connect_xwayland(spawned, &number, cookie, config)) {
            Ok(server) => RunState::Running(server, number),
            Err(failure) => RunState::Lost(failure.to_string()),
        }
    }

    fn set_xwayland(&mut self, xwayland: Xwayland) {
        if let RunState::Lost(reason) = &xwayland.status {
            self.reporter.emit(Event::Failed(reason.clone()));
        }
        self.xwayland = Some(xwayland);
        self.offer_selections_to_x11();
    }

    fn connect_xwayland(
        &mut self,
        (process, connections): Spawned,
        number: &DisplayNumber,
        cookie: Cookie,
        config: &XwaylandConfig,
    ) -> Result<Box<Server>, Failure> {
        let client = self.add_client(connections.wayland, UnixStream::pair()?, Role::Xwayland)?;
        let endpoint = wm::Endpoint { socket: number.socket.path.clone(), cookie };
        let (mode, keeps_background) = (config.mode, config.options.keeps_background);
        let (monitors, scale) = (self.windows.stack.monitors().clone(), self.windows.stack.scale());
        let setup = wm::Setup { endpoint, mode, keeps_background, monitors, scale };
        let (commands, events) = wm::spawn(connections.wm, setup)?;
        let event_source = self.event_loop.insert_source(events, |event, (), state| match event {
            channel::Event::Msg(event) => state.handle_wm_event(event),
            channel::Event::Closed => state.replace_xwayland(),
        });
        let event_source = event_source.map_err(|error| error.error)?;
        let output = Generic::new(process.output.try_clone()?, Interest::READ, Mode::Edge);
        let output_source = self.event_loop.insert_source(output, |_, _, state| {
            state.x11_server_mut().into_iter().for_each(|server| server.process.read_output());
            Ok(PostAction::Continue)
        })?;

        self.status.set_x11(describe(number, Some(process.pid())));
        Ok(Box::new(Server {
            process,
            sources: [output_source, event_source],
            client,
            shell: None,
            commands,
            ready: false,
            admission: None,
            sent: 0,
            done: 0,
            order: Vec::new(),
            work_area: None,
            focus: Focus::UnderPointer,
            focus_taken: None,
            root: None,
            follows_outputs: false,
            connectors: None,
            outdated: Vec::new(),
            changes: 0,
            painted: 0,
            keyboard_surface: None,
        }))
    }
}
