//! Controls as they were read.

use std::fmt;

use diorama_compositor::{LayerKind, Scene, WindowId};
use diorama_geometry::{Point, Rect};

use super::{Action, Role, State, atspi, win32};

/// The most that is kept of a name or a value.
pub(super) const MAX_TEXT_CHARACTERS: usize = 4096;
/// The most controls that are read of one window.
pub(super) const MAX_NODES: usize = 5000;
const NAME_IN_MESSAGE: usize = 80;

/// How to reach a control again.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Handle {
    Atspi(atspi::Object),
    Win32(win32::Item),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub window: WindowId,
    pub handle: Handle,
    /// 0 for the window itself.
    pub depth: usize,
    pub role: Role,
    pub name: String,
    pub value: Option<String>,
    pub states: Vec<State>,
    /// The part of it that shows, in screenshot pixels.
    pub rect: Rect,
    pub actions: Vec<Action>,
}

/// The visible controls of a window, each before those inside it.
#[derive(Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub gap: Option<Gap>,
}

/// Why a tree is not whole.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Gap {
    Hung,
    TooLarge,
}

/// How much of a tree is needed. A reader may give more.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Everything,
    /// What can be pressed, without values.
    Buttons,
    /// What can be pressed at one point.
    ButtonAt(Point),
}

/// Something to do to a control.
#[derive(Clone)]
pub(crate) enum Deed {
    Invoke(Action),
    Set(String),
}

/// Whether the toolkit had a way to do a deed.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Answer {
    Done,
    Refused,
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }

    pub fn is_disabled(&self) -> bool {
        self.is(State::Disabled)
    }

    /// Whether an open menu or list is drawn where its centre is.
    pub fn is_in_popup(&self, scene: &Scene) -> bool {
        scene.layers.iter().any(|layer| layer.kind == LayerKind::Popup && layer.rect.contains(self.rect.center()))
    }

    /// Whether it tells anything, and is not just a box round other controls.
    fn is_informative(&self) -> bool {
        !self.name.is_empty() || self.value.is_some() || !self.role.is_passive()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role, crate::shorten(&self.name, NAME_IN_MESSAGE))
    }
}

impl Tree {
    /// Bounds what the app sent, drops what tells nothing, and counts depth by what is left.
    pub(super) fn tidied(self) -> Self {
        let gap = self.gap.or((self.nodes.len() > MAX_NODES).then_some(Gap::TooLarge));
        let mut nodes: Vec<Node> = Vec::new();
        // The depth that each kept ancestor was read at, and its place in `nodes`.
        let mut ancestors: Vec<(usize, usize)> = Vec::new();
        for mut node in self.nodes.into_iter().take(MAX_NODES) {
            node.name =
                crate::shorten(&node.name.split_whitespace().collect::<Vec<_>>().join(" "), MAX_TEXT_CHARACTERS);
            node.value = node.value.filter(|_| node.role != Role::Password);
            node.value = node.value.map(|value| crate::shorten(&value, MAX_TEXT_CHARACTERS));
            ancestors.retain(|&(depth, _)| depth < node.depth);
            let parent = ancestors.last().and_then(|&(_, place)| nodes.get(place));
            if node.is_informative() && !parent.is_some_and(|parent| repeats(&node, parent)) {
                ancestors.push((node.depth, nodes.len()));
                nodes.push(Node { depth: ancestors.len() - 1, ..node });
            }
        }
        Self { nodes, gap }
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
