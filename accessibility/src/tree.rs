//! A snapshot of a window's controls, and the limits that apply to it whichever toolkit it comes from.

use diorama_error::shorten;

use crate::handle::Handle;
use crate::node::{MAX_TEXT_CHARACTERS, Node};
use crate::shortcuts::before_shortcut;
use crate::vocabulary::{Role, State};

/// The limit for an id or a description, which every listing of a control repeats.
const MAX_DETAIL_CHARACTERS: usize = 200;
/// The limit for one window.
pub(crate) const MAX_NODES: usize = 5000;

/// The visible controls of a window, each before those inside it.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub incomplete: Option<Incomplete>,
    /// For [`crate::Extent::At`], the app's own hit test: what it has at the point, and then the ancestors of that.
    /// `None` if the app has no hit test that can be trusted.
    pub hit: Option<Vec<Handle>>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Incomplete {
    /// The app left a call unanswered.
    Hung,
    /// A size limit or the deadline was reached.
    TooLarge,
}

impl Tree {
    /// Applies the size limits, drops uninformative nodes, and renumbers the depths.
    pub(crate) fn normalised(self) -> Self {
        let incomplete = self.incomplete.or((self.nodes.len() > MAX_NODES).then_some(Incomplete::TooLarge));
        let mut nodes: Vec<Node> = Vec::new();
        // The depth that each kept ancestor was read at, and its place in `nodes`.
        let mut ancestors: Vec<(usize, usize)> = Vec::new();
        for mut node in self.nodes.into_iter().take(MAX_NODES) {
            let is_in_menu = matches!(node.role, Role::MenuItem | Role::Menu);
            node.name_before_shortcut = before_shortcut(&node.name).filter(|_| is_in_menu).map(one_line);
            node.name = one_line(&node.name);
            node.value = node.value.filter(|_| node.role != Role::Password);
            node.value = node.value.map(|value| shorten(&value, MAX_TEXT_CHARACTERS));
            node.control_id = node.control_id.filter(|id| id.chars().count() <= MAX_DETAIL_CHARACTERS);
            node.description = node.description.map(|text| shorten(&text, MAX_DETAIL_CHARACTERS));
            ancestors.retain(|&(depth, _)| depth < node.depth);
            let parent = ancestors.last().and_then(|&(_, place)| nodes.get(place));
            if is_informative(&node) && !parent.is_some_and(|parent| repeats(&node, parent)) {
                ancestors.push((node.depth, nodes.len()));
                nodes.push(Node { depth: ancestors.len() - 1, ..node });
            }
        }
        Self { nodes, incomplete, hit: self.hit }
    }
}

/// Also leaves out the marks that set the direction of a text, which apps put around amounts and file names.
fn one_line(name: &str) -> String {
    let name = name
        .replace(|it| matches!(it, '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), "");
    shorten(&name.split_whitespace().collect::<Vec<_>>().join(" "), MAX_TEXT_CHARACTERS)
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

/// False for an unnamed container.
fn is_informative(node: &Node) -> bool {
    !node.name.is_empty() || node.value.is_some() || !node.role.is_passive() || node.is_modal
}
