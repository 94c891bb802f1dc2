//! The messages between the display's thread and the window manager's thread.

use std::os::fd::OwnedFd;

use diorama_geometry::{Point, Rect, Size};
use futures::channel::oneshot;
pub use x11rb::protocol::xproto::{SelectionRequestEvent as SelectionRequest, Window as Xid};

use super::xdnd_messages::{XdndCommand, XdndEvent};
use crate::input::acknowledgment::Level;
use crate::input::drag::Grip;
use crate::windows::ConfiguredState;
use crate::windows::decorations::Gravity;
use crate::windows::placement::SizeLimits;
use crate::windows::shape::Shape;
use crate::windows::stack::{self, Axes, Strut};
use crate::{Selection, WindowChange};

/// To the window manager.
pub enum Command {
    /// Gives a window its place and state. The first also maps it.
    Apply(Xid, ConfiguredState),
    /// Answers [`WmEvent::Ready`].
    AdmitClients,
    /// All managed windows, topmost first, and then the popups that do not show.
    Restack(Vec<Xid>),
    Focus(Focus),
    /// Agrees to a [`WmEvent::FocusTaken`].
    AcceptFocus(Xid),
    Close(Xid),
    Disconnect(Xid),
    ScreenResized(Size),
    /// Makes Xwayland send the root's picture again.
    DamageRoot,
    /// What panels leave of the screen.
    WorkArea(Rect),
    /// Answers a [`WmEvent::Pressed`].
    EndPress {
        reaches_app: bool,
    },
    /// Gives the focus back to its window, if a client has left it on none.
    RestoreFocus,
    /// Comes back as an [`XtestEvent::Moved`].
    LocatePointer,
    ReleaseXtest(XtestControl),
    /// Asks whether an app has grabbed this key with these modifiers, as a global hotkey.
    FindKeyGrab {
        code: u8,
        modifiers: u16,
        answer: oneshot::Sender<bool>,
    },
    FetchPicture(Xid, oneshot::Sender<Picture>),
    /// Comes back as [`WmEvent::CaughtUp`] once X11 has done all earlier commands, and the app, if any, has caught up.
    CatchUp(Option<AppProbe>, oneshot::Sender<bool>),
    /// Offers these MIME types to X11 apps. None withdraws the offer.
    OfferSelection(Selection, Vec<String>),
    /// Comes back as [`WmEvent::SelectionFetched`], unless the owner refuses.
    FetchSelection {
        which: Selection,
        mime: String,
        pipe: OwnedFd,
    },
    AnswerSelection(SelectionRequest, Option<Vec<u8>>),
    Xdnd(XdndCommand),
    Tray(crate::TrayRequest, oneshot::Sender<Vec<crate::XembedIcon>>),
}

pub enum WmEvent {
    /// X11 is set up. Its clients wait until [`Command::AdmitClients`].
    Ready {
        /// Whether its root has the size of our outputs, as before Xwayland 23.1.
        follows_outputs: bool,
    },
    Window(Xid, WindowEvent),
    /// A surface that is no window, through which a rootless Xwayland can be given keys.
    KeyboardSurface(SurfaceId),
    /// An app has moved the focus to this window itself.
    FocusTaken {
        window: Xid,
        from: Option<Xid>,
    },
    /// A button went down on a window without the focus. X11 delivers no input until [`Command::EndPress`].
    Pressed {
        window: Xid,
        position: Point,
        focus: Option<Xid>,
    },
    Xtest(XtestEvent),
    WantsDrag(Xid, Grip),
    Evicted(crate::Event),
    /// An X11 client has changed the keymap.
    KeymapOverridden,
    /// X11's focus was on no window, so keys have been lost. It has been put back.
    FocusDropped,
    /// This window's app has read input. Only the first after each [`Command::CatchUp`] is reported.
    UserTimeSet(Xid),
    /// With whether the app has proved that.
    CaughtUp(oneshot::Sender<bool>, bool),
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
    Xdnd(XdndEvent),
}

pub enum WindowEvent {
    /// A window asks to be mapped, and waits for its first [`Command::Apply`].
    Opened(Box<Opening>),
    PopupOpened {
        rect: Rect,
        pid: Option<u32>,
        mode: Option<Size>,
        transient_for: Option<Xid>,
        is_menu: bool,
        is_list: bool,
    },
    PopupMoved(Rect),
    Paired(SurfaceId),
    /// It is minimised, and has lost its surface.
    Unmapped,
    Shaped(Shape),
    /// The app has had time to draw the newly mapped window.
    Drawn,
    PropertiesChanged(Properties),
    /// The resolution from which we are to stretch it, since its app has switched to that and Xwayland does not.
    ModeSwitched(Option<Size>),
    Closed,
    /// `from` had X11's focus at the time.
    WantsFocus {
        from: Option<Xid>,
    },
    WantsDepth(Restacking),
    /// A position is that of the point of the frame that this gravity names, or else the window's own.
    WantsPlace(WindowChange, Option<Gravity>),
    WantsState(AppState, StateAction),
}

pub struct Opening {
    pub rect: Rect,
    pub pid: Option<u32>,
    pub mode: Option<Size>,
    pub properties: Properties,
    pub states: Vec<AppState>,
    /// False if it has asked not to get the focus when it opens.
    pub takes_focus: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Focus {
    On(Xid),
    OnWayland,
    /// No window has it, so keys go to whatever is under the pointer, as with no window manager.
    UnderPointer,
}

/// Next to a sibling, or else to the top or the bottom.
#[derive(Clone, Copy, Debug)]
pub struct Restacking {
    pub is_above: bool,
    pub sibling: Option<Xid>,
}

#[derive(Clone, Copy, Debug)]
pub enum AppState {
    Maximized(Axes),
    Fullscreen,
    Minimized,
}

/// Input that an X11 client has made itself.
#[derive(Clone, Copy, Debug)]
pub enum XtestEvent {
    Moved(Point),
    /// Whether it is down now.
    Changed(XtestControl, bool),
}

/// By X11's numbers.
#[derive(Clone, Copy, Debug)]
pub enum XtestControl {
    Key(u8),
    Button(u8),
}

/// Four bytes a pixel: blue, green, red, and one that is not used.
#[derive(Clone)]
pub struct Picture {
    pub size: Size,
    pub pixels: Vec<u8>,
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

impl StateAction {
    pub fn applied_to(self, holds: bool) -> bool {
        match self {
            Self::Off => false,
            Self::On => true,
            Self::Toggle => !holds,
        }
    }
}

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Properties {
    pub title: String,
    pub class: String,
    pub transient_for: Option<Xid>,
    pub limits: SizeLimits,
    pub placement: PlacedBy,
    pub passive: bool,
    pub refuses_focus: bool,
    pub is_modal: bool,
    pub level: stack::StackingLevel,
    pub strut: Strut,
    /// Whether it expects the desktop to give it a title bar.
    pub framed: bool,
    pub gravity: Gravity,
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
