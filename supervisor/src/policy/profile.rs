//! The profile file: what whoever starts a server lets the agent do.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, Group, suggest};
use crate::pattern::Pattern;
use crate::{Code, OrFail, Result, operations};

const MAX_BYTES: u64 = 1 << 20;
const BUILT_IN: [&str; 3] = ["default", "confined", "observe"];
const PASSWORD_MANAGERS: &str =
    r"\b(keepass|1password|bitwarden|lastpass|enpass|dashlane|nordpass|proton.?pass|seahorse|kwalletmanager|qtpass)";

/// A key left out restricts nothing.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    allow: Option<Vec<Group>>,
    allow_tools: Option<Vec<Tool>>,
    deny_tools: Vec<Tool>,
    ask: Vec<GroupOrTool>,
    pub(super) block_apps: Vec<Pattern>,
    pub(super) sandbox: bool,
    pub(super) network: Option<bool>,
    pub(super) paths: Option<Vec<PathBuf>>,
    pub(super) write_files: Option<bool>,
    pub(super) dry_run: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
struct Tool(String);

impl TryFrom<String> for Tool {
    type Error = crate::Error;

    fn try_from(name: String) -> Result<Self> {
        operations::find(&name).map(|_| Self(name))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
struct GroupOrTool(String);

impl TryFrom<String> for GroupOrTool {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let groups = operations::all().iter().filter_map(|tool| Some(tool.group?.name()));
        let mut known: Vec<_> = groups.chain(operations::all().iter().map(|tool| tool.name.to_owned())).collect();
        known.sort();
        known.dedup();
        if known.contains(&name) {
            return Ok(Self(name));
        }
        Err(format!("There is no group or tool `{name}`. {}", suggest(&name, known.iter().map(String::as_str))))
    }
}

impl Profile {
    /// The built-in `default`: everything, with password managers blocked.
    pub fn standard() -> Self {
        Self { block_apps: Pattern::new(PASSWORD_MANAGERS).into_iter().collect(), ..Self::default() }
    }

    /// A built-in profile, one in the user's configuration folder, or a file.
    pub fn load(name: &str, cwd: &Path) -> Result<Self> {
        match name {
            "default" => return Ok(Self::standard()),
            "confined" => {
                return Ok(Self {
                    sandbox: true,
                    network: Some(false),
                    paths: Some(vec![cwd.into()]),
                    ..Self::standard()
                });
            }
            "observe" => {
                return Ok(Self { allow: Some(vec![Group::Read]), write_files: Some(false), ..Self::standard() });
            }
            _ if name.contains('/') || name.ends_with(".toml") => return Self::read(&cwd.join(name)),
            _ => {}
        }
        let homeless =
            || Code::InvalidArgument.because(format!("Without HOME there is no profile `{name}`. Give a file."));
        let file = dirs::config_dir().ok_or_else(homeless)?.join(format!("diorama/profiles/{name}.toml"));
        if file.exists() {
            return Self::read(&file);
        }
        Err(Code::InvalidArgument.because(format!(
            "There is no profile `{name}`: {} does not exist, and the built-in ones are {}.",
            file.display(),
            BUILT_IN.join(", ")
        )))
    }

    fn read(file: &Path) -> Result<Self> {
        let text = crate::text_file::read(file, MAX_BYTES)?;
        let invalid = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            Code::InvalidArgument.because(format!("{}:{line}: {}", file.display(), error.message().trim_end()))
        };
        let mut profile: Self = crate::with_regex_budget(|| toml::from_str(&text).map_err(invalid))?;
        for path in profile.paths.iter_mut().flatten() {
            *path = match path.strip_prefix("~") {
                Ok(rest) => {
                    dirs::home_dir().ok_or("HOME is not set").or_fail(Code::InvalidArgument, file.display())?.join(rest)
                }
                Err(_) => file.with_file_name("").join(&path),
            };
        }
        Ok(profile)
    }

    /// Whether the tool is listed and may be called.
    pub fn allows(&self, tool: &Definition) -> bool {
        let Some(group) = tool.group else { return true };
        let is_it = |Tool(name): &Tool| name == tool.name;
        let unrestricted = self.allow.is_none() && self.allow_tools.is_none();
        let named = self.allow.iter().flatten().any(|allowed| *allowed == group)
            || self.allow_tools.iter().flatten().any(is_it);
        (unrestricted || named) && !self.deny_tools.iter().any(is_it)
    }

    pub(super) fn has_own_block_list(&self) -> bool {
        self.block_apps.iter().any(|pattern| pattern.as_str() != PASSWORD_MANAGERS)
    }

    pub(super) fn asks_about(&self, tool: &Definition) -> bool {
        self.ask
            .iter()
            .any(|GroupOrTool(name)| name == tool.name || tool.group.is_some_and(|group| *name == group.name()))
    }
}
