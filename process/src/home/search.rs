//! Finds what a path or a glob names below one folder. A link is followed only as long as it stays below that folder.
//!
//! From `drive_c` on, letter case is ignored, as it is by the Windows programs that use those files.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use diorama_error::{Code, Result};

use super::descent::Descent;
use super::failure;
use super::folder::{FileKind, Folder};
use super::glob::{Glob, alternatives, is_glob};
use super::listing::{MAX_DEPTH, MAX_ENTRIES};

pub const DRIVE_C: &str = "drive_c";
const MAX_LINKS: usize = 16;

/// The folder below which a search stays. All methods block.
pub struct SearchRoot {
    path: PathBuf,
    top: Folder,
    is_on_drive: bool,
}

/// What a name leads to. Paths count from the root, and have no links in them.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    File(PathBuf),
    Folder(PathBuf),
    /// A socket, a pipe or a device.
    Special,
    /// A link to nothing.
    Dangling,
    /// A link that leads out of the root.
    Outside,
}

#[derive(Default)]
pub struct Matches {
    pub found: BTreeMap<PathBuf, Entry>,
    /// A link out of the root, behind which there may be more.
    pub unfollowed: Option<PathBuf>,
    /// Whether the search got into a `drive_c`.
    pub reached_drive: bool,
    /// The deepest folder on the way, before any glob.
    pub nearest: PathBuf,
}

struct Part {
    name: OsString,
    glob: Option<Glob>,
}

struct Walk<'a> {
    root: &'a SearchRoot,
    matches: Matches,
    visited: usize,
    /// How many parts come before the first glob.
    plain_parts: usize,
    /// One for each `**` that the walk is in, the innermost last.
    descents: Vec<Descent>,
}

impl SearchRoot {
    /// Follows the links in this path.
    pub fn open(path: &Path) -> Result<Self> {
        let opened = path.canonicalize().and_then(|real| Ok((Folder::open(&real)?, real)));
        let (top, real) = opened.map_err(|error| failure(path, error))?;
        Ok(Self { path: real, top, is_on_drive: has_drive(path) })
    }

    pub(super) fn new(path: PathBuf, top: Folder) -> Self {
        Self { path, top, is_on_drive: false }
    }

    /// What is at a relative path, taken as it is written or, with `as_glob`, as a glob.
    pub fn find(&self, path: &Path, as_glob: bool) -> Result<Matches> {
        let mut walk =
            Walk { root: self, matches: Matches::default(), visited: 0, plain_parts: 0, descents: Vec::new() };
        let paths = match path.to_str().filter(|_| as_glob) {
            Some(text) => alternatives(text)?.into_iter().map(PathBuf::from).collect(),
            None => vec![path.to_owned()],
        };
        for path in paths {
            if path.is_absolute() || path.iter().any(|name| name == "..") {
                return Err(Code::InvalidArgument.because("A glob cannot lead out of the folder in which it starts."));
            }
            let glob = |name: &OsStr| name.to_str().filter(|name| as_glob && is_glob(name)).map(Glob::new);
            let names = path.iter().filter(|name| *name != ".");
            let mut parts: Vec<_> = names.map(|name| Part { name: name.into(), glob: glob(name) }).collect();
            // `folder/**` is what the folder holds, without the folder itself.
            if parts.last().is_some_and(Part::is_any_depth) {
                parts.push(Part { name: "*".into(), glob: Some(Glob::new("*")) });
            }
            walk.plain_parts = parts.iter().take_while(|part| part.glob.is_none()).count();
            walk.enter("".as_ref(), "".as_ref(), &parts)?;
        }
        Ok(walk.matches)
    }

    pub fn read(&self, file: &Path) -> Result<File> {
        let parent = self.enter(file.parent().unwrap_or(file));
        parent.and_then(|it| it.read(file.file_name().unwrap_or_default())).map_err(|error| failure(file, error))
    }

    /// Up to `max` of the names in a folder, for a message.
    pub fn names(&self, folder: &Path, max: usize) -> Vec<String> {
        let names = self.enter(folder).and_then(|folder| folder.names(max)).unwrap_or_default();
        names.iter().map(|name| name.to_string_lossy().into_owned()).collect()
    }

    fn enter(&self, folder: &Path) -> io::Result<Folder> {
        self.top.enter(".".as_ref())?.descend(folder, Folder::enter)
    }

    /// Reads each link on the way and never opens one, since an app can point it elsewhere at any time.
    fn resolve(&self, link: &Path) -> io::Result<Entry> {
        let mut pending: VecDeque<OsString> = link.iter().map(OsString::from).collect();
        let (mut real, mut kind, mut links) = (PathBuf::new(), FileKind::Folder, 0);
        while let Some(name) = pending.pop_front() {
            if name == ".." && !real.pop() {
                return Ok(Entry::Outside);
            } else if name == ".." || name == "." {
                continue;
            }
            let found = self.enter(&real).and_then(|parent| Ok((FileKind::of(&parent.status(&name)?), parent)));
            match found {
                Err(error) if is_absent(&error) => return Ok(Entry::Dangling),
                Err(error) => return Err(error),
                Ok((FileKind::Link, _)) if links == MAX_LINKS => return Ok(Entry::Dangling),
                Ok((FileKind::Link, parent)) => {
                    let target = parent.read_link(&name)?;
                    let rest = match target.strip_prefix(&self.path) {
                        _ if target.is_relative() => &target,
                        Ok(rest) => rest,
                        Err(_) => return Ok(Entry::Outside),
                    };
                    real = if target.is_relative() { real } else { PathBuf::new() };
                    rest.iter().rev().for_each(|name| pending.push_front(name.into()));
                    links += 1;
                }
                Ok((found, _)) => (real, kind) = (real.join(name), found),
            }
        }
        Ok(Entry::of(kind, real))
    }
}

