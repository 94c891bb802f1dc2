//! An open folder whose operations never follow symlinks, since an app can create one anywhere at any time.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use diorama_error::Result;
use nix::dir::Dir;
use nix::errno::Errno;
use nix::fcntl::{AtFlags, OFlag, RenameFlags, openat, readlinkat, renameat2};
use nix::sys::stat::{FileStat, Mode, SFlag, fchmod, fstatat, mkdirat};
use nix::unistd::{UnlinkatFlags, symlinkat, unlinkat};

const NO_LINK: OFlag = OFlag::O_NOFOLLOW.union(OFlag::O_CLOEXEC);

pub(crate) struct Folder(OwnedFd);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum FileKind {
    File,
    Folder,
    Link,
    /// A socket, a pipe or a device.
    Special,
}

impl FileKind {
    pub fn of(status: &FileStat) -> Self {
        match SFlag::from_bits_truncate(status.st_mode) & SFlag::S_IFMT {
            SFlag::S_IFREG => Self::File,
            SFlag::S_IFDIR => Self::Folder,
            SFlag::S_IFLNK => Self::Link,
            _ => Self::Special,
        }
    }
}

impl Folder {
    /// The path itself has to be one that no app can change.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(File::open(path)?.into()))
    }

    pub fn enter(&self, name: &OsStr) -> io::Result<Self> {
        match openat(&self.0, name, NO_LINK | OFlag::O_DIRECTORY, Mode::empty()) {
            Err(Errno::ENOTDIR) if FileKind::of(&self.status(name)?) == FileKind::Link => Err(Errno::ELOOP.into()),
            opened => Ok(Self(opened?)),
        }
    }

    pub fn enter_or_make(&self, name: &OsStr) -> io::Result<Self> {
        match mkdirat(&self.0, name, Mode::from_bits_truncate(0o777)) {
            Ok(()) | Err(Errno::EEXIST) => self.enter(name),
            Err(errno) => Err(errno.into()),
        }
    }

    /// Goes down a relative path by `step`, which is [`Self::enter`] or [`Self::enter_or_make`].
    pub fn descend(self, path: &Path, step: fn(&Self, &OsStr) -> io::Result<Self>) -> io::Result<Self> {
        path.components().try_fold(self, |folder, part| match part {
            Component::Normal(name) => step(&folder, name),
            Component::CurDir => Ok(folder),
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "`..` is not allowed here")),
        })
    }

    pub fn set_mode(&self, mode: Mode) -> io::Result<()> {
        Ok(fchmod(&self.0, mode)?)
    }

    pub fn status(&self, name: &OsStr) -> io::Result<FileStat> {
        Ok(fstatat(&self.0, name, AtFlags::AT_SYMLINK_NOFOLLOW)?)
    }

    /// Up to `max` of its entries' names, sorted.
    pub fn names(&self, max: usize) -> io::Result<Vec<OsString>> {
        let listing = Dir::openat(&self.0, ".", NO_LINK | OFlag::O_DIRECTORY, Mode::empty())?;
        let names = listing.into_iter().map_while(Result::ok);
        let names = names.map(|entry| OsStr::from_bytes(entry.file_name().to_bytes()).to_owned());
        let mut names: Vec<_> = names.filter(|name| name != "." && name != "..").take(max).collect();
        names.sort();
        Ok(names)
    }

    /// Opens a regular file, without blocking if a pipe has replaced it.
    pub fn read(&self, name: &OsStr) -> io::Result<File> {
        let file = File::from(openat(&self.0, name, NO_LINK | OFlag::O_NONBLOCK, Mode::empty())?);
        if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is no ordinary file")) }
    }

    pub fn read_link(&self, name: &OsStr) -> io::Result<PathBuf> {
        Ok(readlinkat(&self.0, name)?.into())
    }

    pub fn link(&self, name: &OsStr, target: &Path) -> io::Result<()> {
        Ok(symlinkat(target, &self.0, name)?)
    }

    pub fn rename_to_unused(&self, name: &OsStr, new_name: &OsStr) -> io::Result<()> {
        Ok(renameat2(&self.0, name, &self.0, new_name, RenameFlags::RENAME_NOREPLACE)?)
    }

    /// Atomically replaces `name` with a new file once `fill` has succeeded.
    pub fn replace<T>(&self, name: &OsStr, mode: Mode, fill: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let pinned = PathBuf::from(format!("/proc/self/fd/{}", self.0.as_raw_fd()));
        let create = |path: &Path| File::options().write(true).create_new(true).mode(mode.bits()).open(path);
        let mut temporary = tempfile::Builder::new().prefix(".diorama-").make_in(&pinned, create)?;
        let filled = fill(temporary.as_file_mut())?;
        temporary.persist(pinned.join(name))?;
        Ok(filled)
    }

    /// Makes a new file. One that has the name is replaced, and not written through.
    pub fn create(&self, name: &OsStr, mode: Mode) -> io::Result<File> {
        match unlinkat(&self.0, name, UnlinkatFlags::NoRemoveDir) {
            Ok(()) | Err(Errno::ENOENT) => {}
            Err(errno) => return Err(errno.into()),
        }
        Ok(openat(&self.0, name, NO_LINK | OFlag::O_WRONLY | OFlag::O_CREAT | OFlag::O_EXCL, mode)?.into())
    }
}
