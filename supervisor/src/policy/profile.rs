//! A profile: the permissions that the user gives the agent when starting a server.

use std::path::{Path, PathBuf};

use diorama_error::Result;
use diorama_pattern::Pattern;
use serde::{Deserialize, Serialize};

use super::denied;
use crate::properties::{Group, Properties};

pub(super) const PASSWORD_MANAGERS: &str =
    r"\b(keepass|1password|bitwarden|lastpass|enpass|dashlane|nordpass|proton.?pass|seahorse|kwalletmanager|qtpass)";

/// A key left out restricts nothing.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    allow: Option<Vec<Group>>,
    allow_tools: Option<Vec<String>>,
    deny_tools: Vec<String>,
    /// Groups and tools.
    ask: Vec<String>,
    pub(super) block_apps: Vec<Pattern>,
    pub(super) sandbox: bool,
    pub(super) network: Option<bool>,
    pub(crate) paths: Option<Vec<PathBuf>>,
    pub(super) write_files: Option<bool>,
    pub(super) dry_run: bool,
}

impl Profile {
    pub(crate) const BUILT_IN: [&str; 3] = ["default", "confined", "observe"];

    /// The built-in `default`: everything, with password managers blocked.
    pub fn standard() -> Self {
        Self { block_apps: Pattern::new(PASSWORD_MANAGERS).into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn built_in(name: &str, cwd: &Path) -> Option<Self> {
        Some(match name {
            "default" => Self::standard(),
            "confined" => {
                Self { sandbox: true, network: Some(false), paths: Some(vec![cwd.into()]), ..Self::standard() }
            }
            "observe" => Self { allow: Some(vec![Group::Read]), write_files: Some(false), ..Self::standard() },
            _ => return None,
        })
    }

    /// Whether the tool is listed and may be called.
    pub fn allows(&self, tool: &Properties) -> bool {
        let Some(group) = tool.group else { return true };
        let is_tool = |name: &String| name == tool.name;
        let unrestricted = self.allow.is_none() && self.allow_tools.is_none();
        let named = self.allow.iter().flatten().any(|allowed| *allowed == group)
            || self.allow_tools.iter().flatten().any(is_tool);
        (unrestricted || named) && !self.deny_tools.iter().any(is_tool)
    }

    /// Fails with `denied` unless it allows the tool.
    pub fn allow(&self, tool: &Properties) -> Result<()> {
        if self.allows(tool) { Ok(()) } else { Err(denied(format!("The profile does not allow {}.", tool.name))) }
    }

    pub(super) fn asks_about(&self, tool: &Properties) -> bool {
        self.ask.iter().any(|name| name == tool.name || tool.group.is_some_and(|group| *name == group.name()))
    }
}
