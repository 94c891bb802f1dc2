//! The connections of Wayland clients, and the limits that contain a hostile one.
//!
//! wayland-server reads a client until its socket is empty, and keeps whatever files it passes. So it gets no client's
//! socket. A [`Relay`] sits between them, forwards a bounded amount per loop iteration, and lets us count resources.

mod files;
mod listener;
mod objects;
mod quota;
mod relay;

use std::ffi::CString;
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::sys::epoll::{Epoll, EpollCreateFlags, EpollEvent, EpollFlags, EpollTimeout};
use nix::sys::socket::{getsockopt, sockopt};
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::{Interest, LoopHandle, Mode, PostAction, RegistrationToken};
use smithay::wayland::compositor::CompositorClientState;
use wayland_server::backend::{ClientData, ClientId, DisconnectReason};
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{Client, Display, Resource};

use self::files::PassedFiles;
pub use self::listener::bind;
use self::objects::Objects;
use self::relay::Relay;
use crate::display::thread::catch_failure;
use crate::display::{Failure, State};
use crate::protocols::scale::units_per_pixel;
use crate::{Event, Scale};

/// How much a client may leave unread, beyond what its socket holds.
pub const MAX_BACKLOG_BYTES: usize = 1 << 20;
/// A client's share of one loop iteration, and how many clients get theirs. epoll returns them in rotation.
const CHUNKS_PER_ITERATION: usize = 4;
const CLIENTS_PER_ITERATION: usize = 16;
/// Xwayland serves many apps, and dies when it finds its socket full, so it gets this many shares.
const XWAYLAND_SHARES: usize = 16;
/// The `wl_display.error.no_memory` code.
const NO_MEMORY: u32 = 2;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Role {
    App,
    /// Serves all X11 apps. The window manager limits their windows, and disconnects them one app at a time.
    Xwayland,
}

pub struct ClientState {
    pub compositor: CompositorClientState,
    pub scale: Scale,
    /// From the kernel. wayland-server knows only our own.
    pub pid: Option<u32>,
    is_gone: AtomicBool,
}

impl ClientData for ClientState {
    fn disconnected(&self, _client: ClientId, _reason: DisconnectReason) {
        self.is_gone.store(true, Ordering::Relaxed);
    }
}

pub struct Clients {
    conns: Vec<Connection>,
    sockets: Epoll,
    listener: Option<RegistrationToken>,
}

struct Connection {
    client: Client,
    data: Arc<ClientState>,
    role: Role,
    relay: Relay,
    awaited: EpollFlags,
    objects: Objects,
    files: PassedFiles,
}

/// Whether a client has more to read after its share.
#[derive(Eq, PartialEq)]
enum Remaining {
    Nothing,
    More,
}

impl Connection {
    fn is_gone(&self) -> bool {
        self.data.is_gone.load(Ordering::Relaxed)
    }

    fn interest(&self) -> EpollEvent {
        EpollEvent::new(self.awaited, self.relay.outer.as_raw_fd() as u64)
    }

    /// Forwards the client's share of this iteration. Fails if it has disconnected.
    fn pass_requests(&mut self) -> io::Result<Remaining> {
        let passed = (0..CHUNKS_PER_ITERATION).try_for_each(|_| {
            self.relay.pass_requests(|chunk| {
                self.files.record(&chunk.files);
                if self.role == Role::App {
                    self.objects.record_requests(&chunk.bytes);
                }
            })
        });
        match passed {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(Remaining::Nothing),
            passed => passed.map(|()| Remaining::More),
        }
    }
}

impl Clients {
    pub fn new(event_loop: &LoopHandle<'static, State>) -> Result<Self, Failure> {
        let sockets = Epoll::new(EpollCreateFlags::EPOLL_CLOEXEC)?;
        // This only wakes the loop: every iteration dispatches the clients.
        let wakeup = Generic::new(sockets.0.try_clone()?, Interest::READ, Mode::Level);
        event_loop.insert_source(wakeup, |_, _, _| Ok(PostAction::Continue))?;
        Ok(Self { conns: Vec::new(), sockets, listener: None })
    }

    /// Whether a client has been disconnected, and needs a loop iteration to free its resources.
    pub fn any_gone(&self) -> bool {
        self.conns.iter().any(Connection::is_gone)
    }

    pub fn is_connected(&self, client: &Client) -> bool {
        self.connected().any(|conn| conn.client == *client)
    }

    pub fn record_commit(&mut self, surface: &WlSurface) {
        self.conns.iter_mut().for_each(|conn| conn.objects.record_commit(&surface.id()));
    }

    /// Lets the next keymap through to Xwayland, even if it is the first that Xwayland gets.
    ///
    /// The display's first keymap is the one that Xwayland starts with, and it would run xkbcomp to learn that. Smithay
    /// always sends it, as Xwayland's first file. So the relay passes a file that cannot be mapped, which Xwayland ignores.
    pub fn stop_withholding_keymap(&mut self) {
        self.conns.iter_mut().for_each(|conn| conn.relay.replace_next_file(None));
    }

    fn connected(&self) -> impl Iterator<Item = &Connection> {
        self.conns.iter().filter(|conn| !conn.is_gone())
    }
}

