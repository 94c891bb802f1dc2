//! What the helper answers, in the format of `helper/reply.c`, and the tree that it describes.

use diorama_geometry::{Point, Rect};
use serde::Deserialize;

use crate::{Action, Handle, Incomplete, Node, Role, State, Tree, Win32Item, WindowContext};

/// Left, top, right and bottom, in the app's pixels.
type Edges = [i32; 4];

#[derive(Deserialize)]
pub(super) struct Reply {
    nodes: Vec<Reported>,
    hit: Option<Vec<Win32Item>>,
    pub outcome: Outcome,
    /// If so, rectangles count from the corner of the window that the desktop is drawn in.
    in_virtual_desktop: bool,
}

#[derive(Deserialize)]
struct Reported {
    #[serde(flatten)]
    item: Win32Item,
    depth: usize,
    role: Role,
    edges: Edges,
    /// The pane that has scrolled it away.
    pane: Option<Edges>,
    #[serde(default)]
    is_modal: bool,
    #[serde(default)]
    is_named_by_tooltip: bool,
    #[serde(default)]
    is_drawn_button: bool,
    #[serde(default)]
    name: String,
    value: Option<String>,
    control_id: Option<String>,
    description: Option<String>,
    label: Option<String>,
    states: Vec<State>,
    #[serde(default)]
    unknown_states: Vec<State>,
    actions: Vec<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Done,
    Hung,
    Truncated,
    Missing,
    Refused,
}

impl Reply {
    /// The name of its first node.
    pub fn name(self) -> Option<String> {
        self.nodes.into_iter().next().map(|node| node.name)
    }

    pub fn into_tree(self, context: WindowContext) -> Tree {
        let incomplete = match self.outcome {
            Outcome::Hung => Some(Incomplete::Hung),
            Outcome::Truncated => Some(Incomplete::TooLarge),
            Outcome::Done | Outcome::Missing | Outcome::Refused => None,
        };
        let origin = if self.in_virtual_desktop { context.window.rect.origin() } else { Point::default() };
        Tree {
            nodes: self.nodes.into_iter().filter_map(|node| node.placed(context, origin)).collect(),
            incomplete,
            hit: self.hit.map(|items| items.into_iter().map(Handle::Win32).collect()),
        }
    }
}

impl Reported {
    /// `None` for a control that is off the screen, or whose pane is.
    fn placed(self, context: WindowContext, origin: Point) -> Option<Node> {
        let screen = context.scene.size.into();
        let on_screen = |[left, top, right, bottom]: Edges| {
            context.stretch.to_screen(Rect::from_edges(left, top, right, bottom)).moved_by(origin.x, origin.y)
        };
        // Wine's rect includes a window frame that is never drawn.
        let rect = if self.depth == 0 { context.window.rect } else { on_screen(self.edges) };
        let (rect, scrolled_out_of) = match self.pane {
            Some(pane) => (rect, Some(on_screen(pane).intersection(screen)?)),
            None => (rect.intersection(screen)?, None),
        };
        Some(Node {
            is_named_by_description: self.is_named_by_tooltip,
            is_also_button: self.is_drawn_button,
            name: self.name,
            value: self.value,
            control_id: self.control_id,
            description: self.description,
            label: self.label,
            states: self.states,
            unknown_states: self.unknown_states,
            is_modal: self.is_modal,
            scrolled_out_of,
            actions: self.actions,
            ..Node::new(context.window.id, Handle::Win32(self.item), self.depth, self.role, rect)
        })
    }
}
