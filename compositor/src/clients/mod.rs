//! The connections of Wayland clients, and the bounds that keep a hostile one a small problem.
//!
//! wayland-server reads a client until it falls silent, and keeps whatever files it passes. So it gets no client's
//! socket. A [`Relay`] stands between them, passes on a little in each turn of the loop, and lets us count.

mod allowance;
mod files;
mod listener;
mod objects;
mod relay;

use std::ffi::CString;
use std::fmt;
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

use self::files::Passed;
use self::objects::Objects;
use self::relay::Relay;
use crate::display::thread::contained;
use crate::display::{Failure, State};
use crate::protocols::scale::units_per_pixel;
use crate::{Event, Scale};

/// How much a client may leave unread, beyond what its socket holds.
pub const MAX_BACKLOG_BYTES: usize = 1 << 20;
/// A client's share of one turn of the loop, and how many clients get theirs. The kernel takes them in rotation.
const PARCELS_PER_TURN: usize = 4;
const CLIENTS_PER_TURN: usize = 16;
/// Xwayland speaks for many apps, and dies when it finds its socket full, so it gets this many shares.
const XWAYLAND_SHARES: usize = 16;
/// The error of `wl_display` for a server that has no room for what a client wants.
const NO_MEMORY: u32 = 2;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Role {
    App,
    /// It speaks for all X11 apps, whose windows the window manager bounds one app at a time.
    Xwayland,
}

/// What handlers can learn about a client.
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
    links: Vec<Link>,
    /// Watches the clients' own sockets.
    sockets: Epoll,
    /// The listening socket's place in the event loop.
    listener: Option<RegistrationToken>,
}

struct Link {
    client: Client,
    data: Arc<ClientState>,
    role: Role,
    relay: Relay,
    awaited: EpollFlags,
    objects: Objects,
    files: Passed,
}

/// What a client still has to say after its share.
#[derive(Eq, PartialEq)]
enum Rest {
    Nothing,
    More,
}

impl Link {
    fn is_gone(&self) -> bool {
        self.data.is_gone.load(Ordering::Relaxed)
    }

    fn interest(&self) -> EpollEvent {
        EpollEvent::new(self.awaited, self.relay.outer.as_raw_fd() as u64)
    }

    /// Passes on the client's share of this turn. Fails if it has left.
    fn pass_requests(&mut self) -> io::Result<Rest> {
        let passed = (0..PARCELS_PER_TURN).try_for_each(|_| {
            self.relay.pass_requests(|parcel| {
                self.files.note(&parcel.files);
                if self.role == Role::App {
                    self.objects.note_requests(&parcel.bytes);
                }
            })
        });
        match passed {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(Rest::Nothing),
            passed => passed.map(|()| Rest::More),
        }
    }
}

impl Clients {
    pub fn new(event_loop: &LoopHandle<'static, State>) -> Result<Self, Failure> {
        let sockets = Epoll::new(EpollCreateFlags::EPOLL_CLOEXEC)?;
        // This only wakes the loop: every turn hears the clients.
        let bell = Generic::new(sockets.0.try_clone()?, Interest::READ, Mode::Level);
        event_loop.insert_source(bell, |_, _, _| Ok(PostAction::Continue))?;
        Ok(Self { links: Vec::new(), sockets, listener: None })
    }

    /// Whether one has been cut off, and needs a turn in which what it owns is freed.
    pub fn any_gone(&self) -> bool {
        self.links.iter().any(Link::is_gone)
    }

    pub fn note_commit(&mut self, surface: &WlSurface) {
        self.links.iter_mut().for_each(|link| link.objects.note_commit(&surface.id()));
    }

    fn living(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| !link.is_gone())
    }
}

impl State {
    /// `inner` and `its_end` are a fresh pair of sockets, for the client's [`Relay`].
    pub fn admit_client(
        &mut self,
        socket: UnixStream,
        (inner, its_end): (UnixStream, UnixStream),
        role: Role,
    ) -> io::Result<Client> {
        let pid = u32::try_from(getsockopt(&socket, sockopt::PeerCredentials)?.pid()).ok().filter(|&pid| pid != 0);
        let scale = if role == Role::App { self.windows.stack.scale() } else { Scale::ONE };
        let compositor = CompositorClientState::default();
        compositor.set_client_scale(units_per_pixel(scale));
        let data = Arc::new(ClientState { compositor, scale, pid, is_gone: AtomicBool::new(false) });

        let relay = Relay::new(socket, inner);
        let client = self.display.insert_client(its_end, data.clone())?;
        let (awaited, objects, files) = (EpollFlags::EPOLLIN, Objects::default(), Passed::default());
        let link = Link { client: client.clone(), data, role, relay, awaited, objects, files };
        if self.clients.sockets.add(&link.relay.outer, link.interest()).is_err() {
            self.dismiss_client(client.id());
        }
        self.clients.links.push(link);
        Ok(client)
    }

