//! Short ids for controls, which are never reused.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use diorama_compositor::WindowId;
use diorama_error::{Result, shorten};
use diorama_geometry::Rect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::node::Node;
use crate::vocabulary::{Action, Role, State};

/// Beyond this, all refs become stale. Numbering continues.
const MAX_REFS: usize = 50_000;

/// Written as `c12`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Ref(u64);

/// A control of an app.
#[derive(Clone, JsonSchema, Serialize)]
pub struct Control {
    #[serde(rename = "ref")]
    pub id: Ref,
    /// 0 for the window itself.
    depth: usize,
    role: Role,
    name: String,
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    control_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    states: Vec<State>,
    /// States that the app does not tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown_states: Vec<State>,
    /// The part of it that shows.
    rect: Rect,
    actions: Vec<Action>,
    /// What picks it among those of its role and name, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

impl Control {
    pub fn shortened(self, max: usize) -> Self {
        Self { name: shorten(&self.name, max), value: self.value.map(|value| shorten(&value, max)), ..self }
    }
}

#[derive(Default)]
pub struct Refs {
    by_identity: HashMap<u64, Ref>,
    windows: HashMap<Ref, WindowId>,
    issued: u64,
    hasher: RandomState,
}

impl Refs {
    /// Includes the name: when "Next" becomes "Install" or a list row gets new text, callers see another control.
    fn identity(&self, node: &Node) -> u64 {
        let role = match node.role {
            // A field may start or cease to hide its text.
            Role::Password => Role::Textbox,
            _ if node.is_also_button => Role::Button,
            role => role,
        };
        self.hasher.hash_one((node.window, &node.handle, role, &node.name))
    }

    pub fn describe(&mut self, node: Node) -> Control {
        let id = self.issue(&node);
        let Node { depth, role, name, value, control_id, description, states, unknown_states, rect, actions, .. } =
            node;
        Control {
            id,
            depth,
            role,
            name,
            value,
            control_id,
            description,
            states,
            unknown_states,
            rect,
            actions,
            nth: None,
        }
    }

    /// The control's ref, which is the same each time that it is read.
    fn issue(&mut self, node: &Node) -> Ref {
        if self.windows.len() >= MAX_REFS {
            self.by_identity.clear();
            self.windows.clear();
        }
        let issued = *self.by_identity.entry(self.identity(node)).or_insert_with(|| {
            self.issued += 1;
            Ref(self.issued)
        });
        self.windows.insert(issued, node.window);
        issued
    }

    /// Whether `given` is this control's ref.
    pub fn names(&self, given: Ref, node: &Node) -> bool {
        self.by_identity.get(&self.identity(node)) == Some(&given)
    }

    pub fn window_of(&self, given: Ref) -> Option<WindowId> {
        self.windows.get(&given).copied()
    }
}

impl TryFrom<String> for Ref {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = text.strip_prefix('c').and_then(|digits| digits.parse().ok());
        number.map(Self).ok_or_else(|| format!("{text:?} is not a ref; ui_tree gives them, such as \"c12\""))
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "c{}", self.0)
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
