//! The X11 window manager. It speaks ICCCM and EWMH, and leaves every decision to the display's thread.
//!
//! On a rootless Xwayland each top-level window is a child of the root, and has a `wl_surface` of its own. On a rootful
//! one it is reparented into a frame, and X11 draws them all into the root.

mod atoms;
mod backlog;
mod commands;
mod dpi;
mod event_loops;
mod events;
mod fetches;
mod focus;
mod frames;
mod keymap;
mod lifetime;
mod modes;
mod outputs;
mod pictures;
mod probe_steps;
mod probes;
mod properties;
mod recording;
mod requests;
mod restores;
mod screen;
mod selection;
mod shapes;
mod states;
mod thread;
mod tray;
mod unmanaged;
mod xdnd;
mod xtest;

use std::collections::{HashMap, HashSet, VecDeque};
use std::os::unix::net::UnixStream;

use diorama_geometry::Rect;
use smithay::reexports::calloop::channel::SyncSender;
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Timestamp, WindowClass,
};
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::wrapper::ConnectionExt as _;

use self::atoms::Atoms;
use self::fetches::Fetches;
use self::focus::FocusState;
use self::frames::FrameWindow;
use self::modes::Modes;
use self::probes::Probes;
pub use self::recording::Endpoint;
use self::recording::Recorder;
use self::selection::WaylandOffer;
pub use self::thread::spawn;
use super::messages::{Picture, Properties, WindowEvent, WmEvent, Xid};
use crate::display::Failure;
use crate::windows::ConfiguredState;
use crate::windows::shape::Shape;
use crate::{Monitors, Scale, Selection, X11Mode};

type Outcome<T = ()> = Result<T, ReplyOrIdError>;
/// A connection, by the high bits that all of its ids have in common.
type ResourceBase = u32;

pub struct Setup {
    pub endpoint: Endpoint,
    pub mode: X11Mode,
    pub keeps_background: bool,
    pub monitors: Monitors,
    pub scale: Scale,
}

struct Wm {
    x: RustConnection,
    mode: X11Mode,
    monitors: Monitors,
    scale: Scale,
    root: Xid,
    /// Our own window, which is never mapped. It lies above the managed windows and beneath the popups.
    own: Xid,
    /// Our window whose surface takes keys while no other has the focus. Only a rootless Xwayland needs one.
    keyboard_window: Xid,
    atoms: Atoms,
    events: SyncSender<WmEvent>,
    /// Events that are read but not handled.
    backlog: VecDeque<(Event, SequenceNumber)>,
    /// The windows that are mapped or ask to be, as of the newest of those events.
    mapped: HashSet<Xid>,
    managed: HashMap<Xid, Managed>,
    /// The managed windows, oldest first.
    clients: Vec<Xid>,
    /// The override-redirect windows that are mapped, and their pids.
    popups: HashMap<Xid, Option<u32>>,
    /// Those of them whose window is on another workspace, and which must take no clicks.
    lowered_popups: Vec<Xid>,
    /// The override-redirect windows that are mapped, but only take input.
    input_only: HashSet<Xid>,
    focus: FocusState,
    /// The connection that last asked to grab the keyboard.
    keyboard_grabber: Option<ResourceBase>,
    recorder: Option<Recorder>,
    probes: Probes,
    offers: HashMap<Selection, WaylandOffer>,
    fetches: Fetches,
    xdnd: xdnd::Xdnd,
    modes: Modes,
    /// Whether each monitor has an output that is made from a connector, and Xwayland's own is turned off.
    has_connectors: bool,
    restores: restores::Restores,
    tray: Option<tray::Tray>,
}

/// A window from its request to be mapped until it is withdrawn.
#[derive(Default)]
struct Managed {
    properties: Properties,
    /// The sequence number just before the last read of `properties`, which include every earlier change.
    read_at: SequenceNumber,
    pid: Option<u32>,
    /// `None` until it is first placed.
    applied: Option<ConfiguredState>,
    /// Those of [`Atoms::own_states`] that it has.
    own_states: Vec<Atom>,
    frame: Option<FrameWindow>,
    shape: Shape,
    /// For an override-redirect window, which its app can move without asking: where it is.
    override_rect: Option<Rect>,
    /// Our requests to unmap it, for minimising, whose `UnmapNotify` is still to come. An event carries the number of the
    /// request that caused it, so one that the app has caused just before is not taken for ours.
    own_unmaps: Vec<SequenceNumber>,
    /// What it showed when it was minimised.
    last_picture: Option<Picture>,
    event_loop: event_loops::EventLoop,
}

