//! `files`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, Result};
use diorama_process::home::{Copied, EarlierRegistry, FileChange, Home, Moment};
use diorama_process::off_thread;
use diorama_process::registry::{KeyChange, RegistryPath, Snapshot};
use diorama_process::wine::Prefix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::windows_path;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Effect, Group, Properties, Replay};

/// Of files, of folders and of registry values, each.
const MAX_LISTED: usize = 300;
const MAX_MARK_CHARACTERS: usize = 100;
/// A read of the registry starts a program, so it may outlast a call's shorter timeout.
const MIN_REGISTRY_TIME: Duration = Duration::from_secs(10);
/// The files that the list of registry changes stands in for.
const REGISTRY_FILES: [&str; 2] = ["system.reg", "user.reg"];

/// List the files and Wine registry values that were added, changed or removed in a display's private home since it
/// opened, or copy results out before a throwaway home is deleted. Wine's C: is .wine/drive_c. Links are never followed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Files {
    /// Only this file or folder, counted from the home.
    path: Option<PathBuf>,
    /// Only this registry key.
    registry: Option<RegistryPath>,
    /// Copy `path` to this place on the host: the full name of the copy. Files there are replaced.
    copy_to: Option<HostPath>,
    /// Also list Wine's own changes, and caches.
    #[serde(default)]
    all: bool,
    /// Remember this moment by a name.
    mark: Option<String>,
    /// Compare with that mark.
    since: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct FileList {
    changes: Vec<FileChange>,
    /// New folders that hold nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    empty_folders: Vec<String>,
    /// How many more changes and empty folders there are than were listed. Name a `path` to see them.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<usize>,
    /// How many of Wine's own files and caches were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    routine: Option<usize>,
    /// The keys that differ, if there is a Wine prefix.
    #[serde(skip_serializing_if = "Option::is_none")]
    registry: Option<Vec<KeyChange>>,
    /// How many more values and empty keys differ than were listed. Name a key in `registry` to see them.
    #[serde(skip_serializing_if = "Option::is_none")]
    registry_more: Option<usize>,
    /// How many of Wine's own values and empty keys were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    registry_routine: Option<usize>,
    /// Why the registry's changes are missing or inexact.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    copied: Option<Copied>,
}

/// The registry of a prefix in the home, by the prefix's path from there. `None` if there is no prefix.
type Registry = Option<(PathBuf, Snapshot)>;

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
        if self.mark.as_ref().is_some_and(|name| !(1..=MAX_MARK_CHARACTERS).contains(&name.chars().count())) {
            return Err(Code::InvalidArgument.because(format!("A `mark` has 1 to {MAX_MARK_CHARACTERS} characters.")));
        }
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let home = call.display()?.processes.private_home()?;
        let part = home.relative(&windows_path::locate(call, self.path.as_deref().unwrap_or("~".as_ref()))?)?;
        let destination = self.copy_to.as_ref().map(|path| path.for_writing(call)).transpose()?;
        let description = match &destination {
            Some(destination) => format!("copy ~/{} of the display to {}", part.display(), destination.display()),
            None => format!("list the changed files in ~/{} of the display", part.display()),
        };
        Ok(Plan::new(description, async move {
            let registry = self.current_registry(call, &part).await;
            off_thread(move || self.run(&home, &part, destination, registry)).await?
        }))
    }
}

impl Files {
    /// It is not read for a call about other files.
    async fn current_registry(&self, call: &Call, part: &Path) -> Result<Registry> {
        let prefix = call.display()?.processes.wine_prefix()?;
        let Some((_, folder)) = prefix.in_home.clone() else {
            let reason = format!(
                "The Wine prefix {} is outside the home, so its registry is not listed.",
                prefix.path.display()
            );
            return if self.path.is_none() || self.registry.is_some() {
                Err(Code::InvalidArgument.because(reason))
            } else {
                Ok(None)
            };
        };
        if !self.lists_registry(&folder, part) && self.mark.is_none() {
            return Ok(None);
        }
        // A frozen display's wineserver is stopped with its apps, and could not answer.
        let display = call.display()?;
        let _thaw = (display.is_frozen() && prefix.is_in_use()).then(|| display.thaw());
        Ok(read_registry(call, &prefix, None).await?.map(|registry| (folder, registry)))
    }

    fn lists_registry(&self, prefix: &Path, part: &Path) -> bool {
        self.registry.is_some() || prefix.starts_with(part)
    }