impl Entry {
    fn of(kind: FileKind, real: PathBuf) -> Self {
        match kind {
            FileKind::File => Self::File(real),
            FileKind::Folder => Self::Folder(real),
            FileKind::Link | FileKind::Special => Self::Special,
        }
    }
}

impl Part {
    fn is_any_depth(&self) -> bool {
        self.glob.is_some() && self.name == "**"
    }

    fn matches(&self, name: &OsStr, ignore_case: bool) -> bool {
        let upper = |name: &OsStr| name.to_string_lossy().to_uppercase();
        let is_same = self.name == name || ignore_case && upper(&self.name) == upper(name);
        is_same || self.glob.as_ref().is_some_and(|glob| glob.matches(&name.to_string_lossy(), ignore_case))
    }
}

impl Walk<'_> {
    /// Looks for `parts` in the folder `real`, which was reached as `shown`.
    fn enter(&mut self, shown: &Path, real: &Path, parts: &[Part]) -> Result<()> {
        let depth = self.descents.len();
        self.descents.extend(parts.first().filter(|part| part.is_any_depth()).map(|_| Descent::starting_in(real)));
        self.look_in(shown, real, parts)?;
        self.descents.truncate(depth);
        Ok(())
    }

    /// The same, but a `**` at the start of `parts` has already begun.
    fn look_in(&mut self, shown: &Path, real: &Path, parts: &[Part]) -> Result<()> {
        let unreadable = |error| failure(&self.root.path.join(shown), error);
        let Some((part, rest)) = parts.split_first() else {
            self.matches.found.insert(shown.to_owned(), Entry::Folder(real.to_owned()));
            return Ok(());
        };
        let folder = match self.root.enter(real) {
            Err(error) if is_absent(&error) && real.file_name().is_some() => return Ok(()),
            entered => entered.map_err(unreadable)?,
        };
        let is_in_drive = has_drive(shown) || self.root.is_on_drive;
        self.matches.reached_drive |= is_in_drive;
        let ignore_case = is_in_drive || part.name.eq_ignore_ascii_case(DRIVE_C);
        let names = match part.glob.is_some() || ignore_case {
            true => folder.names(MAX_ENTRIES + 1).map_err(unreadable)?,
            false => vec![part.name.clone()],
        };
        self.visited += names.len() + 1;
        if self.visited > MAX_ENTRIES || shown.iter().count() > MAX_DEPTH {
            let limits = format!("at most {MAX_ENTRIES} entries, in folders up to {MAX_DEPTH} deep");
            return Err(Code::Limit.because(format!("A search looks at {limits}. Name a smaller part.")));
        }
        if shown.iter().count() <= self.plain_parts {
            self.matches.nearest = real.to_owned();
        }
        if part.is_any_depth() {
            self.enter(shown, real, rest)?;
        }
        // Wine 8's Desktop and Documents are links, which Windows programs see as folders.
        let follows_links = !part.is_any_depth() || has_drive(real) || self.root.is_on_drive;
        for name in names.iter().filter(|name| part.matches(name, ignore_case)) {
            let (shown, real) = (shown.join(name), real.join(name));
            let unreadable = |error| failure(&self.root.path.join(&shown), error);
            let entry = match folder.status(name).map(|status| FileKind::of(&status)) {
                Err(error) if is_absent(&error) => continue,
                Ok(FileKind::Link) if !follows_links => continue,
                Ok(FileKind::Link) => self.root.resolve(&real).map_err(unreadable)?,
                kind => Entry::of(kind.map_err(unreadable)?, real.clone()),
            };
            match entry {
                Entry::Folder(target) if part.is_any_depth() => {
                    let is_new = self.descents.last_mut().is_some_and(|descent| descent.enters(&real, &target));
                    if is_new {
                        self.look_in(&shown, &target, parts)?;
                    }
                }
                entry if rest.is_empty() => drop(self.matches.found.insert(shown, entry)),
                Entry::Folder(real) => self.enter(&shown, &real, rest)?,
                Entry::Outside => self.matches.unfollowed = Some(shown),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether a path leads into a Wine prefix's drive.
pub fn has_drive(path: &Path) -> bool {
    path.iter().any(|name| name.eq_ignore_ascii_case(DRIVE_C))
}

/// The letter and the rest of a path such as `C:\Windows` or `C:/Windows`.
pub fn split_drive(path: &str) -> Option<(&str, &str)> {
    let (drive, rest) = path.trim_start_matches(r"\\?\").split_once(':')?;
    let is_letter = drive.len() == 1 && drive.starts_with(|letter: char| letter.is_ascii_alphabetic());
    (is_letter && (rest.is_empty() || rest.starts_with(['\\', '/']))).then_some((drive, rest))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
