//! A snapshot of a window's controls.

use std::fmt;
use std::hash::{Hash, Hasher};

use diorama_compositor::{Scene, Stretch, Window, WindowId};
use diorama_error::{Code, Error, shorten};
use diorama_geometry::{Point, Rect};
use diorama_process::Processes;
use serde::Deserialize;
use zbus::zvariant::{OwnedObjectPath, Type};

use crate::vocabulary::{Action, Role, State};

pub const MAX_TEXT_CHARACTERS: usize = 4096;
/// The limit for an id or a description, which every listing of a control repeats.
const MAX_DETAIL_CHARACTERS: usize = 200;
/// The limit for one window.
pub(super) const MAX_NODES: usize = 5000;
const NAME_IN_MESSAGE: usize = 80;

/// Identifies a control in later requests.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Handle {
    Atspi(Object),
    Cell(Cell),
    Win32(Win32Item),
}

/// An AT-SPI control, by its app's name on the bus and its path there.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Type)]
pub struct Object {
    pub(crate) app: String,
    pub(crate) path: OwnedObjectPath,
}

/// A cell of an AT-SPI tree or sheet. Its app replaces its object, so only the key says which cell it is.
#[derive(Clone, Debug, Eq)]
pub struct Cell {
    pub(crate) key: u64,
    pub(crate) object: Object,
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// A Win32 control, or one item in it.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
pub struct Win32Item {
    pub window: u32,
    pub item: u64,
}

/// A window to read, and where to find out more about it.
#[derive(Clone, Copy)]
pub struct WindowContext<'a> {
    pub processes: &'a Processes,
    pub scene: &'a Scene,
    pub window: &'a Window,
    pub stretch: Stretch,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub window: WindowId,
    pub handle: Handle,
    /// 0 for the window itself.
    pub depth: usize,
    pub role: Role,
    pub name: String,
    pub value: Option<String>,
    /// The accessible id, Qt's object name or the Win32 control id.
    pub control_id: Option<String>,
    pub description: Option<String>,
    /// The text of the label that the app relates to it.
    pub label: Option<String>,
    pub states: Vec<State>,
    /// States that it may or may not have, since the app does not tell.
    pub unknown_states: Vec<State>,
    /// A window or a dialog that keeps input from the app's other windows, or from the rest of its own.
    pub is_modal: bool,
    /// The part of it that shows, in screenshot pixels. For a control that is scrolled away, where all of it would be.
    pub rect: Rect,
    /// For a control of which nothing shows, the visible rect of the pane that has scrolled it away.
    pub scrolled_out_of: Option<Rect>,
    pub actions: Vec<Action>,
}

/// The visible controls of a window, each before those inside it.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub incomplete: Option<Incomplete>,
    /// For [`Extent::At`], the app's own hit test: what it has at the point, and then the ancestors of that. `None` if
    /// the app has no hit test that can be trusted.
    pub hit: Option<Vec<Handle>>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Incomplete {
    Hung,
    TooLarge,
}

/// How much of a tree is needed. A reader may give more.
#[derive(Clone, Copy)]
pub struct Scope {
    pub extent: Extent,
    /// False if the caller can do with pixels alone. Then no bus is started for an app that is not known to use it.
    pub is_required: bool,
    /// The caller needs no cells of a spreadsheet, which take longer to read than the rest of its window.
    pub skips_sheets: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Extent {
    /// The window's own node.
    Window,
    /// The controls that lie at one point.
    At(Point),
    InView,
    /// Also the controls that are scrolled out of view, but not those of a closed menu or another tab.
    WithScrolledAway,
}

#[derive(Clone)]
pub enum Interaction {
    Invoke(Action),
    Set(String),
    ScrollIntoView,
}

pub(crate) fn unresponsive() -> Error {
    Code::Unresponsive.because("The app does not answer. It may still act on this: look before trying again.")
}

impl Node {
    pub fn new(window: WindowId, handle: Handle, depth: usize, role: Role, rect: Rect) -> Self {
        let (name, value, control_id, description, label, states, unknown_states, actions) = Default::default();
        Self {
            window,
            handle,
            depth,
            role,
            name,
            value,
            control_id,
            description,
            label,
            states,
            unknown_states,
            is_modal: false,
            rect,
            scrolled_out_of: None,
            actions,
        }
    }