impl State {
    /// `inner` and `server_end` are a new socket pair, for the client's [`Relay`].
    pub fn add_client(
        &mut self,
        socket: UnixStream,
        (inner, server_end): (UnixStream, UnixStream),
        role: Role,
    ) -> io::Result<Client> {
        let pid = u32::try_from(getsockopt(&socket, sockopt::PeerCredentials)?.pid()).ok().filter(|&pid| pid != 0);
        let scale = if role == Role::App { self.windows.stack.scale() } else { Scale::ONE };
        let compositor = CompositorClientState::default();
        compositor.set_client_scale(units_per_pixel(scale));
        let data = Arc::new(ClientState { compositor, scale, pid, is_gone: AtomicBool::new(false) });

        let mut relay = Relay::new(socket, inner);
        if role == Role::Xwayland && self.keyboard.has_first_keymap() {
            relay.replace_next_file(File::open("/dev/null").ok().map(Into::into));
        }
        let client = self.display.insert_client(server_end, data.clone())?;
        let (awaited, objects, files) = (EpollFlags::EPOLLIN, Objects::default(), PassedFiles::default());
        let conn = Connection { client: client.clone(), data, role, relay, awaited, objects, files };
        if self.clients.sockets.add(&conn.relay.outer, conn.interest()).is_err() {
            self.disconnect_client(client.id());
        }
        self.clients.conns.push(conn);
        Ok(client)
    }

    pub fn disconnect_client(&self, client: ClientId) {
        self.display.backend_handle().kill_client(client, DisconnectReason::ConnectionClosed);
    }

    /// Disconnects a misbehaving client, and sends the reason to both it and the display's owner.
    pub fn evict(&self, client: ClientId, reason: fmt::Arguments) {
        let Some(conn) = self.clients.connected().find(|conn| conn.client.id() == client) else { return };
        let (backend, mut wl_display) = (self.display.backend_handle(), None);
        let _ = backend.with_all_objects_for(client.clone(), |object| _ = wl_display.get_or_insert(object));
        if let (Some(object), Ok(message)) = (wl_display, CString::new(format!("disconnected: {reason}"))) {
            backend.post_error(object, NO_MEMORY, message);
        }
        self.disconnect_client(client);
        self.reporter.emit(match conn.role {
            Role::App => Event::eviction(conn.data.pid, reason),
            Role::Xwayland => Event::Evicted(format!("Xwayland was disconnected, and all X11 apps with it: {reason}.")),
        });
    }

    /// Handles one iteration's requests, and disconnects the clients that exceed a limit.
    pub fn dispatch_clients(&mut self, display: &mut Display<Self>) {
        let mut ready = [EpollEvent::empty(); CLIENTS_PER_ITERATION];
        let count = self.clients.sockets.wait(&mut ready, EpollTimeout::ZERO).unwrap_or(0);
        for event in &ready[..count] {
            if let Some(index) = self.clients.conns.iter().position(|conn| conn.interest().data() == event.data()) {
                let shares = if self.clients.conns[index].role == Role::Xwayland { XWAYLAND_SHARES } else { 1 };
                (0..shares).find(|_| self.dispatch_client(index, display) == Remaining::Nothing);
            }
        }
        self.enforce_quotas();
        self.replace_disconnected_xwayland();
        self.free_gone_clients(display);
    }

    fn dispatch_client(&mut self, index: usize, display: &mut Display<Self>) -> Remaining {
        let conn = &mut self.clients.conns[index];
        let (client, remaining) = (conn.client.id(), conn.pass_requests());
        // Smithay 0.7 panics on some requests that break the protocol, such as resizing a pool to nothing.
        let handled = catch_failure(|| {
            let _ = display.backend().dispatch_single_client(self, client.clone());
            Ok(())
        });
        let conn = &mut self.clients.conns[index];
        if handled.is_err() {
            self.evict(client, format_args!("it sent a request that could not be handled"));
        } else if remaining.is_err() {
            self.disconnect_client(client);
        } else if conn.role == Role::App
            && let Some(interface) = conn.objects.recount(&self.display.backend_handle(), client.clone())
        {
            self.evict(client, format_args!("it piled up requests in a {interface}"));
        }
        remaining.unwrap_or(Remaining::Nothing)
    }

    pub fn flush_clients(&mut self, display: &mut Display<Self>) {
        let Clients { conns, sockets, .. } = &mut self.clients;
        for conn in conns {
            let mut has_more = true;
            while has_more {
                let flushed = display.backend().flush(Some(conn.client.id()));
                has_more = flushed.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
                conn.relay.pass_events();
            }
            let mut awaited = EpollFlags::EPOLLIN;
            awaited.set(EpollFlags::EPOLLOUT, conn.relay.backlog().next().is_some());
            if std::mem::replace(&mut conn.awaited, awaited) != awaited {
                // If this fails, the backlog still goes out in later iterations.
                let _ = sockets.modify(&conn.relay.outer, &mut conn.interest());
            }
        }
        let unread = |conn: &Connection| conn.relay.backlog().map(|chunk| chunk.bytes.len()).sum::<usize>();
        for conn in self.clients.connected().filter(|conn| unread(conn) > MAX_BACKLOG_BYTES) {
            self.evict(conn.client.id(), format_args!("it left more than {MAX_BACKLOG_BYTES} bytes of events unread"));
        }
    }

    /// Clients' objects refer back to the `Display`, so dropping it would leave their files open.
    pub fn disconnect_all(&mut self, display: &mut Display<Self>) {
        self.clients.conns.iter().for_each(|conn| self.disconnect_client(conn.client.id()));
        self.free_gone_clients(display);
    }

    fn free_gone_clients(&mut self, display: &mut Display<Self>) {
        let gone: Vec<Connection> = self.clients.conns.extract_if(.., |conn| conn.is_gone()).collect();
        for mut conn in gone {
            // This fails, since the client is dead, but frees its resources as a side effect.
            let _ = display.backend().dispatch_single_client(self, conn.client.id());
            conn.relay.pass_events();
            let _ = self.clients.sockets.delete(&conn.relay.outer);
        }
    }
}
