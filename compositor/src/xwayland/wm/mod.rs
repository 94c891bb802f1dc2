//! The X11 window manager. It speaks ICCCM and EWMH, and leaves every decision to the display's thread.
//!
//! It does not reparent: each top-level window is a child of the root, and has a `wl_surface` of its own.

mod atoms;
mod backlog;
mod commands;
mod dpi;
mod event_loops;
mod events;
mod fetches;
mod keymap;
mod modes;
mod probes;
mod properties;
mod selection;

use std::collections::{HashMap, HashSet, VecDeque};
use std::io;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use diorama_geometry::Size;
use smithay::reexports::calloop::channel::{self, Channel, Sender, SyncSender};
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::{EventLoop, Interest, Mode, PostAction};
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Timestamp,
    WindowClass,
};
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::wrapper::ConnectionExt as _;

use self::atoms::Atoms;
use self::fetches::Fetches;
pub use self::modes::Endpoint;
use self::modes::Modes;
use self::probes::Probes;
use self::selection::Offer;
use super::messages::{Command, Properties, WindowEvent, WmEvent, Xid};
use crate::display::Failure;
use crate::windows::ConfiguredState;
use crate::{Scale, Selection};

/// When the display's thread is this far behind, the window manager waits for it.
const MAX_UNREAD_EVENTS: usize = 256;
/// The left-pointing arrow in X11's cursor font. Its mask is the next glyph.
const ARROW_GLYPH: u16 = 68;

type Outcome<T = ()> = Result<T, ReplyOrIdError>;
/// A connection, by the high bits that all of its ids have in common.
type Client = u32;

struct Wm {
    x: RustConnection,
    root: Xid,
    /// Our own window, which is never mapped.
    own: Xid,
    atoms: Atoms,
    events: SyncSender<WmEvent>,
    /// Events that are read but not handled.
    backlog: VecDeque<(Event, SequenceNumber)>,
    /// The windows that are mapped or ask to be, as of the newest of those events.
    mapped: HashSet<Xid>,
    managed: HashMap<Xid, Managed>,
    /// The override-redirect windows that are mapped, and their pids.
    popups: HashMap<Xid, Option<u32>>,
    focus: Option<Xid>,
    /// The request that last set the focus. Focus events from before it are out of date.
    focus_request: SequenceNumber,
    /// Where an app has moved the focus since we last set it.
    focus_taken: Option<Xid>,
    probes: Probes,
    offers: HashMap<Selection, Offer>,
    fetches: Fetches,
    modes: Modes,
}

/// A window from its request to be mapped until it is withdrawn.
struct Managed {
    properties: Properties,
    /// The sequence number just before the last read of `properties`, which include every earlier change.
    read_at: SequenceNumber,
    pid: Option<u32>,
    /// `None` until it is mapped.
    applied: Option<ConfiguredState>,
    event_loop: event_loops::EventLoop,
}

/// The event channel closes when the connection does, which is how the display detects that Xwayland has died.
pub fn spawn(
    socket: UnixStream,
    endpoint: Endpoint,
    screen: Size,
    scale: Scale,
) -> io::Result<(Sender<Command>, Channel<WmEvent>)> {
    let (commands, inbox) = channel::channel();
    let (outbox, events) = channel::sync_channel(MAX_UNREAD_EVENTS);
    std::thread::Builder::new().name("x11 wm".to_owned()).spawn(move || {
        if let Err(error) = run(socket, &endpoint, screen, scale, inbox, outbox) {
            tracing::debug!(%error, "the X11 window manager has ended");
        }
    })?;
    Ok((commands, events))
}

fn run(
    socket: UnixStream,
    endpoint: &Endpoint,
    screen: Size,
    scale: Scale,
    inbox: Channel<Command>,
    events: SyncSender<WmEvent>,
) -> Result<(), Failure> {
    let mut event_loop = EventLoop::<Vec<Command>>::try_new()?;
    let readable = Generic::new(socket.try_clone()?, Interest::READ, Mode::Level);
    event_loop.handle().insert_source(readable, |_, _, _| Ok(PostAction::Continue))?;
    let inbox = event_loop.handle().insert_source(inbox, |event, (), commands| {
        if let channel::Event::Msg(command) = event {
            commands.push(command);
        }
    });
    inbox.map_err(|error| error.error)?;

    let mut wm = Wm::connect(socket, events)?;
    wm.publish_scale(scale)?;
    match wm.watch_modes(endpoint) {
        Ok(switches) => {
            let readable = Generic::new(switches, Interest::READ, Mode::Edge);
            event_loop.handle().insert_source(readable, |_, _, _| Ok(PostAction::Continue))?;
        }
        Err(error) => tracing::debug!(%error, "switches of resolution cannot be watched"),
    }
    wm.become_manager(screen)?;
    loop {
        let (mut commands, is_idle) = (Vec::new(), wm.handle_events()?);
        let timeout = [wm.probes.next_timeout(), wm.fetches.time_left(), (!is_idle).then_some(Duration::ZERO)]
            .into_iter()
            .flatten()
            .min();
        event_loop.dispatch(timeout, &mut commands)?;
        commands.into_iter().try_for_each(|command| ignore_x11_error(wm.execute(command)))?;
        wm.handle_events()?;
        wm.advance_probes()?;
        wm.expire_stalled_fetch()?;
    }
}

