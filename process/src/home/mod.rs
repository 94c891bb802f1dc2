//! Lists the changes in a display's private home, finds files in it, and copies them out.

mod changes;
mod descent;
mod folder;
mod glob;
mod listing;
mod noise;
mod overwrite;
mod search;
mod seed;
mod untrusted;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use diorama_error::{Code, Error, Result};
use nix::libc::ELOOP;
use nix::sys::stat::Mode;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use folder::FileKind;
use listing::Listing;
use untrusted::UntrustedFolders;

pub use crate::change::ChangeKind;
pub use changes::{Differences, EarlierRegistry, FileChange, Moment};
pub(crate) use folder::Folder;
pub use glob::is_glob;
pub use search::{DRIVE_C, Entry, Matches, SearchRoot, has_drive, split_drive};
pub(crate) use seed::seed;
pub use untrusted::{write_file, write_image};

/// The limit for one call. An app can create a sparse file of any size for free.
const MAX_COPY_BYTES: u64 = 8 << 30;

#[derive(Debug, Default, JsonSchema, Serialize)]
pub struct Copied {
    pub files: usize,
    pub bytes: u64,
    /// Links, sockets and pipes, which are left behind.
    pub skipped: usize,
}

/// A private home, and what was in it before any app ran. All methods block.
pub struct Home {
    root: PathBuf,
    /// Held open, since an app can rename the folders above a home that lies in a share.
    top: Folder,
    /// `None` if it held too much.
    opened: Option<Arc<Moment>>,
    /// The Wine prefix as it was copied from the template.
    new_prefix: OnceLock<Moment>,
    marks: Mutex<BTreeMap<String, Arc<Moment>>>,
}

impl Home {
    /// `writable` are the folders that sandboxed apps can write to.
    pub(crate) fn new(root: PathBuf, writable: Vec<PathBuf>) -> Result<Self> {
        let top = Folder::open(&root).map_err(|error| failure(&root, error))?;
        untrusted::mark_untrusted(writable);
        let mut home = Self { root, top, opened: None, new_prefix: OnceLock::new(), marks: Mutex::default() };
        home.opened = home.capture(Path::new("")).ok().map(Arc::new);
        Ok(home)
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.top
    }

    /// A path as callers write it (`notes.txt`, `~/notes.txt` or in full) as a path from the home.
    pub fn relative(&self, path: &Path) -> Result<PathBuf> {
        let inner = path.strip_prefix("~").or_else(|_| path.strip_prefix(&self.root)).unwrap_or(path);
        let parts = inner.components().filter(|part| *part != Component::CurDir);
        if parts.clone().all(|part| matches!(part, Component::Normal(_))) {
            return Ok(parts.collect());
        }
        let (path, root) = (path.display(), self.root.display());
        Err(Code::InvalidArgument
            .because(format!("{path} is not under the display's home, {root}, or has `..` in it.")))
    }

    /// The home, to search in. It is an error if that has been removed, since nothing would be found in it.
    pub fn search_root(&self) -> Result<SearchRoot> {
        let top = self.enter("".as_ref()).and_then(|top| Ok((top.status(".".as_ref())?.st_nlink, top)));
        match top {
            Ok((1.., top)) if self.root.exists() => Ok(SearchRoot::new(self.root.clone(), top)),
            _ => Err(Code::Unavailable.because(format!("The home {} cannot be read.", self.root.display()))),
        }
    }

    /// Opens a folder by its path relative to the home.
    pub(crate) fn enter(&self, folder: &Path) -> io::Result<Folder> {
        self.top.enter(".".as_ref())?.descend(folder, Folder::enter)
    }

    /// Opens a regular file by its path relative to the home.
    pub fn open(&self, path: &Path) -> Result<File> {
        let file = self.parent_of(path).and_then(|parent| parent.read(path.file_name().unwrap_or_default()));
        file.map_err(|error| failure(path, error))
    }

