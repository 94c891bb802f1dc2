//! Writes host files without following symlinks that an app may have planted.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Component, Path, PathBuf};

use diorama_error::{Code, OrFail, Result};
use nix::libc::ELOOP;
use parking_lot::Mutex;

use super::overwrite::{NEW_FILE, in_place, open_for_writing, overwrite};
use super::{Folder, failure};
use crate::off_thread;

/// For the whole process, since a link outlasts its display, and a report is written after that has closed.
static SANDBOXED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// The folders in which no link is followed, by their real paths.
pub(super) struct UntrustedFolders(BTreeSet<PathBuf>);

/// Records folders that a sandbox can write to.
pub(super) fn mark_untrusted(folders: Vec<PathBuf>) {
    let mut known = SANDBOXED.lock();
    known.retain(|folder| folder.exists());
    known.extend(folders);
}

/// Writes a file, and the folders that lead to it. On a full disk an earlier file stays as it was.
pub async fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let (file, content) = (path.to_owned(), content.as_ref().to_owned());
    match off_thread(move || UntrustedFolders::with([]).write(&std::path::absolute(file)?, &content)).await? {
        Err(error) if error.raw_os_error() == Some(ELOOP) => Err(failure(path, error)),
        written => written.or_fail(Code::InvalidArgument, format_args!("Cannot write {}", path.display())),
    }
}

/// Writes an image for a tool that is marked read-only, which clients run without asking. It replaces only an empty file, or
/// one that `is_replaceable`.
pub async fn write_image(path: &Path, content: &[u8], is_replaceable: fn(&File) -> bool) -> Result<()> {
    let file = path.to_owned();
    if off_thread(move || UntrustedFolders::with([]).would_destroy(&file, is_replaceable)).await? {
        return Err(Code::Denied.because(format!(
            "{} exists and is not an image that Diorama wrote, so it is not replaced. Choose another path, or delete it.",
            path.display()
        )));
    }
    write_file(path, content).await
}

impl UntrustedFolders {
    /// What the sandboxes could write to, and `more`.
    pub fn with(more: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(SANDBOXED.lock().iter().cloned().chain(more).collect())
    }

    /// Follows symlinks only until the path enters a folder that apps can write to.
    pub fn make_folder(&self, path: &Path) -> io::Result<Folder> {
        let (trusted, rest) = self.make_trusted_part(path)?;
        Folder::open(&trusted)?.descend(&rest, Folder::enter_or_make)
    }

    /// The device or pipe that a path of the user's own leads to, such as /dev/null, which must never be replaced.
    pub fn open_stream(&self, path: &Path) -> io::Result<Option<File>> {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return Ok(None) };
        let (trusted, _) = self.make_trusted_part(folder)?;
        let path = trusted.join(name);
        let is_stream = !self.covers(&trusted) && path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        is_stream.then(|| open_for_writing(&path)).transpose()
    }

    fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let (trusted, _) = self.make_trusted_part(folder)?;
        if self.covers(&trusted) {
            return self.make_folder(folder)?.replace(name, NEW_FILE, |file| file.write_all(content));
        }
        let file = trusted.join(name);
        // A sandbox that shares the file itself would go on seeing the one that was swapped out.
        if self.covers(&file) { in_place(&file, content) } else { overwrite(&file, content) }
    }

    /// Whether writing to `path` would destroy content. A path that cannot be written is left to fail there.
    fn would_destroy(&self, path: &Path, is_replaceable: fn(&File) -> bool) -> bool {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return false };
        let Ok((trusted, rest)) = self.make_trusted_part(folder) else { return false };
        let file = trusted.join(rest).join(name);
        // In an untrusted folder, a symlink is replaced and its target is untouched.
        match if self.covers(&trusted) { file.symlink_metadata() } else { file.metadata() } {
            Ok(found) if found.is_file() => found.len() > 0 && !File::open(file).is_ok_and(|it| is_replaceable(&it)),
            found => found.is_ok_and(|found| found.file_type().is_block_device()),
        }
    }

    fn covers(&self, real: &Path) -> bool {
        real.ancestors().any(|folder| self.0.contains(folder))
    }

    /// Creates an absolute path's folders up to the first untrusted one. Returns its real path, and the rest.
    fn make_trusted_part(&self, path: &Path) -> io::Result<(PathBuf, PathBuf)> {
        let (mut trusted, mut rest) = (PathBuf::new(), PathBuf::new());
        for part in path.components() {
            if part == Component::ParentDir {
                _ = rest.pop() || trusted.pop();
            } else if self.covers(&trusted) {
                rest.push(part);
            } else {
                trusted.push(part);
                std::fs::create_dir_all(&trusted)?;
                trusted = trusted.canonicalize()?;
            }
        }
        Ok((trusted, rest))
    }
}
