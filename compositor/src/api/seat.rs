//! Buttons, presses and selections.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The size limit of a selection, for both reading and writing.
pub const MAX_SELECTION_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub enum Press {
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub enum Button {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    Clipboard,
    Primary,
}