    /// Copies a file, or a folder with the files below it, to the absolute path `destination`.
    pub fn copy(&self, part: &Path, destination: &Path) -> Result<Copied> {
        let entries = self.listing(part)?.0;
        if !part.as_os_str().is_empty() && entries.get(part).is_none_or(|stamp| stamp.kind != FileKind::Folder) {
            self.open(part)?;
        }
        if entries.values().fold(0u64, |sum, stamp| sum.saturating_add(stamp.size)) > MAX_COPY_BYTES {
            return Err(Code::Limit.because(format!("One call copies at most {} GiB.", MAX_COPY_BYTES >> 30)));
        }
        // The apps chose the names below the destination, so those must not pick a link that leads out of it.
        let untrusted = UntrustedFolders::with(destination.canonicalize().into_iter().chain([self.root.clone()]));
        if let Some(file) = entries.get(part).filter(|stamp| stamp.kind == FileKind::File)
            && let Some(mut stream) = untrusted.open_stream(destination).map_err(|error| failure(destination, error))?
        {
            let bytes = io::copy(&mut self.open(part)?.take(file.size), &mut stream);
            return Ok(Copied { files: 1, bytes: bytes.map_err(|error| failure(destination, error))?, skipped: 0 });
        }
        let mut copied = Copied::default();
        for (path, stamp) in &entries {
            let target: PathBuf =
                destination.components().chain(path.components().skip(part.components().count())).collect();
            let unwritable = |error| failure(&target, error);
            match stamp.kind {
                FileKind::Folder => drop(untrusted.make_folder(&target).map_err(unwritable)?),
                FileKind::File => {
                    copied.bytes +=
                        Self::write(&untrusted, &self.open(path)?, stamp.size, &target).map_err(unwritable)?;
                    copied.files += 1;
                }
                FileKind::Link | FileKind::Special => copied.skipped += 1,
            }
        }
        Ok(copied)
    }

    /// Copies only the execute bits of the source's mode, never setuid. A private file that it replaces stays private.
    fn write(untrusted: &UntrustedFolders, source: &File, size: u64, target: &Path) -> io::Result<u64> {
        let (folder, name) = target.parent().zip(target.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let allowed = target.symlink_metadata().map_or(0o777, |earlier| earlier.mode() | 0o711);
        let mode = Mode::from_bits_truncate((0o666 | source.metadata()?.mode() & 0o111) & allowed);
        untrusted.make_folder(folder)?.replace(name, mode, |copy| io::copy(&mut source.take(size), copy))
    }

    fn parent_of(&self, path: &Path) -> io::Result<Folder> {
        self.enter(path.parent().unwrap_or(path))
    }

    fn listing(&self, part: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        match self.parent_of(part) {
            Ok(root) if part.as_os_str().is_empty() => listing.add_contents(&root, part)?,
            Ok(parent) => listing.add(&parent, part)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(failure(part, error)),
        }
        Ok(listing)
    }
}

fn failure(path: &Path, error: io::Error) -> Error {
    let path = path.display();
    if error.raw_os_error() == Some(ELOOP) {
        Code::Denied
            .because(format!("{path} is a link or leads through one, and a link that an app can make is not followed."))
    } else if error.kind() == io::ErrorKind::NotFound {
        Code::NotFound.because(format!("There is no {path}. `files` with no `path` lists what has changed."))
    } else {
        Code::InvalidArgument.unless_full(&error).because(format!("Cannot use {path}: {error}."))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};

    use super::*;

    #[test]
    fn a_copy_goes_into_the_users_pipe_and_replaces_one_of_the_apps() {
        let [root, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let home = Home::new(root.path().canonicalize().unwrap(), Vec::new()).unwrap();
        fs::write(root.path().join("result"), "result").unwrap();
        let [planted, own] = [&root, &outside].map(|folder| folder.path().join("pipe"));
        let readers = [&planted, &own].map(|pipe| {
            nix::unistd::mkfifo(pipe, Mode::S_IRWXU).unwrap();
            let reader = File::options().read(true).custom_flags(nix::libc::O_NONBLOCK).open(pipe).unwrap();
            assert_eq!(home.copy("result".as_ref(), pipe).unwrap().bytes, 6);
            reader
        });
        assert_eq!(readers.map(|reader| io::read_to_string(reader).unwrap()), ["", "result"]);
        assert_eq!([planted, own].map(|path| path.metadata().unwrap().file_type().is_fifo()), [false, true]);
    }
}
