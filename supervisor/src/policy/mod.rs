//! What one call may do, under the profiles of the server, the caller and the display's opener together.

mod blocked;
mod profile;

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use diorama_display::Display;
use diorama_error::{Code, Error, OrFail, Result};

use crate::properties::Properties;

pub use profile::Profile;

#[derive(Clone)]
pub(crate) struct Policy {
    profiles: Vec<Arc<Profile>>,
}

impl Policy {
    pub fn of(profiles: impl IntoIterator<Item = Arc<Profile>>) -> Self {
        Self { profiles: profiles.into_iter().collect() }
    }

    fn any(&self, restricts: impl Fn(&Profile) -> bool) -> bool {
        self.profiles.iter().any(|profile| restricts(profile))
    }

    pub fn allow(&self, tool: &Properties) -> Result<()> {
        self.profiles.iter().try_for_each(|profile| profile.allow(tool))
    }

    /// For one of several displays in a call that was admitted under `admitted`, and so not under this display's profile.
    pub fn allow_if_admitted(&self, admitted: &Self, tool: &Properties) -> Result<()> {
        if (self.asks_about(tool) && !admitted.asks_about(tool))
            || (self.forces_dry_run() && !admitted.forces_dry_run())
        {
            return Err(
                Code::Denied.because(format!("One display's profile needs a {} call of its own, by id.", tool.name))
            );
        }
        self.allow(tool)
    }

    pub fn asks_about(&self, tool: &Properties) -> bool {
        self.any(|profile| profile.asks_about(tool))
    }

    pub fn forces_dry_run(&self) -> bool {
        self.any(|profile| profile.dry_run)
    }

    /// Only a sandbox can keep an app off the network.
    pub fn forces_sandbox(&self) -> bool {
        self.any(|profile| profile.sandbox || profile.network == Some(false))
    }

    /// If the policy requires a sandbox, refuses to operate a display with more access than the policy allows. A client
    /// with another profile may have opened it.
    pub fn allow_operating(&self, display: &Display) -> Result<()> {
        if !self.forces_sandbox() {
            return Ok(());
        }
        let processes = &display.processes;
        let within_limits = || {
            let sandbox = processes.setup().sandbox.as_ref().ok_or_else(|| denied("The profile demands a sandbox."))?;
            if processes.setup().audio {
                return Err(denied("The profile demands a sandbox, and the user's sound server is a way out."));
            }
            if sandbox.network {
                self.allow_network()?;
            }
            let kept_home = (!processes.home_is_throwaway()).then(|| processes.home().to_owned());
            for path in sandbox.share.iter().chain(&kept_home) {
                self.allow_writing().and_then(|()| self.allow_path(path.clone()))?;
            }
            let mut readable = sandbox.share_ro.iter().chain(&processes.setup().home_from);
            readable.try_for_each(|path| self.allow_path(path.clone()).map(drop))
        };
        within_limits().map_err(|error| {
            error.and(format_args!("Display {} was opened without that limit, so open one of your own.", display.id()))
        })
    }

    pub fn allow_network(&self) -> Result<()> {
        if self.any(|profile| profile.network == Some(false)) {
            return Err(denied("The profile does not allow the network."));
        }
        Ok(())
    }

    pub fn allow_writing(&self) -> Result<()> {
        if self.any(|profile| profile.write_files == Some(false)) {
            return Err(denied("The profile does not allow writing or sharing files of the host."));
        }
        Ok(())
    }

    /// Checks an absolute path against `paths`. Where that applies, the result has its symlinks resolved.
    pub fn allow_path(&self, path: PathBuf) -> Result<PathBuf> {
        if !self.any(|profile| profile.paths.is_some()) {
            return Ok(path);
        }
        let real = resolve(&path).or_fail(Code::Denied, format_args!("Cannot tell where {} leads", path.display()))?;
        for folders in self.profiles.iter().filter_map(|profile| profile.paths.as_ref()) {
            if !folders.iter().filter_map(|folder| resolve(folder).ok()).any(|folder| real.starts_with(folder)) {
                return Err(denied(format!(
                    "{} is outside the folders that the profile allows: {folders:?}.",
                    real.display()
                )));
            }
        }
        Ok(real)
    }
}

/// Resolves the links of a path whose end need not exist yet. A dangling link is an error.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).ok_or(io::ErrorKind::NotFound)?;
    let mut real = existing.canonicalize()?;
    for part in path.components().skip(existing.components().count()) {
        // `..` after a folder that does not exist yet could lead back to an unresolved symlink.
        if part == Component::ParentDir {
            return Err(io::Error::other("`..` follows a folder that does not exist"));
        }
        real.push(part);
    }
    Ok(real)
}

fn denied(reason: impl Into<String>) -> Error {
    Code::Denied.because(reason).and("Only the user can change that.")
}
