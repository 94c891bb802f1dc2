//! The window layout that the user controls: positions, states, stacking order and workspaces.

use std::fmt;

use diorama_geometry::{Rect, Size};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{WindowId, WindowState};

/// One of a display's screenfuls of windows, counted from 1. All of them exist from the start.
#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(try_from = "u32")]
#[schemars(with = "u32")]
pub struct Workspace(u32);

impl Workspace {
    pub const COUNT: u32 = 32;
}

impl Default for Workspace {
    fn default() -> Self {
        Self(1)
    }
}

impl TryFrom<u32> for Workspace {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        let exists = (1..=Self::COUNT).contains(&number);
        exists.then_some(Self(number)).ok_or_else(|| format!("a workspace is from 1 to {}, not {number}", Self::COUNT))
    }
}

impl fmt::Display for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "workspace {}", self.0)
    }
}

/// The workspace that a window is on. A dialog is always on its parent's.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Assignment {
    On(Workspace),
    /// On every workspace.
    Pinned,
}

impl Assignment {
    /// The workspace that the window counts as being on while `current` is shown.
    pub fn workspace(self, current: Workspace) -> Workspace {
        match self {
            Self::On(workspace) => workspace,
            Self::Pinned => current,
        }
    }
}

/// A window's state flags. Each overrides those before it, which apply again when it is cleared.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct States {
    pub maximized: bool,
    pub fullscreen: bool,
    pub minimized: bool,
}

impl States {
    pub fn effective(self) -> WindowState {
        match self {
            Self { minimized: true, .. } => WindowState::Minimized,
            Self { fullscreen: true, .. } => WindowState::Fullscreen,
            Self { maximized: true, .. } => WindowState::Maximized,
            _ => WindowState::Normal,
        }
    }
}

/// One window's part of an [`Arrangement`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct WindowPlacement {
    pub id: WindowId,
    /// The content rect when the window is neither maximised nor fullscreen.
    pub rect: Rect,
    pub states: States,
    pub assignment: Assignment,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Arrangement {
    /// The screen that the rects were meant for.
    pub screen: Size,
    pub workspace: Workspace,
    pub focus: Option<WindowId>,
    /// Topmost first.
    pub windows: Vec<WindowPlacement>,
}

impl Arrangement {
    pub fn get(&self, id: WindowId) -> Option<&WindowPlacement> {
        self.windows.iter().find(|placement| placement.id == id)
    }

    pub fn order(&self) -> Vec<WindowId> {
        self.windows.iter().map(|placement| placement.id).collect()
    }
}

/// A window operation. Each that changes anything can be undone.
#[derive(Clone, Debug)]
pub enum Rearrangement {
    /// Shows a window's workspace, and unminimises, raises and focuses the window.
    Focus(WindowId),
    Change(WindowId, crate::WindowChange),
    Show(Workspace),
    /// Windows that it does not list keep their positions, below those that it lists.
    Restore(Arrangement),
    /// Reverts the latest operation that has not been undone yet.
    Undo,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Transition {
    pub before: Arrangement,
    pub after: Arrangement,
}
