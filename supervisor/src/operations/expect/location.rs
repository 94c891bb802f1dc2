//! Where the path of `file` or `no_file` points, and what is there.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_error::{Code, OrFail, Result};
use diorama_process::home::{Entry, Home, Matches, SearchRoot, has_drive, is_glob};

use crate::call::{Call, HostPath};
use crate::operations::windows_path::{self, as_windows_reads};
use crate::policy::Policy;

pub(super) enum Location {
    /// In the display's home, where apps can create symlinks, so none is followed out of it.
    Home(Arc<Home>, PathBuf),
    Host(Policy, PathBuf),
}

#[derive(Default)]
pub(super) struct Found {
    /// What the paths of `matches` count from. Without it they are the host's own.
    root: Option<SearchRoot>,
    pub matches: Matches,
}

impl Location {
    pub fn of(call: &Call, file: &HostPath) -> Result<Self> {
        let file = HostPath::from(windows_path::locate(call, file.as_written())?);
        let on_host = |path| Self::Host(call.policy.clone(), path);
        let Ok(home) = call.display()?.processes.private_home() else { return file.for_reading(call).map(on_host) };
        let path = match file.in_home() {
            Some(path) => path.to_owned(),
            None => file.for_reading(call)?,
        };
        if path.is_absolute() && !path.starts_with(home.path()) {
            return Ok(on_host(path));
        }
        home.relative(&path).map(|part| Self::Home(home, part))
    }

    /// From the home, or absolute.
    pub fn path(&self) -> &Path {
        let (Self::Home(_, path) | Self::Host(_, path)) = self;
        path
    }

    pub fn on_host(&self) -> PathBuf {
        match self {
            Self::Home(home, part) => home.path().join(part),
            Self::Host(_, path) => path.clone(),
        }
    }

    pub fn is_on_drive(&self) -> bool {
        has_drive(&as_windows_reads(self.path()))
    }

    /// What has this very name, or has it for a Windows program. It blocks.
    pub fn find_named(&self) -> Result<Found> {
        let exact = match self {
            Self::Home(..) => self.search(self.path(), false)?,
            Self::Host(_, path) => find_on_host(path)?,
        };
        if exact.is_empty() && self.is_on_drive() {
            self.search(&as_windows_reads(self.path()), false)
        } else {
            Ok(exact)
        }
    }

    /// What the path matches as a glob. It blocks.
    pub fn find_matching(&self) -> Result<Found> {
        self.search(&as_windows_reads(self.path()), true)
    }

    fn search(&self, path: &Path, as_glob: bool) -> Result<Found> {
        let (root, rest) = match self {
            Self::Home(home, _) => (home.search_root()?, path),
            Self::Host(policy, _) => {
                let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("/"));
                policy.allow_path(folder.to_owned())?;
                (SearchRoot::open(folder)?, path.strip_prefix(folder).unwrap_or(path))
            }
        };
        Ok(Found { matches: root.find(rest, as_glob)?, root: Some(root) })
    }
}

/// Whether the writer of a path may have meant a glob. The folder that a relative path counts from does not matter.
pub(super) fn may_be_glob(file: &HostPath) -> bool {
    file.as_written().to_str().is_some_and(is_glob)
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.matches.found.is_empty()
    }

    /// Opens the file of an [`Entry::File`]. It blocks.
    pub fn open(&self, file: &Path) -> Result<File> {
        match &self.root {
            Some(root) => root.read(file),
            None => File::open(file).or_fail(Code::InvalidArgument, format_args!("Cannot read {}", file.display())),
        }
    }

    /// Up to `max` of the names in the folder of an [`Entry::Folder`]. It blocks.
    pub fn names_in(&self, folder: &Path, max: usize) -> Vec<String> {
        match &self.root {
            Some(root) => root.names(folder, max),
            None => SearchRoot::open(folder).map(|root| root.names("".as_ref(), max)).unwrap_or_default(),
        }
    }
}

/// Follows links, which the profile has checked. It opens nothing, since a pipe would block.
fn find_on_host(path: &Path) -> Result<Found> {
    let entry = match path.metadata() {
        Ok(metadata) if metadata.is_file() => Some(Entry::File(path.to_owned())),
        Ok(metadata) if metadata.is_dir() => Some(Entry::Folder(path.to_owned())),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            path.is_symlink().then_some(Entry::Dangling)
        }
        other => other
            .map(|_| Some(Entry::Special))
            .or_fail(Code::InvalidArgument, format_args!("Cannot read {}", path.display()))?,
    };
    let found = entry.map(|entry| (path.to_owned(), entry)).into_iter().collect();
    Ok(Found { root: None, matches: Matches { found, ..Matches::default() } })
}
