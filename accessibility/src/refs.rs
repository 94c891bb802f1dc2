//! Short names for controls, which are never given to a second one.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use diorama_compositor::WindowId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::Node;

/// Beyond this, all refs go stale and counting goes on.
const MAX_REFS: usize = 50_000;

/// Written as `c12`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Ref(u64);

#[derive(Default)]
pub(crate) struct Refs {
    by_identity: HashMap<u64, Ref>,
    windows: HashMap<Ref, WindowId>,
    issued: u64,
    hasher: RandomState,
}

impl Refs {
    /// A wizard makes its "Next" into "Install", and a list gives a row new text. To a caller that is another
    /// control, so the name is a part of its identity.
    fn identity(&self, node: &Node) -> u64 {
        self.hasher.hash_one((node.window, &node.handle, node.role, &node.name))
    }

    /// The control's ref, which is the same each time that it is read.
    pub fn issue(&mut self, node: &Node) -> Ref {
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
