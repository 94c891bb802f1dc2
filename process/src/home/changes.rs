//! What differs in a home from an earlier moment.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::folder::FileKind;
use super::listing::{Listing, Stamp};
use super::{ChangeKind, Home, failure, noise};
use crate::executable::is_wine_builtin;
use crate::registry::{self, Snapshot};

const MAX_MARKS: usize = 16;
/// How many prefixes of a kept home have their registries remembered when the display opens.
const MAX_PREFIXES: usize = 4;

#[derive(Debug, JsonSchema, Serialize)]
pub struct FileChange {
    /// From the home.
    pub path: String,
    pub change: ChangeKind,
    /// In bytes. For a removed file, what it had.
    pub size: u64,
    /// A link, which is neither followed nor copied.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub link: bool,
    /// Wine's own file, or a cache.
    #[serde(skip)]
    pub routine: bool,
}

/// A home as it was at one time.
#[derive(Default)]
pub struct Moment {
    files: Listing,
    /// By the prefix's path from the home.
    registries: BTreeMap<PathBuf, Snapshot>,
}

#[derive(Default)]
pub struct Differences {
    pub files: Vec<FileChange>,
    /// The new folders that hold nothing, which no file's path shows.
    pub empty_folders: Vec<String>,
}

/// What a prefix's registry can be compared with.
pub enum EarlierRegistry {
    Known(Snapshot),
    /// Wine has made the prefix since, and not from our template.
    NotMadeYet,
    /// The prefix was there, but its registry was not read.
    Unknown,
}

impl Home {
    /// Everything at or below `part`, with the registries that are saved there.
    pub(super) fn capture(&self, part: &Path) -> Result<Moment> {
        let files = self.listing(part)?;
        let main_files = files.0.keys().filter(|path| path.file_name().is_some_and(registry::is_main_file));
        let registries = main_files.filter_map(|file| {
            let (prefix, folder) = (file.parent()?, self.parent_of(file).ok()?);
            Some((prefix.to_owned(), Snapshot::of_saved(|name| folder.read(name.as_ref())).ok()?))
        });
        Ok(Moment { registries: registries.take(MAX_PREFIXES).collect(), files })
    }

    /// Records a prefix that was just copied from the template, so that what comes with it is known exactly.
    pub(crate) fn note_new_prefix(&self, prefix: &Path) {
        if let Ok(moment) = self.capture(prefix) {
            self.new_prefix.get_or_init(|| moment);
        }
    }

    /// Remembers the home as it is now under a name, with the current registry of a prefix.
    pub fn mark(&self, name: String, registry: Option<(PathBuf, Snapshot)>) -> Result<()> {
        let moment = Moment { files: self.listing("".as_ref())?, registries: registry.into_iter().collect() };
        let mut marks = self.marks.lock();
        if marks.len() >= MAX_MARKS && !marks.contains_key(&name) {
            return Err(Code::Limit.because(format!("A display keeps at most {MAX_MARKS} marks. Use a name again.")));
        }
        marks.insert(name, Arc::new(moment));
        Ok(())
    }

    /// The moment of a mark or, with no name, when the display opened.
    pub fn moment(&self, mark: Option<&str>) -> Result<Arc<Moment>> {
        let Some(name) = mark else {
            let reason = "The home held too many files when the display opened, so changes cannot be listed.";
            return self.opened.clone().ok_or_else(|| Code::Limit.because(reason));
        };
        let marks = self.marks.lock();
        marks.get(name).cloned().ok_or_else(|| {
            let names: Vec<_> = marks.keys().collect();
            Code::NotFound.because(format!("No moment was marked as {name:?}. The marks are {names:?}."))
        })
    }

    pub fn earlier_registry(&self, since: &Moment, prefix: &Path) -> EarlierRegistry {
        let known = [Some(since), self.new_prefix_after(since)].into_iter().flatten();
        match known.filter_map(|moment| moment.registries.get(prefix)).next() {
            Some(registry) => EarlierRegistry::Known(registry.clone()),
            None if since.files.0.contains_key(&prefix.join(super::DRIVE_C)) => EarlierRegistry::Unknown,
            None => EarlierRegistry::NotMadeYet,
        }
    }

