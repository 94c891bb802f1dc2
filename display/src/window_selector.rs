//! Windows as callers name them.

use std::fmt;

use diorama_compositor::{Window, WindowId};
use diorama_error::shorten;
use diorama_pattern::Pattern;
use schemars::JsonSchema;
use serde::Deserialize;

const TITLE_CHARACTERS: usize = 120;

/// An id such as `w3`, or a regex on title and `app_id`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub enum WindowSelector {
    Id(WindowId),
    Matching(Pattern),
}

impl TryFrom<String> for WindowSelector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self::Id).or_else(|_| Pattern::new(&text).map(Self::Matching))
    }
}

impl fmt::Display for WindowSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "window {id}"),
            Self::Matching(pattern) => write!(f, "window that matches {pattern}"),
        }
    }
}

impl WindowSelector {
    pub fn matches(&self, window: &Window) -> bool {
        match self {
            Self::Id(id) => window.id == *id,
            Self::Matching(pattern) => {
                self.is_title_of(window) || pattern.matches(&window.title) || pattern.matches(&window.app_id)
            }
        }
    }

    /// A title that was copied from a reply, such as "Setup (64-bit)", need not match itself as a regex.
    pub(crate) fn is_title_of(&self, window: &Window) -> bool {
        matches!(self, Self::Matching(pattern) if pattern.as_str() == window.title)
    }
}

/// A window in a message, such as `w3 "Untitled - Notepad"`.
pub fn name_of(window: &Window) -> String {
    let name = if window.title.is_empty() { &window.app_id } else { &window.title };
    format!("{} {:?}", window.id, shorten(name, TITLE_CHARACTERS))
}
