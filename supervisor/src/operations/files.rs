//! `files`.

use std::path::PathBuf;

use diorama_error::{Code, Result};
use diorama_process::home::{Copied, FileChange, Home};
use diorama_process::off_thread;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Effect, Group, Properties, Replay};

const MAX_LISTED: usize = 300;

/// List the files that were added, changed or removed in a display's private home since it opened, or copy results out
/// before a throwaway home is deleted. Wine's C: is .wine/drive_c. Links are never followed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Files {
    /// Only this file or folder, counted from the home.
    path: Option<PathBuf>,
    /// Copy `path` to this place on the host: the full name of the copy. Files there are replaced.
    copy_to: Option<HostPath>,
    /// Also list Wine's own files, and font and shader caches.
    #[serde(default)]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FileList {
    changes: Vec<FileChange>,
    /// How many more changes there are than were listed. Name a `path` to see them.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<usize>,
    /// How many of Wine's own files and caches were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    routine: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    copied: Option<Copied>,
}

impl Operation for Files {
    const PROPERTIES: Properties = Properties {
        needs_apps: false,
        replay: |_| Replay::Read,
        ..Properties::new("files", Group::Files, Effect::Ends, Some("path"))
    };

    type Reply = FileList;

    fn check(&self) -> Result<()> {
        if self.copy_to.is_some() && self.path.is_none() {
            return Err(Code::InvalidArgument.because("`copy_to` needs `path`, the file or folder to copy."));
        }
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let home = call.display()?.processes.private_home()?;
        let part = home.relative(self.path.as_deref().unwrap_or("~".as_ref()))?;
        let destination = self.copy_to.as_ref().map(|path| path.for_writing(call)).transpose()?;
        let description = match &destination {
            Some(destination) => format!("copy ~/{} of the display to {}", part.display(), destination.display()),
            None => format!("list the changed files in ~/{} of the display", part.display()),
        };
        Ok(Plan::new(description, async move { off_thread(move || self.run(&home, part, destination)).await? }))
    }
}

impl Files {
    fn run(&self, home: &Home, part: PathBuf, destination: Option<PathBuf>) -> Result<FileList> {
        let copied = destination.map(|destination| home.copy(&part, &destination)).transpose()?;
        let is_wanted = |change: &FileChange| self.all || !change.routine || part == *change.path;
        let (mut changes, routine): (Vec<_>, Vec<_>) = home.changes(&part)?.into_iter().partition(is_wanted);
        let more = changes.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
        changes.truncate(MAX_LISTED);
        Ok(FileList { changes, more, routine: Some(routine.len()).filter(|&count| count > 0), copied })
    }
}