    pub fn dismiss_client(&self, client: ClientId) {
        self.display.backend_handle().kill_client(client, DisconnectReason::ConnectionClosed);
    }

    /// Disconnects a client for its conduct, and tells both it and the display's owner why.
    pub fn expel(&self, client: ClientId, reason: fmt::Arguments) {
        let Some(link) = self.clients.living().find(|link| link.client.id() == client) else { return };
        let (backend, mut wl_display) = (self.display.backend_handle(), None);
        let _ = backend.with_all_objects_for(client.clone(), |object| _ = wl_display.get_or_insert(object));
        if let (Some(object), Ok(message)) = (wl_display, CString::new(format!("disconnected: {reason}"))) {
            backend.post_error(object, NO_MEMORY, message);
        }
        self.dismiss_client(client);
        self.reporter.tell(match link.role {
            Role::App => Event::expulsion(link.data.pid, reason),
            Role::Xwayland => {
                Event::Expelled(format!("Xwayland was disconnected, and all X11 apps with it: {reason}."))
            }
        });
    }

    /// Handles the requests of one turn, and leaves only clients that are within their bounds.
    pub fn hear_clients(&mut self, display: &mut Display<Self>) {
        let mut ready = [EpollEvent::empty(); CLIENTS_PER_TURN];
        let count = self.clients.sockets.wait(&mut ready, EpollTimeout::ZERO).unwrap_or(0);
        for event in &ready[..count] {
            if let Some(index) = self.clients.links.iter().position(|link| link.interest().data() == event.data()) {
                let shares = if self.clients.links[index].role == Role::Xwayland { XWAYLAND_SHARES } else { 1 };
                (0..shares).find(|_| self.hear(index, display) == Rest::Nothing);
            }
        }
        self.enforce_allowances();
        self.free_gone_clients(display);
    }

    fn hear(&mut self, index: usize, display: &mut Display<Self>) -> Rest {
        let link = &mut self.clients.links[index];
        let (client, rest) = (link.client.id(), link.pass_requests());
        // Smithay 0.7 panics on some requests that break the protocol, such as resizing a pool to nothing.
        let handled = contained(|| {
            let _ = display.backend().dispatch_single_client(self, client.clone());
            Ok(())
        });
        let link = &mut self.clients.links[index];
        if handled.is_err() {
            self.expel(client, format_args!("it sent a request that could not be handled"));
        } else if rest.is_err() {
            self.dismiss_client(client);
        } else if link.role == Role::App
            && let Some(interface) = link.objects.recount(&self.display.backend_handle(), client.clone())
        {
            self.expel(client, format_args!("it piled up requests in a {interface}"));
        }
        rest.unwrap_or(Rest::Nothing)
    }

    pub fn answer_clients(&mut self, display: &mut Display<Self>) {
        let Clients { links, sockets, .. } = &mut self.clients;
        for link in links {
            let mut has_more = true;
            while has_more {
                let flushed = display.backend().flush(Some(link.client.id()));
                has_more = flushed.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
                link.relay.pass_events();
            }
            let mut awaited = EpollFlags::EPOLLIN;
            awaited.set(EpollFlags::EPOLLOUT, link.relay.backlog().next().is_some());
            if std::mem::replace(&mut link.awaited, awaited) != awaited {
                // Should this fail, the backlog still goes out in later turns.
                let _ = sockets.modify(&link.relay.outer, &mut link.interest());
            }
        }
        let unread = |link: &Link| link.relay.backlog().map(|parcel| parcel.bytes.len()).sum::<usize>();
        for link in self.clients.living().filter(|link| unread(link) > MAX_BACKLOG_BYTES) {
            self.expel(link.client.id(), format_args!("it left more than {MAX_BACKLOG_BYTES} bytes of events unread"));
        }
    }

    /// Clients' objects refer back to the `Display`, so dropping it would leave their files open.
    pub fn dismiss_everyone(&mut self, display: &mut Display<Self>) {
        self.clients.links.iter().for_each(|link| self.dismiss_client(link.client.id()));
        self.free_gone_clients(display);
    }

    fn free_gone_clients(&mut self, display: &mut Display<Self>) {
        let gone: Vec<Link> = self.clients.links.extract_if(.., |link| link.is_gone()).collect();
        for mut link in gone {
            // This fails, since the client is dead, and frees what it owns on the way.
            let _ = display.backend().dispatch_single_client(self, link.client.id());
            link.relay.pass_events();
            let _ = self.clients.sockets.delete(&link.relay.outer);
        }
    }
}
