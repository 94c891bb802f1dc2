//! A test display, and a real Wayland client of it that advances only by round trips.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;

use diorama_geometry::Size;
use futures::executor::block_on;
use tempfile::TempDir;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, delegate_noop};
use wayland_protocols::xdg::shell::client::xdg_surface::{self, XdgSurface};
use wayland_protocols::xdg::shell::client::xdg_toplevel::XdgToplevel;
use wayland_protocols::xdg::shell::client::xdg_wm_base::XdgWmBase;

use crate::{Compositor, Config, Event, Scale, Window, XwaylandConfig};

const SCREEN: Size = Size::new(400, 300);

pub fn config(folder: &TempDir, xwayland: Option<XwaylandConfig>) -> Config {
    let wayland_socket = folder.path().join("wayland");
    Config { name: "test".to_owned(), monitors: SCREEN.into(), scale: Scale::ONE, wayland_socket, xwayland }
}

pub struct Display {
    pub compositor: Compositor,
    pub events: mpsc::Receiver<Event>,
    pub folder: TempDir,
}

impl Display {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let config = config(&folder, None);
        let (sender, events) = mpsc::channel();
        let compositor = block_on(Compositor::start(config, move |event| drop(sender.send(event)))).unwrap();
        Self { compositor, events, folder }
    }

    pub fn connect(&self) -> Client {
        let socket = UnixStream::connect(self.folder.path().join("wayland")).unwrap();
        let (globals, queue) = registry_queue_init(&Connection::from_socket(socket).unwrap()).unwrap();
        let handle = queue.handle();
        Client {
            compositor: globals.bind(&handle, 4..=6, ()).unwrap(),
            shm: globals.bind(&handle, 1..=1, ()).unwrap(),
            shell: globals.bind(&handle, 1..=6, ()).unwrap(),
            queue,
        }
    }

    pub fn windows(&self) -> Vec<Window> {
        block_on(self.compositor.scene()).unwrap().windows
    }
}

/// It acknowledges every configure, and never answers a ping.
pub struct Client {
    queue: EventQueue<Handlers>,
    compositor: WlCompositor,
    shm: WlShm,
    shell: XdgWmBase,
}

pub struct Toplevel {
    pub surface: WlSurface,
    pub xdg: XdgSurface,
    pub role: XdgToplevel,
}

impl Client {
    pub fn round_trip(&mut self) -> bool {
        self.queue.roundtrip(&mut Handlers).is_ok()
    }

    /// A configured toplevel that has not painted.
    pub fn toplevel(&mut self) -> Toplevel {
        let handle = self.queue.handle();
        let surface = self.compositor.create_surface(&handle, ());
        let xdg = self.shell.get_xdg_surface(&surface, &handle, ());
        let role = xdg.get_toplevel(&handle, ());
        surface.commit();
        assert!(self.round_trip());
        Toplevel { surface, xdg, role }
    }

    /// Commits a buffer of one opaque colour.
    pub fn paint(&mut self, surface: &WlSurface, (width, height): (i32, i32), [red, green, blue]: [u8; 3]) -> WlBuffer {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[blue, green, red, 0].repeat((width * height) as usize)).unwrap();
        let pool = self.shm.create_pool(file.as_fd(), 4 * width * height, &self.queue.handle(), ());
        let buffer = pool.create_buffer(0, width, height, 4 * width, Format::Xrgb8888, &self.queue.handle(), ());
        surface.attach(Some(&buffer), 0, 0);
        surface.damage_buffer(0, 0, width, height);
        surface.commit();
        assert!(self.round_trip());
        buffer
    }
}

struct Handlers;

impl Dispatch<XdgSurface, ()> for Handlers {
    fn event(
        _: &mut Self,
        xdg: &XdgSurface,
        event: xdg_surface::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let xdg_surface::Event::Configure { serial } = event {
            xdg.ack_configure(serial);
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Handlers {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Handlers: WlCompositor);
delegate_noop!(Handlers: WlShmPool);
delegate_noop!(Handlers: ignore WlBuffer);
delegate_noop!(Handlers: ignore WlShm);
delegate_noop!(Handlers: ignore WlSurface);
delegate_noop!(Handlers: ignore XdgToplevel);
delegate_noop!(Handlers: ignore XdgWmBase);
