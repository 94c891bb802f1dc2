//! What is on a display.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use diorama_geometry::{Point, Rect, Size};
use diorama_toolkit::AppKind;
use image::RgbImage;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::windows::decorations::Decorations;
use crate::{Assignment, Key, Monitors, Scale, Workspace};

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Event {
    /// Pixels may have changed. It comes once, and not again until after the next capture.
    Damage,
    /// A window opened, closed, moved, was retitled or got the focus.
    Windows,
    /// The last thing that was drawn has gone.
    Emptied,
    /// A selection has a new owner, or an app has read ours.
    Selection,
    /// The display is dead, or has lost its Xwayland.
    Failed(String),
    /// An app was disconnected for misbehaving. The message is a whole sentence.
    Evicted(String),
}

impl Event {
    pub(crate) fn eviction(pid: Option<u32>, reason: fmt::Arguments) -> Self {
        let which = pid.map(|pid| format!(" (pid {pid})")).unwrap_or_default();
        Self::Evicted(format!("An app{which} was disconnected: {reason}."))
    }
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Cursor {
    Hidden,
    Shown,
}

/// Written as `w3`, and never reused within a display.
#[derive(Clone, Copy, Debug, Eq, Hash, JsonSchema, Ord, PartialEq, PartialOrd)]
#[schemars(with = "String")]
pub struct WindowId(pub u32);

impl fmt::Display for WindowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "w{}", self.0)
    }
}

impl FromStr for WindowId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.strip_prefix('w').filter(|digits| !digits.starts_with('+'));
        digits.unwrap_or_default().parse().map(Self)
    }
}

impl Serialize for WindowId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for WindowId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| serde::de::Error::custom("a window's id is like w3"))
    }
}

#[derive(Clone, Copy, Debug, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    Wayland,
    X11,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WindowState {
    #[default]
    Normal,
    Maximized,
    Fullscreen,
    Minimized,
}

/// A top-level window that has painted.
#[derive(Clone, Debug, Eq, JsonSchema, PartialEq, Serialize)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    /// The class, for an X11 window.
    pub app_id: String,
    pub shell: Shell,
    /// The content, without shadow or frame.
    pub rect: Rect,
    pub focused: bool,
    /// From the kernel, never what the client claims.
    pub pid: Option<u32>,
    pub state: WindowState,
    pub parent: Option<WindowId>,
    /// For a pinned window, the one that shows.
    pub workspace: Workspace,
    pub pinned: bool,
    /// Whether its app has declared it a modal dialog. Not every toolkit does.
    #[serde(skip)]
    pub is_modal: bool,
    /// The corner of the window's surface, shadow included.
    #[serde(skip)]
    pub surface_origin: Point,
    #[serde(skip)]
    pub x11_id: Option<u32>,
    /// Filled in by [`Self::app_kind`], and shared by every copy of this window.
    #[serde(skip)]
    pub identity: Arc<OnceLock<AppKind>>,
}

impl Window {
    /// The first call reads the app's files in `/proc`.
    pub fn app_kind(&self) -> &AppKind {
        self.identity.get_or_init(|| {
            let kind = AppKind::of(self.pid, &self.app_id);
            tracing::debug!("The app of {} is {kind:?}", self.id);
            kind
        })
    }
}

/// A window, and then its ancestors among `all`, nearest first.
pub fn ancestry<'a>(all: &'a [Window], window: &'a Window) -> impl Iterator<Item = &'a Window> {
    let parent = |child: &&Window| all.iter().find(|other| Some(other.id) == child.parent);
    // Apps can make windows each other's parents.
    std::iter::successors(Some(window), parent).take(all.len().max(1))
}

/// What to change about a window. A part left out stays as it is.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct WindowChange {
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub state: Option<WindowState>,
    pub assignment: Option<Assignment>,
    /// Counted from 0.
    pub monitor: Option<usize>,
}

/// Everything about a display but its pixels.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Scene {
    pub size: Size,
    pub monitors: Monitors,
    pub scale: Scale,
    /// The one that is shown.
    pub workspace: Workspace,
    /// Topmost first, with the minimised ones and those of other workspaces.
    pub windows: Vec<Window>,
    /// What is drawn, topmost first.
    pub layers: Vec<Layer>,
    /// How many popups are open, with those that are not drawn yet but may have the keys already.
    pub open_popups: usize,
    /// Whether one of them has asked for a grab on Wayland, or calls itself a menu on X11. A tooltip does neither.
    pub has_open_menu: bool,
    /// Whether one calls itself the list of a combo box on X11.
    pub has_open_list: bool,
    pub pointer: Point,
    pub pointer_hold: Option<PointerHold>,
    pub held_keys: Vec<Key>,
}

impl Scene {
    pub fn empty(size: Size, scale: Scale) -> Self {
        Self {
            size,
            monitors: size.into(),
            scale,
            workspace: Workspace::default(),
            windows: Vec::new(),
            layers: Vec::new(),
            open_popups: 0,
            has_open_menu: false,
            has_open_list: false,
            pointer: Point::default(),
            pointer_hold: None,
            held_keys: Vec::new(),
        }
    }

    pub fn window(&self, id: WindowId) -> Option<&Window> {
        self.windows.iter().find(|window| window.id == id)
    }

    pub fn focused(&self) -> Option<&Window> {
        self.windows.iter().find(|window| window.focused)
    }

    /// False for a window that is minimised or on another workspace.
    pub fn is_shown(&self, window: &Window) -> bool {
        window.state != WindowState::Minimized && window.workspace == self.workspace
    }

    pub fn layer_at(&self, point: Point) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.rect.contains(point))
    }

    /// The menus, lists and tooltips that are drawn, newest first.
    pub fn popups(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.kind == LayerKind::Popup)
    }

    pub fn has_popup(&self) -> bool {
        self.popups().next().is_some()
    }

    pub fn is_in_popup(&self, point: Point) -> bool {
        self.layer_at(point).is_some_and(|layer| layer.kind == LayerKind::Popup)
    }

    /// Whether a point is on the close button of a title bar that we draw.
    pub fn is_on_close_button(&self, point: Point) -> bool {
        let is_on_frame = self.layer_at(point).is_some_and(|layer| layer.kind == LayerKind::Frame);
        let button = self.window_at(point).and_then(|window| Decorations::at(self.scale).close_button_of(window.rect));
        is_on_frame && button.is_some_and(|button| button.contains(point))
    }

    /// The window that is drawn at a point, or whose menu is.
    pub fn window_at(&self, point: Point) -> Option<&Window> {
        self.window(self.layer_at(point)?.window?)
    }
}

/// One window, menu or frame, as it is drawn.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Layer {
    pub rect: Rect,
    /// The window itself, or the one to which a menu belongs.
    pub window: Option<WindowId>,
    pub kind: LayerKind,
    /// Whether it has holes, through which the layers beneath it show.
    pub is_shaped: bool,
}

impl Layer {
    pub fn new(rect: Rect, window: Option<WindowId>, kind: LayerKind) -> Self {
        Self { rect, window, kind, is_shaped: false }
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum LayerKind {
    Content,
    Popup,
    /// The title bar and border that we draw. Its rect includes the content, whose layer lies just above it.
    Frame,
}

/// How an app holds the pointer.
#[derive(Clone, Copy, Debug, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PointerHold {
    Locked,
    Confined,
}

/// The screen's pixels, and what they show.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The same `Arc` for as long as no pixel changes.
    pub image: Arc<RgbImage>,
    pub scene: Scene,
}