    /// The copy of the template, if it was made after this moment.
    fn new_prefix_after(&self, since: &Moment) -> Option<&Moment> {
        let is_later = |new: &&Moment| new.files.0.keys().next().is_some_and(|top| !since.files.0.contains_key(top));
        self.new_prefix.get().filter(is_later)
    }

    /// What is at or below `part`, and not as it was at that moment.
    pub fn changes(&self, since: &Moment, part: &Path) -> Result<Differences> {
        let (now, none) = (self.listing(part)?.0, Listing::default());
        let template = &self.new_prefix_after(since).map_or(&none, |moment| &moment.files).0;
        let mut before: BTreeMap<_, _> = since.files.0.iter().chain(template).collect();
        before.retain(|path, _| path.starts_with(part));
        if now.is_empty() && before.is_empty() && !part.as_os_str().is_empty() {
            return Err(failure(part, io::ErrorKind::NotFound.into()));
        }
        let is_listed = |stamp: &Stamp| matches!(stamp.kind, FileKind::File | FileKind::Link);
        let mut differences = Differences::default();
        let mut entries = now.iter().peekable();
        while let Some((path, stamp)) = entries.next() {
            let earlier = before.get(path).copied();
            let is_empty = entries.peek().is_none_or(|(next, _)| !next.starts_with(path));
            if stamp.kind == FileKind::Folder && is_empty && earlier.is_none() && !self.is_routine_folder(path) {
                differences.empty_folders.push(path.to_string_lossy().into_owned());
            }
            let change = match earlier.filter(|earlier| earlier.kind != FileKind::Folder) {
                _ if !is_listed(stamp) => continue,
                Some(earlier) if earlier == stamp && !template.contains_key(path) => continue,
                Some(earlier) if earlier == stamp => describe(path, stamp, ChangeKind::Added, true),
                Some(_) => {
                    let routine = self.is_routine(path, stamp, ChangeKind::Changed);
                    let is_new = routine && template.contains_key(path);
                    describe(path, stamp, if is_new { ChangeKind::Added } else { ChangeKind::Changed }, routine)
                }
                None => describe(path, stamp, ChangeKind::Added, self.is_routine(path, stamp, ChangeKind::Added)),
            };
            differences.files.push(change);
        }
        before.retain(|path, stamp| is_listed(stamp) && now.get(*path).is_none_or(|it| it.kind == FileKind::Folder));
        differences.files.extend(before.iter().map(|(path, stamp)| {
            describe(path, stamp, ChangeKind::Removed, self.is_routine(path, stamp, ChangeKind::Removed))
        }));
        Ok(differences)
    }

    fn is_routine(&self, path: &Path, stamp: &Stamp, change: ChangeKind) -> bool {
        let is_builtin = || noise::is_in_wines_folders(path) && self.open(path).is_ok_and(|it| is_wine_builtin(&it));
        noise::is_transient(path, stamp.kind)
            || match change {
                // Only a prefix that Wine has made itself needs a guess at which files came with it.
                ChangeKind::Added => !self.is_from_template(path) && (noise::comes_with_prefix(path) || is_builtin()),
                // Wine renews its libraries after an upgrade.
                ChangeKind::Changed => is_builtin(),
                ChangeKind::Removed => false,
            }
    }

    fn is_routine_folder(&self, path: &Path) -> bool {
        noise::is_transient_folder(path) || !self.is_from_template(path) && noise::is_folder_of_prefix(path)
    }

    fn is_from_template(&self, path: &Path) -> bool {
        self.new_prefix.get().and_then(|new| new.files.0.keys().next()).is_some_and(|prefix| path.starts_with(prefix))
    }
}

fn describe(path: &Path, stamp: &Stamp, change: ChangeKind, routine: bool) -> FileChange {
    let (path, link) = (path.to_string_lossy().into_owned(), stamp.kind == FileKind::Link);
    FileChange { path, change, size: stamp.size, link, routine }
}