    fn run(
        &self,
        home: &Arc<Home>,
        part: &Path,
        destination: Option<PathBuf>,
        registry: Result<Registry>,
    ) -> Result<FileList> {
        let copied = destination.map(|destination| home.copy(part, &destination)).transpose()?;
        let since = home.moment(self.since.as_deref())?;
        let mut list = FileList { copied, ..FileList::default() };
        let registry = match registry {
            Ok(None) if self.registry.is_some() => {
                return Err(Code::Unavailable.because("The home has no Wine prefix."));
            }
            Err(error) if self.registry.is_some() => return Err(error),
            read => read.inspect_err(|error| list.warning = Some(error.message.clone())).unwrap_or_default(),
        };
        let listed_registry = registry.as_ref().filter(|(prefix, _)| self.lists_registry(prefix, part));
        if let Some((prefix, registry)) = listed_registry {
            self.list_registry(&mut list, home.earlier_registry(&since, prefix), registry);
        }
        if self.path.is_some() || self.registry.is_none() {
            let prefix = listed_registry.filter(|_| list.registry.is_some()).map(|(prefix, _)| prefix.as_path());
            self.list_files(&mut list, home, &since, part, prefix)?;
        }
        self.mark.clone().map_or(Ok(()), |name| home.mark(name, registry))?;
        Ok(list)
    }

    /// `prefix` is the one whose registry is listed.
    fn list_files(
        &self,
        list: &mut FileList,
        home: &Home,
        since: &Moment,
        part: &Path,
        prefix: Option<&Path>,
    ) -> Result<()> {
        let differences = home.changes(since, part)?;
        let registry_files = prefix.map(|prefix| REGISTRY_FILES.map(|name| prefix.join(name)));
        let is_routine = |it: &FileChange| it.routine || registry_files.iter().flatten().any(|file| *file == *it.path);
        let is_wanted = |change: &FileChange| self.all || !is_routine(change) || *part == *change.path;
        let (changes, routine): (Vec<_>, Vec<_>) = differences.files.into_iter().partition(is_wanted);
        let unlisted = [changes.len(), differences.empty_folders.len()].map(|count| count.saturating_sub(MAX_LISTED));
        list.changes = changes.into_iter().take(MAX_LISTED).collect();
        list.empty_folders = differences.empty_folders.into_iter().take(MAX_LISTED).collect();
        (list.more, list.routine) = (if_any(unlisted.iter().sum()), if_any(routine.len()));
        Ok(())
    }

    fn list_registry(&self, list: &mut FileList, earlier: EarlierRegistry, now: &Snapshot) {
        let before = match &earlier {
            EarlierRegistry::Known(before) => Some(before),
            EarlierRegistry::NotMadeYet => None,
            EarlierRegistry::Unknown => {
                list.warning = Some("The registry was not read at that moment, so it is not compared.".to_owned());
                return;
            }
        };
        list.warning = before.is_none().then(|| {
            "Wine made this prefix itself, so each key that was written afterwards is listed as added, with all its \
             values, and removed ones are not known. A `mark` gives an exact comparison."
                .to_owned()
        });
        let mut changes = now.changes(before, self.registry.as_ref(), self.all);
        if let Some(path) = self.registry.as_ref().filter(|_| changes.is_path_unknown) {
            let earlier = if before.is_some() { ", and none had it at the earlier moment" } else { "" };
            list.warning = Some(format!("No key or value has the path {path}{earlier}."));
        }
        let (total, mut room) = (changes.keys.iter().map(KeyChange::size).sum::<usize>(), MAX_LISTED);
        changes.keys.retain_mut(|key| {
            key.values.truncate(room);
            room.checked_sub(key.size()).inspect(|left| room = *left).is_some()
        });
        list.registry = Some(changes.keys);
        (list.registry_more, list.registry_routine) =
            (if_any(total.saturating_sub(MAX_LISTED)), if_any(changes.routine));
    }
}

fn if_any(count: usize) -> Option<usize> {
    (count > 0).then_some(count)
}

/// The display's Wine prefix, if the profile lets the caller read it.
pub(super) fn allowed_prefix(call: &Call) -> Result<Prefix> {
    let prefix = call.display()?.processes.wine_prefix()?;
    if prefix.in_home.is_none() {
        call.policy.allow_path(prefix.path.clone())?;
    }
    Ok(prefix)
}

/// All of the registry, or what a lookup of `only` needs. `None` if there is no prefix.
pub(super) async fn read_registry(
    call: &Call,
    prefix: &Prefix,
    only: Option<&RegistryPath>,
) -> Result<Option<Snapshot>> {
    let time_left = call.timeout().deadline().saturating_duration_since(Instant::now());
    call.display()?.processes.read_registry(prefix, only, time_left.max(MIN_REGISTRY_TIME)).await
}
