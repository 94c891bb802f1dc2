//! A recursive listing of a home.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diorama_error::{Code, Result};

use super::folder::{FileKind, Folder};

pub(super) const MAX_ENTRIES: usize = 200_000;
pub(super) const MAX_DEPTH: usize = 64;

/// Enough to detect a change. It uses ctime, since an app can set mtime back.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) struct Stamp {
    pub kind: FileKind,
    pub size: u64,
    inode: u64,
    changed: (i64, i64),
}

/// Everything below a folder, by its path from the home.
#[derive(Default)]
pub(super) struct Listing(pub BTreeMap<PathBuf, Stamp>);

impl Listing {
    /// Adds the entry `path` of `parent`, and all that is below it. What vanishes meanwhile is left out.
    pub fn add(&mut self, parent: &Folder, path: &Path) -> Result<()> {
        let Some((name, status)) = path.file_name().and_then(|name| Some((name, parent.status(name).ok()?))) else {
            return Ok(());
        };
        if self.0.len() >= MAX_ENTRIES || path.components().count() > MAX_DEPTH {
            let limits = format!("more than {MAX_ENTRIES} entries, or folders more than {MAX_DEPTH} deep");
            return Err(Code::Limit.because(format!("The home has {limits}. Name a smaller part of it in `path`.")));
        }
        let (kind, size) = (FileKind::of(&status), status.st_size.cast_unsigned());
        let stamp = Stamp { kind, size, inode: status.st_ino, changed: (status.st_ctime, status.st_ctime_nsec) };
        self.0.insert(path.to_owned(), stamp);
        match (kind == FileKind::Folder).then(|| parent.enter(name)) {
            Some(Ok(folder)) => self.add_contents(&folder, path),
            _ => Ok(()),
        }
    }

    pub fn add_contents(&mut self, folder: &Folder, path: &Path) -> Result<()> {
        let names = folder.names(MAX_ENTRIES + 1).unwrap_or_default();
        names.iter().try_for_each(|name| self.add(folder, &path.join(name)))
    }
}
