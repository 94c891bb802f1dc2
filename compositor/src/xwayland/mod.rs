//! The display's own X server.
//!
//! Its window manager runs on a thread of its own and talks to the display's thread in [`messages`]. Smithay's
//! `X11Wm` makes blocking round trips instead, so a stopped Xwayland or an app that grabs the server would freeze the
//! whole display; it also shows no window on Xwayland before 23.1.

mod connectors;
mod events;
pub mod messages;
mod number;
mod process;
mod root;
mod waits;
mod wm;
pub mod xdnd_messages;

use std::os::unix::net::UnixStream;
use std::rc::Rc;

use diorama_geometry::{Rect, Size};
use futures::channel::oneshot;
use smithay::backend::renderer::utils::Buffer;
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::{Interest, Mode, PostAction, RegistrationToken, channel};
use smithay::wayland::compositor::get_role;
use smithay::wayland::shell::xdg::ShellClient;
use wayland_server::Client;
use wayland_server::protocol::wl_surface::WlSurface;

use self::messages::{Command, Focus, SurfaceId, Xid};
use self::number::DisplayNumber;
pub use self::number::reserve_x11_number;
use self::process::{Connections, Cookie, Process};
pub use self::root::RootPainted;
pub use self::waits::{CaughtUp, Ready, unresponsive};
use crate::clients::Role;
use crate::display::{Failure, State};
use crate::protocols::ping::Ping;
use crate::{Event, Scale, Selection, X11Server, XwaylandConfig};

const MAX_CRASHES: u32 = 5;

pub struct Xwayland {
    status: RunState,
    pub config: XwaylandConfig,
    cookie: Cookie,
    crashes: u32,
}

enum RunState {
    Running(Box<Server>, DisplayNumber),
    /// Permanently, with the reason. The socket is gone, so X11 apps fail at once instead of waiting for it.
    Lost(String),
}

/// One run of Xwayland.
struct Server {
    process: Process,
    output_source: RegistrationToken,
    client: Client,
    shell: Option<Rc<ShellClient>>,
    commands: channel::Sender<Command>,
    ready: bool,
    /// Keeps alive the wait after which clients are admitted.
    admission: Option<oneshot::Receiver<crate::Result<()>>>,
    /// How many commands have been sent, and how many of them are known to be done.
    sent: u64,
    done: u64,
    order: Vec<Xid>,
    work_area: Option<Rect>,
    focus: Focus,
    /// The window that has taken the focus since the last [`Xwayland::focus`].
    focus_taken: Option<Xid>,
    root: Option<WlSurface>,
    follows_outputs: bool,
    /// Buffers of the root from before the last resize, which we keep from being used again.
    outdated: Vec<Buffer>,
    /// How often windows have changed, and how many of those changes the root's picture is known to show.
    changes: u64,
    painted: u64,
    keyboard_surface: Option<SurfaceId>,
}

/// An Xwayland that loads its libraries while the rest of its display is made.
pub struct Launched {
    spawned: Spawned,
    number: DisplayNumber,
    config: XwaylandConfig,
    cookie: Cookie,
}

type Spawned = (Process, Connections);

impl Launched {
    pub fn new(config: XwaylandConfig, screen: Size, scale: Scale) -> Result<Self, Failure> {
        let number = DisplayNumber::claim(&config)?;
        let cookie = process::write_cookie(&config.auth_file, number.number, &config.options.cookies)
            .map_err(|error| format!("{} could not be written ({error})", config.auth_file.display()))?;
        Ok(Self { spawned: spawn(&config, &number, screen, scale)?, number, config, cookie })
    }
}

fn spawn(config: &XwaylandConfig, number: &DisplayNumber, screen: Size, scale: Scale) -> Result<Spawned, Failure> {
    Ok(Process::spawn(config, number, screen, scale).map_err(|error| format!("Xwayland could not be run ({error})"))?)
}

impl Xwayland {
    pub fn command(&mut self, command: Command) {
        if let Some(server) = self.server_mut() {
            server.sent += 1;
            server.changes += 1;
            let _ = server.commands.send(command);
        }
    }

    /// Passes on the order of windows and the work area, if they have changed.
    pub fn restack(&mut self, order: Vec<Xid>, work_area: Rect) {
        let Some(server) = self.server_mut() else { return };
        let has_new_area = server.work_area.replace(work_area) != Some(work_area);
        if server.order != order {
            server.order.clone_from(&order);
            self.command(Command::Restack(order));
        }
        if has_new_area {
            self.command(Command::WorkArea(work_area));
        }
    }

    /// Passes on the focus, if it has changed.
    pub fn focus(&mut self, focus: Focus) {
        let Some(server) = self.server_mut() else { return };
        let refocused = std::mem::replace(&mut server.focus, focus) != focus;
        let accepted = server.focus_taken.take().filter(|&taken| Focus::On(taken) == focus);
        if let Some(window) = accepted {
            self.command(Command::AcceptFocus(window));
        } else if refocused {
            self.command(Command::Focus(focus));
        }
    }

    pub fn record_shell(&mut self, client: &Client, shell: ShellClient) {
        if let Some(server) = self.server_mut().filter(|server| server.client == *client) {
            server.shell = Some(Rc::new(shell));
        }
    }

