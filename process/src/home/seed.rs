//! Fills a throwaway home with a copy of a folder.

use std::ffi::OsStr;
use std::fs::FileTimes;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use diorama_error::{Code, Error, Result};
use nix::sys::stat::Mode;
use tokio_util::sync::CancellationToken;

use super::MAX_COPY_BYTES;
use super::folder::{FileKind, Folder};
use super::listing::{MAX_DEPTH, MAX_ENTRIES};
use crate::registry;

/// In this file of a prefix Debian's Wine names the folder of the server's socket, which each copy needs for itself.
const WINE_SERVER: &str = "wineserver";

struct Seed<'a> {
    /// Both are real paths.
    source: &'a Path,
    home: &'a Path,
    entries: usize,
    bytes: u64,
    cancel: &'a CancellationToken,
}

/// Copies files, folders and links, and follows no link. It blocks.
pub(crate) fn seed(source: &Path, home: &Path, cancel: &CancellationToken) -> Result<()> {
    if home.starts_with(source) {
        let reason = format!("{} holds the new home itself, so it cannot be `home_from`.", source.display());
        return Err(Code::InvalidArgument.because(reason));
    }
    let mut seed = Seed { source, home, entries: 0, bytes: 0, cancel };
    let top = Path::new("");
    let (from, to) = (seed.checked(top, Folder::open(source))?, seed.checked(top, Folder::open(home))?);
    seed.copy_folder(&from, &to, top)
}

impl Seed<'_> {
    /// `path` counts from the source, and from the home.
    fn copy_folder(&mut self, from: &Folder, to: &Folder, path: &Path) -> Result<()> {
        let names = self.checked(path, from.names(MAX_ENTRIES + 1))?;
        let is_prefix = names.iter().any(|name| registry::is_main_file(name));
        self.entries += names.len();
        if self.entries > MAX_ENTRIES || path.components().count() > MAX_DEPTH {
            return Err(too_large());
        }
        for name in names.iter().filter(|name| !(is_prefix && *name == WINE_SERVER)) {
            if self.cancel.is_cancelled() {
                return Err(Code::Failed.because("The copy was cancelled."));
            }
            let path = path.join(name);
            let status = self.checked(&path, from.status(name))?;
            match FileKind::of(&status) {
                FileKind::Folder => {
                    let (from, to) = (self.checked(&path, from.enter(name))?, to.enter_or_make(name));
                    let to = self.checked(&path, to)?;
                    // Programs such as GnuPG refuse a folder that others may read.
                    self.checked(&path, to.set_mode(Mode::from_bits_truncate(status.st_mode & 0o777) | Mode::S_IRWXU))?;
                    self.copy_folder(&from, &to, &path)?;
                }
                FileKind::File => {
                    self.bytes = self.bytes.saturating_add(status.st_size.cast_unsigned());
                    if self.bytes > MAX_COPY_BYTES {
                        return Err(too_large());
                    }
                    self.checked(&path, copy_file(from, to, name))?;
                }
                FileKind::Link => {
                    let linked = from.read_link(name).and_then(|target| to.link(name, &self.retarget(&path, target)));
                    self.checked(&path, linked)?;
                }
                FileKind::Special => {}
            }
        }
        Ok(())
    }

    /// A link into the source must lead into the copy, or an app would change the source through it. One that leads
    /// out of the source still leads to the same place.
    fn retarget(&self, link: &Path, target: PathBuf) -> PathBuf {
        let folder = link.parent().unwrap_or(link);
        let depth = target.components().try_fold(folder.components().count(), |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
        // After a name, `..` may lead anywhere, since that name may be a link.
        let mut after_name = target.components().skip_while(|part| !matches!(part, Component::Normal(_)));
        if depth.is_some() && after_name.all(|part| part != Component::ParentDir) {
            return target;
        }
        let absolute = self.source.join(folder).join(target);
        // Its end need not exist yet.
        let real = |existing: &Path| {
            let rest = absolute.components().skip(existing.components().count());
            Some(existing.canonicalize().ok()?.components().chain(rest).collect::<PathBuf>())
        };
        let inner =
            absolute.ancestors().find_map(real).and_then(|it| Some(it.strip_prefix(self.source).ok()?.to_owned()));
        inner.map_or(absolute, |inner| self.home.components().chain(inner.components()).collect())
    }

    fn checked<T>(&self, path: &Path, outcome: io::Result<T>) -> Result<T> {
        let file = || self.source.components().chain(path.components()).collect::<PathBuf>();
        outcome.map_err(|error| {
            let reason = format!("Cannot copy {} to the home: {error}.", file().display());
            Code::InvalidArgument.unless_full(&error).because(reason)
        })
    }
}

/// The copy is writable, as a home's files are, even from a read-only checkout.
fn copy_file(from: &Folder, to: &Folder, name: &OsStr) -> io::Result<()> {
    let source = from.read(name)?;
    let metadata = source.metadata()?;
    let mut copy = to.create(name, Mode::from_bits_truncate(metadata.mode() & 0o777 | 0o600))?;
    io::copy(&mut source.take(metadata.len()), &mut copy)?;
    copy.set_times(FileTimes::new().set_modified(metadata.modified()?))
}

fn too_large() -> Error {
    Code::Limit.because(format!(
        "`home_from` may have {MAX_ENTRIES} entries, {MAX_DEPTH} levels and {} GiB.",
        MAX_COPY_BYTES >> 30
    ))
}
