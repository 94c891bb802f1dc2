//! The display's own X server.
//!
//! Its window manager runs on a thread of its own and talks to the display's thread in [`messages`]. Smithay's
//! `X11Wm` makes blocking round trips instead, so a stopped Xwayland or an app that grabs the server would freeze the
//! whole display; it also shows no window on Xwayland before 23.1.

mod connectors;
mod cookie;
mod events;
mod lifetime;
pub mod messages;
mod number;
mod process;
mod root;
mod waits;
mod wm;
pub mod xdnd_messages;

use std::rc::Rc;

use diorama_geometry::Rect;
use futures::channel::oneshot;
use smithay::backend::renderer::utils::Buffer;
use smithay::reexports::calloop::{RegistrationToken, channel};
use smithay::wayland::compositor::get_role;
use smithay::wayland::shell::xdg::ShellClient;
use wayland_server::Client;
use wayland_server::backend::GlobalId;
use wayland_server::protocol::wl_surface::WlSurface;

use self::cookie::Cookie;
pub use self::lifetime::Prepared;
use self::messages::{Command, Focus, SurfaceId, Xid};
use self::number::DisplayNumber;
pub use self::number::reserve_x11_number;
use self::process::Process;
pub use self::root::RootPainted;
pub use self::waits::{CaughtUp, Ready, unresponsive};
use crate::XwaylandConfig;
use crate::display::State;
use crate::protocols::ping::Ping;

pub struct Xwayland {
    status: RunState,
    pub config: XwaylandConfig,
    cookie: Cookie,
    crashes: u32,
}

enum RunState {
    /// Until its first client connects. The sources watch the sockets.
    Unstarted(Vec<RegistrationToken>, DisplayNumber),
    Running(Box<Server>, DisplayNumber),
    /// Permanently, with the reason. The socket is gone, so X11 apps fail at once instead of waiting for it.
    Lost(String),
}

/// One run of Xwayland.
struct Server {
    process: Process,
    /// For its output, and for the events of its window manager.
    sources: [RegistrationToken; 2],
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
    /// The global that offers [`connectors`] to this run alone.
    connectors: Option<GlobalId>,
    /// Buffers of the root from before the last resize, which we keep from being used again.
    outdated: Vec<Buffer>,
    /// How often windows have changed, and how many of those changes the root's picture is known to show.
    changes: u64,
    painted: u64,
    keyboard_surface: Option<SurfaceId>,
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
            RunState::Unstarted(..) | RunState::Lost(_) => None,
        }
    }

    fn server_mut(&mut self) -> Option<&mut Server> {
        match &mut self.status {
            RunState::Running(server, _) => Some(server),
            RunState::Unstarted(..) | RunState::Lost(_) => None,
        }
    }
}

impl State {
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
}
