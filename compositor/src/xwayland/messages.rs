//! The messages between the display's thread and the window manager's thread.

use std::os::fd::OwnedFd;

use diorama_geometry::{Point, Rect, Size};
use futures::channel::oneshot;
pub use x11rb::protocol::xproto::{SelectionRequestEvent as SelectionRequest, Window as Xid};

use crate::input::acknowledgment::Level;
use crate::input::drag::Grip;
use crate::windows::ConfiguredState;
use crate::windows::placement::SizeLimits;
use crate::{Selection, WindowChange, WindowState};

/// To the window manager.
pub enum Command {
    /// Gives a window its place and state. The first also maps it.
    Apply(Xid, ConfiguredState),
    /// All managed windows, topmost first.
    Restack(Vec<Xid>),
    Focus(Option<Xid>),
    /// Agrees to a [`WmEvent::FocusTaken`].
    AcceptFocus(Xid),
    Close(Xid),
    Disconnect(Xid),
    ScreenResized(Size),
    /// Comes back as [`WmEvent::CaughtUp`] once X11 has done all earlier commands, and the app, if any, has caught up.
    CatchUp(Option<AppProbe>, oneshot::Sender<()>),
    /// Offers these MIME types to X11 apps. None withdraws the offer.
    OfferSelection(Selection, Vec<String>),
    /// Comes back as [`WmEvent::SelectionFetched`], unless the owner refuses.
    FetchSelection {
        which: Selection,
        mime: String,
        pipe: OwnedFd,
    },
    AnswerSelection(SelectionRequest, Option<Vec<u8>>),
}

pub enum WmEvent {
    /// X11 clients are being accepted.
    Ready,
    Window(Xid, WindowEvent),
    /// An app has moved the focus to this window itself.
    FocusTaken(Xid),
    WantsDrag(Xid, Grip),
    Evicted(crate::Event),
    /// An X11 client has changed the keymap.
    KeymapOverridden,
    /// X11's focus was on no window, so keys have been lost. It has been put back.
    FocusDropped,
    CaughtUp(oneshot::Sender<()>),
    /// An X11 app offers these MIME types, or has withdrawn its offer if there are none.
    SelectionTaken(Selection, Vec<String>),
    SelectionWanted {
        which: Selection,
        mime: String,
        request: SelectionRequest,
    },
    SelectionFetched {
        pipe: OwnedFd,
        bytes: Vec<u8>,
    },
}

pub enum WindowEvent {
    /// A window asks to be mapped, and waits for its first [`Command::Apply`].
    Opened {
        rect: Rect,
        pid: Option<u32>,
        mode: Option<Size>,
        properties: Properties,
        states: Vec<WindowState>,
        is_modal: bool,
    },
    PopupOpened {
        origin: Point,
        pid: Option<u32>,
        mode: Option<Size>,
        transient_for: Option<Xid>,
    },
    PopupMoved(Point),
    Paired(SurfaceId),
    /// The app has had time to draw the newly mapped window.
    Drawn,
    PropertiesChanged(Properties),
    /// The resolution from which we are to stretch it, since its app has switched to that and Xwayland does not.
    ModeSwitched(Option<Size>),
    Closed,
    WantsFocus,
    WantsRaising,
    WantsPlace(WindowChange),
    WantsState(WindowState, StateAction),
}

/// The number of a `wl_surface` on Xwayland's connection. It may arrive before the surface does.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceId(pub u32);

#[derive(Clone, Copy, Debug)]
pub enum StateAction {
    Off,
    On,
    Toggle,
}

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Properties {
    pub title: String,
    pub class: String,
    pub transient_for: Option<Xid>,
    pub limits: SizeLimits,
    pub placement: PlacedBy,
    pub passive: bool,
    /// Whether it expects the desktop to give it a title bar.
    pub framed: bool,
    /// Whether a position that it asks for is that of its content. Otherwise it is the corner of its frame.
    pub places_content: bool,
    pub protocols: WmProtocols,
    /// The resolution that the app believes it has switched the screen to.
    pub video_mode: Option<Size>,
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct WmProtocols {
    pub delete: bool,
    pub take_focus: bool,
    pub ping: bool,
}

/// Who chose the position that a window was created with.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum PlacedBy {
    #[default]
    Nobody,
    Program,
    User,
}

impl PlacedBy {
    /// Many toolkits claim to have chosen the corner of the screen when they have chosen nothing.
    pub fn asks_for(self, position: Point) -> Option<Point> {
        (self == Self::User || (self == Self::Program && position != Point::default())).then_some(position)
    }
}

/// Asks whether the app of a window has handled its input.
#[derive(Clone, Copy, Debug)]
pub struct AppProbe {
    pub window: Xid,
    pub level: Level,
    /// Whether it answers a ping while its input is still queued in another process.
    pub is_queued: bool,
    /// The name of the thread that runs its handlers, if another one reads its events.
    pub event_thread: Option<&'static str>,
}