/// A window can vanish at any moment, and a request about it then fails. Only a broken connection is fatal.
fn ignore_x11_error(outcome: Outcome) -> Outcome {
    match outcome {
        Err(ReplyOrIdError::X11Error(_)) => Ok(()),
        outcome => outcome,
    }
}

fn client_of(id: Xid, own_bits: u32) -> ResourceBase {
    id & !own_bits
}

impl Wm {
    /// Blocks until Xwayland has started.
    fn connect(socket: UnixStream, setup: &Setup, events: SyncSender<WmEvent>) -> Result<Self, Failure> {
        let x = RustConnection::connect_to_stream(DefaultStream::from_unix_stream(socket)?.0, 0)?;
        let root = x.setup().roots.first().ok_or("Xwayland has no screen")?.root;
        let atoms = Atoms::new(&x)?.reply()?;
        let mut wm = Self {
            xdnd: xdnd::Xdnd::new(&x)?,
            x,
            mode: setup.mode,
            monitors: setup.monitors.clone(),
            scale: setup.scale,
            root,
            own: x11rb::NONE,
            keyboard_window: x11rb::NONE,
            atoms,
            events,
            backlog: VecDeque::new(),
            mapped: HashSet::new(),
            managed: HashMap::new(),
            clients: Vec::new(),
            popups: HashMap::new(),
            lowered_popups: Vec::new(),
            input_only: HashSet::new(),
            focus: FocusState::default(),
            keyboard_grabber: None,
            recorder: None,
            probes: Probes::default(),
            offers: HashMap::new(),
            fetches: Fetches::default(),
            modes: Modes::default(),
            has_connectors: false,
            restores: HashMap::new(),
            tray: None,
        };
        wm.own = wm.create_hidden_window()?;
        Ok(wm)
    }

    fn admit_clients(&mut self) -> Outcome {
        ignore_x11_error(self.set_up_monitors())?;
        // Xwayland lets clients in once WM_S0 has had an owner.
        self.x.set_selection_owner(self.own, self.atoms.WM_S0, x11rb::CURRENT_TIME)?;
        if self.mode == X11Mode::Unmanaged {
            self.x.set_selection_owner(x11rb::NONE, self.atoms.WM_S0, x11rb::CURRENT_TIME)?;
        }
        Ok(())
    }

    /// X11 reports its time only in events, so this causes one.
    fn server_time(&mut self) -> Outcome<Timestamp> {
        self.set_property(self.own, self.atoms._DIORAMA_TIME, AtomEnum::CARDINAL, &[])?;
        self.x.flush()?;
        loop {
            match self.x.wait_for_event_with_sequence()? {
                (Event::PropertyNotify(event), _)
                    if event.window == self.own && event.atom == self.atoms._DIORAMA_TIME =>
                {
                    return Ok(event.time);
                }
                (event, sequence) => self.queue(event, sequence),
            }
        }
    }

    fn create_hidden_window(&self) -> Outcome<Xid> {
        let window = self.x.generate_id()?;
        let settings = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        self.x.create_window(0, window, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &settings)?;
        Ok(window)
    }

    fn is_own(&self, window: Xid) -> bool {
        let setup = self.x.setup();
        client_of(window, setup.resource_id_mask) == setup.resource_id_base
    }

    fn set_property(&self, window: Xid, name: Atom, kind: impl Into<Atom>, values: &[u32]) -> Outcome {
        self.x.change_property32(PropMode::REPLACE, window, name, kind, values)?;
        Ok(())
    }

    fn report(&self, event: WmEvent) {
        // Nobody listens once the display has ended. Xwayland is then killed, which ends this thread.
        let _ = self.events.send(event);
    }

    fn report_window(&self, window: Xid, event: WindowEvent) {
        self.report(WmEvent::Window(window, event));
    }
}