/// A window can vanish at any moment, and a request about it then fails. Only a broken connection is fatal.
fn ignore_x11_error(outcome: Outcome) -> Outcome {
    match outcome {
        Err(ReplyOrIdError::X11Error(_)) => Ok(()),
        outcome => outcome,
    }
}

fn client_of(id: Xid, own_bits: u32) -> Client {
    id & !own_bits
}

impl Wm {
    /// Blocks until Xwayland has started.
    fn connect(socket: UnixStream, events: SyncSender<WmEvent>) -> Result<Self, Failure> {
        let x = RustConnection::connect_to_stream(DefaultStream::from_unix_stream(socket)?.0, 0)?;
        let root = x.setup().roots.first().ok_or("Xwayland has no screen")?.root;
        let atoms = Atoms::new(&x)?.reply()?;
        let mut wm = Self {
            x,
            root,
            own: x11rb::NONE,
            atoms,
            events,
            backlog: VecDeque::new(),
            mapped: HashSet::new(),
            managed: HashMap::new(),
            popups: HashMap::new(),
            focus: None,
            focus_request: 0,
            focus_taken: None,
            probes: Probes::default(),
            offers: HashMap::new(),
            fetches: Fetches::default(),
            modes: Modes::default(),
        };
        wm.own = wm.create_hidden_window()?;
        Ok(wm)
    }

    fn become_manager(&mut self, screen: Size) -> Outcome {
        let (x, atoms) = (&self.x, &self.atoms);
        let (font, cursor) = (x.generate_id()?, x.generate_id()?);
        x.open_font(font, b"cursor")?;
        x.create_glyph_cursor(cursor, font, font, ARROW_GLYPH, ARROW_GLYPH + 1, 0, 0, 0, u16::MAX, u16::MAX, u16::MAX)?;
        let events = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        x.change_window_attributes(self.root, &ChangeWindowAttributesAux::new().event_mask(events).cursor(cursor))?;
        x.composite_redirect_subwindows(self.root, Redirect::MANUAL)?;
        // X11's pointer starts in the middle, where it would hover over the first window. Ours starts in the corner.
        x.warp_pointer(x11rb::NONE, self.root, 0, 0, 0, 0, 0, 0)?;

        x.change_property8(PropMode::REPLACE, self.own, atoms._NET_WM_NAME, atoms.UTF8_STRING, b"Diorama")?;
        for window in [self.own, self.root] {
            self.set_property(window, atoms._NET_SUPPORTING_WM_CHECK, AtomEnum::WINDOW, &[self.own])?;
        }
        self.set_property(self.root, atoms._NET_SUPPORTED, AtomEnum::ATOM, &atoms.supported())?;
        self.set_property(self.root, atoms._NET_NUMBER_OF_DESKTOPS, AtomEnum::CARDINAL, &[1])?;
        self.set_property(self.root, atoms._NET_CURRENT_DESKTOP, AtomEnum::CARDINAL, &[0])?;
        self.publish_screen(screen)?;
        self.restack(&[])?;
        self.set_focus(None)?;
        self.watch_selections()?;
        self.watch_keymap()?;

        // Xwayland lets clients in once WM_S0 has an owner.
        for role in [self.atoms._NET_WM_CM_S0, self.atoms.WM_S0] {
            self.x.set_selection_owner(self.own, role, x11rb::CURRENT_TIME)?;
        }
        self.report(WmEvent::Ready);
        Ok(())
    }

    /// Handles the events that have arrived, but none that arrive meanwhile, so that a flood starves no command.
    ///
    /// Returns whether all requests are flushed and all read events handled, so that it is safe to sleep on the socket.
    fn handle_events(&mut self) -> Outcome<bool> {
        self.read_events()?;
        // An app's requests after a resolution switch are in the new pixels, so the switch is handled first.
        self.follow_modes()?;
        for _ in 0..self.backlog.len() {
            let Some((event, sequence)) = self.backlog.pop_front() else { break };
            ignore_x11_error(self.handle(event, sequence))?;
            self.read_events()?;
        }
        self.x.flush()?;
        Ok(!self.read_events()? && self.backlog.is_empty())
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