    pub fn ping(&self) -> Option<Ping> {
        self.server().filter(|server| server.ready)?.shell.clone().map(Ping::new)
    }

    fn server(&self) -> Option<&Server> {
        match &self.status {
            RunState::Running(server, _) => Some(server),
            RunState::Lost(_) => None,
        }
    }

    fn server_mut(&mut self) -> Option<&mut Server> {
        match &mut self.status {
            RunState::Running(server, _) => Some(server),
            RunState::Lost(_) => None,
        }
    }
}

impl State {
    pub fn adopt_xwayland(&mut self, Launched { config, number, cookie, spawned }: Launched) -> Result<(), Failure> {
        let status = RunState::Running(self.connect_xwayland(spawned, &number, cookie, &config)?, number);
        self.xwayland = Some(Xwayland { status, config, cookie, crashes: 0 });
        Ok(())
    }

    pub fn xwayland_crashes(&self) -> u32 {
        self.xwayland.as_ref().map_or(0, |xwayland| xwayland.crashes)
    }

    pub fn command_x11(&mut self, command: Command) {
        if let Some(xwayland) = &mut self.xwayland {
            xwayland.command(command);
        }
    }

    /// Looked up at each use, because the id and the surface arrive on different connections and in either order.
    pub fn x11_surface(&self, id: Option<SurfaceId>) -> Option<WlSurface> {
        let client = &self.xwayland.as_ref()?.server()?.client;
        let surface = client.object_from_protocol_id(&self.display, id?.0).ok()?;
        // One with a role is a cursor that has inherited the number of a closed window's surface.
        get_role(&surface).is_none().then_some(surface)
    }

    fn x11_server_mut(&mut self) -> Option<&mut Server> {
        self.xwayland.as_mut()?.server_mut()
    }

    fn connect_xwayland(
        &mut self,
        spawned: Spawned,
        number: &DisplayNumber,
        cookie: Cookie,
        config: &XwaylandConfig,
    ) -> Result<Box<Server>, Failure> {
        let ((process, connections), scale) = (spawned, self.windows.stack.scale());
        let client = self.add_client(connections.wayland, UnixStream::pair()?, Role::Xwayland)?;
        let endpoint = wm::Endpoint { socket: number.socket.path.clone(), cookie };
        let (mode, keeps_background) = (config.mode, config.options.keeps_background);
        let setup =
            wm::Setup { endpoint, mode, keeps_background, monitors: self.windows.stack.monitors().clone(), scale };
        let (commands, events) = wm::spawn(connections.wm, setup)?;
        let event_source = self.event_loop.insert_source(events, |event, (), state| match event {
            channel::Event::Msg(event) => state.handle_wm_event(event),
            channel::Event::Closed => state.replace_xwayland(),
        });
        event_source.map_err(|error| error.error)?;
        let output = Generic::new(process.output.try_clone()?, Interest::READ, Mode::Edge);
        let output_source = self.event_loop.insert_source(output, |_, _, state| {
            state.x11_server_mut().into_iter().for_each(|server| server.process.read_output());
            Ok(PostAction::Continue)
        })?;

        let (socket, lock) = (number.socket.path.clone(), number.lock.path.clone());
        let usual_socket = number::usual_socket(number.number);
        self.status.set_x11(X11Server { number: number.number, pid: process.pid(), socket, usual_socket, lock });
        Ok(Box::new(Server {
            process,
            output_source,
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
            outdated: Vec::new(),
            changes: 0,
            painted: 0,
            keyboard_surface: None,
        }))
    }

    /// Xwayland has died, and its apps with it. A new one on the same socket and cookie serves those that come later.
    fn replace_xwayland(&mut self) {
        let Some(Xwayland { status: RunState::Running(server, number), config, cookie, crashes }) =
            self.xwayland.take()
        else {
            return;
        };
        self.event_loop.remove(server.output_source);
        let reason = format!("Xwayland has ended ({})", server.process.exit_report());
        tracing::warn!(reason);
        self.disconnect_client(server.client.id());
        self.windows.forget_x11();
        self.x11_took_selection(Selection::Clipboard, Vec::new());
        self.x11_took_selection(Selection::Primary, Vec::new());

        let crashes = crashes + 1;
        let is_replaced = server.ready && crashes < MAX_CRASHES;
        let (screen, scale) = (self.windows.stack.screen(), self.windows.stack.scale());
        let successor = if is_replaced { spawn(&config, &number, screen, scale) } else { Err(reason.as_str().into()) };
        let status = match successor.and_then(|spawned| self.connect_xwayland(spawned, &number, cookie, &config)) {
            Ok(server) => {
                self.reporter
                    .emit(Event::Failed(format!("{reason}, and the X11 apps with it. A new one serves later apps")));
                RunState::Running(server, number)
            }
            Err(failure) => {
                self.reporter.emit(Event::Failed(failure.to_string()));
                RunState::Lost(failure.to_string())
            }
        };
        self.xwayland = Some(Xwayland { status, config, cookie, crashes });
        self.offer_selections_to_x11();
    }
}
