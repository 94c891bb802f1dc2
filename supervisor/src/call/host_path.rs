//! Arguments that name a file of the host.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Call;

/// A path as the caller wrote it. The only ways to a usable path go through the profile.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "")]
pub(crate) struct HostPath(PathBuf);

impl HostPath {
    pub fn for_reading(&self, call: &Call) -> Result<PathBuf> {
        if self.0.as_os_str().is_empty() {
            return Err(Code::InvalidArgument.because("A path is empty. Name a file, or leave the argument out."));
        }
        let path = match (self.0.strip_prefix("~"), call.caller.env.get(OsStr::new("HOME"))) {
            (Ok(rest), Some(home)) => Path::new(home).join(rest),
            _ => call.caller.cwd.join(&self.0),
        };
        call.policy.allow_path(path.components().collect())
    }

    /// The real path of a folder to read.
    pub fn existing_folder(&self, call: &Call, argument: &str) -> Result<PathBuf> {
        let path = self.for_reading(call)?;
        let missing = || Code::InvalidArgument.because(format!("`{argument}`: there is no folder {}.", path.display()));
        path.canonicalize().ok().filter(|real| real.is_dir()).ok_or_else(missing)
    }

    pub fn for_writing(&self, call: &Call) -> Result<PathBuf> {
        call.policy.allow_writing()?;
        self.for_reading(call)
    }

    /// For deciding what kind of path it is, and never for opening.
    pub fn as_written(&self) -> &Path {
        &self.0
    }

    /// Whether it starts with `~`, which some arguments take for the display's home and not the user's.
    pub fn in_home(&self) -> Option<&Path> {
        self.0.starts_with("~").then_some(&self.0)
    }
}

impl std::fmt::Display for HostPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}

impl From<PathBuf> for HostPath {
    fn from(path: PathBuf) -> Self {
        Self(path)
    }
}