    /// `None` if the app does not tell.
    pub fn has(&self, state: State) -> Option<bool> {
        (!self.unknown_states.contains(&state)).then(|| self.is(state))
    }

    pub fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }

    pub fn is_disabled(&self) -> bool {
        self.is(State::Disabled)
    }

    /// Whether an open menu or list is drawn where its centre is.
    pub fn is_in_popup(&self, scene: &Scene) -> bool {
        scene.popups().any(|layer| layer.rect.contains(self.rect.center()))
    }

    /// Whether a choice's name is the wanted text with a remark in brackets, as "Text (*.txt)" is for "Text".
    pub fn adds_remark(name: &str, wanted: &str) -> bool {
        let parts = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
        parts.is_some_and(|(name, _)| name.to_lowercase() == wanted.to_lowercase())
    }

    /// Which of a list's choices is meant: that of this name, in its letter case if several have it, or else the only one
    /// that adds a remark to it.
    pub fn choice_among(names: &[&str], wanted: &str) -> Option<usize> {
        let indices = || 0..names.len();
        let whole = indices().filter(|&index| names[index].to_lowercase() == wanted.to_lowercase());
        let mut remarked = indices().filter(|&index| Self::adds_remark(names[index], wanted));
        let only = remarked.next().filter(|_| remarked.next().is_none());
        whole.min_by_key(|&index| names[index] != wanted).or(only)
    }

    /// Whether it is a field from which a list of completions hangs: a popup of its own width. A tooltip has another.
    pub fn has_completions(&self, popups: &[Rect]) -> bool {
        let own = self.rect;
        let hangs = |list: Rect| {
            list.x.abs_diff(own.x).max(list.right().abs_diff(own.right())) <= own.height / 2
                && list.y.abs_diff(own.bottom()).min(list.bottom().abs_diff(own.y)) <= own.height
        };
        self.is(State::Editable) && popups.iter().copied().any(hangs)
    }

    /// False for an unnamed container.
    fn is_informative(&self) -> bool {
        !self.name.is_empty() || self.value.is_some() || !self.role.is_passive() || self.is_modal
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role, shorten(&self.name, NAME_IN_MESSAGE))
    }
}

impl Tree {
    /// Applies the size limits, drops uninformative nodes, and renumbers the depths.
    pub(super) fn normalised(self) -> Self {
        let incomplete = self.incomplete.or((self.nodes.len() > MAX_NODES).then_some(Incomplete::TooLarge));
        let mut nodes: Vec<Node> = Vec::new();
        // The depth that each kept ancestor was read at, and its place in `nodes`.
        let mut ancestors: Vec<(usize, usize)> = Vec::new();
        for mut node in self.nodes.into_iter().take(MAX_NODES) {
            node.name = shorten(&node.name.split_whitespace().collect::<Vec<_>>().join(" "), MAX_TEXT_CHARACTERS);
            node.value = node.value.filter(|_| node.role != Role::Password);
            node.value = node.value.map(|value| shorten(&value, MAX_TEXT_CHARACTERS));
            node.control_id = node.control_id.filter(|id| id.chars().count() <= MAX_DETAIL_CHARACTERS);
            node.description = node.description.map(|text| shorten(&text, MAX_DETAIL_CHARACTERS));
            ancestors.retain(|&(depth, _)| depth < node.depth);
            let parent = ancestors.last().and_then(|&(_, place)| nodes.get(place));
            if node.is_informative() && !parent.is_some_and(|parent| repeats(&node, parent)) {
                ancestors.push((node.depth, nodes.len()));
                nodes.push(Node { depth: ancestors.len() - 1, ..node });
            }
        }
        Self { nodes, incomplete, hit: self.hit }
    }
}

/// The text inside a button, or the field inside a combo box, is the same control to a user.
fn repeats(node: &Node, parent: &Node) -> bool {
    match node.role {
        Role::Label | Role::Image | Role::Button if parent.role == Role::Combobox => true,
        Role::Label | Role::Image | Role::Group => node.name == parent.name && parent.role != Role::Window,
        Role::Textbox => parent.role == Role::Combobox && parent.is(State::Editable),
        _ => false,
    }
}
