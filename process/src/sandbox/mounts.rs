//! The mounts of a sandbox's file system.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// The most links that Linux follows in one path.
const MAX_LINKS: u32 = 40;

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Mount {
    /// What the host has at the same path.
    ReadOnly,
    Writable,
    /// Another folder of the host, writable.
    Folder(PathBuf),
    /// Another file of the host, read-only.
    File(PathBuf),
    /// A read-only copy of the program that is bubblewrap's standard output.
    CopyOfOutput,
    /// A fresh folder in memory, which hides whatever is there.
    Empty,
    /// An empty folder, unless the host's is shown.
    Placeholder,
    /// A link, unless the host's is shown.
    Link(PathBuf),
}

/// The mounts of one sandbox. A deeper path covers a shallower one, and a later mount an earlier one at the same path.
#[derive(Clone, Default)]
pub(crate) struct MountTable(Vec<(PathBuf, Mount)>);

impl MountTable {
    pub fn add(&mut self, path: impl Into<PathBuf>, mount: Mount) {
        self.0.push((path.into(), mount));
    }

    /// Adds a mount that any other at the same path overrides.
    pub fn add_fallback(&mut self, path: impl Into<PathBuf>, mount: Mount) {
        self.0.insert(0, (path.into(), mount));
    }

    /// Makes an absolute path lead to the same place as on the host, and returns that place. The links that it follows
    /// are recreated, and each folder that it leaves by `..` exists, empty.
    pub fn add_route(&mut self, path: &Path) -> PathBuf {
        let (mut reached, mut links_left) = (PathBuf::new(), MAX_LINKS);
        self.follow(path, &mut reached, &mut links_left);
        reached
    }

    fn follow(&mut self, path: &Path, reached: &mut PathBuf, links_left: &mut u32) {
        for part in path.components().filter(|part| *part != Component::CurDir) {
            if part == Component::ParentDir {
                self.add_unless_virtual(reached, Mount::Placeholder);
                reached.pop();
                continue;
            }
            reached.push(part);
            if let Some(target) = reached.read_link().ok().filter(|_| *links_left > 0) {
                *links_left -= 1;
                self.add_unless_virtual(reached, Mount::Link(target.clone()));
                reached.pop();
                self.follow(&target, reached, links_left);
            }
        }
    }

    /// bubblewrap fills `/proc` and `/dev` itself.
    fn add_unless_virtual(&mut self, path: &Path, mount: Mount) {
        if !path.starts_with("/proc") && !path.starts_with("/dev") {
            self.add(path, mount);
        }
    }

    /// Whether the host's own file is what an app finds at this path.
    pub fn shows(&self, path: &Path) -> bool {
        let covering = self.0.iter().filter(|(at, mount)| path.starts_with(at) && !mount.is_optional());
        let topmost = covering.max_by_key(|(at, _)| at.components().count());
        matches!(topmost, Some((_, Mount::ReadOnly | Mount::Writable)))
    }

    /// Whether a folder is there inside, if only on the way to a mount.
    pub fn leads_through(&self, folder: &Path) -> bool {
        self.0.iter().any(|(path, _)| path.starts_with(folder))
    }

    /// The host folders in which an app can put links.
    pub fn writable(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, mount)| *mount == Mount::Writable).map(|(path, _)| path.as_path())
    }

    pub(super) fn arguments(&self) -> Vec<OsString> {
        // bubblewrap fails to make a link where there is anything already.
        let mut taken: HashSet<_> = self.0.iter().filter(|(_, mount)| !mount.is_optional()).map(|(at, _)| at).collect();
        let mut mounts: Vec<_> = self
            .0
            .iter()
            .filter(|(path, mount)| !mount.is_optional() || !self.shows(path) && taken.insert(path))
            .collect();
        mounts.sort_by_key(|(path, _)| path.components().count());
        mounts.dedup();
        mounts.into_iter().flat_map(|(path, mount)| mount.arguments(path)).collect()
    }
}

impl Mount {
    fn is_optional(&self) -> bool {
        matches!(self, Self::Placeholder | Self::Link(_))
    }

    fn arguments(&self, path: &Path) -> Vec<OsString> {
        let (options, source): (&[&str], _) = match self {
            Self::ReadOnly => (&["--ro-bind"], Some(path)),
            Self::Writable => (&["--bind"], Some(path)),
            Self::Folder(source) => (&["--bind"], Some(source.as_path())),
            Self::File(source) => (&["--ro-bind"], Some(source.as_path())),
            Self::CopyOfOutput => (&["--perms", "0555", "--ro-bind-data", "1"], None),
            Self::Empty => (&["--tmpfs"], None),
            Self::Placeholder => (&["--dir"], None),
            Self::Link(target) => (&["--symlink"], Some(target.as_path())),
        };
        options.iter().map(OsString::from).chain(source.into_iter().chain([path]).map(OsString::from)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deeper_mounts_cover_shallower_ones_whatever_their_order() {
        let mut mounts = MountTable::default();
        mounts.add("/work/ours/own", Mount::Writable);
        mounts.add("/work/ours", Mount::Empty);
        mounts.add("/work", Mount::ReadOnly);
        mounts.add("/work/here", Mount::Placeholder);
        let shown =
            ["/work/file", "/work/ours/other", "/work/ours/own/file", "/workshop"].map(|it| mounts.shows(it.as_ref()));
        assert_eq!(shown, [true, false, true, false]);
        let expected = "--ro-bind /work /work --tmpfs /work/ours --bind /work/ours/own /work/ours/own";
        assert_eq!(mounts.arguments(), expected.split(' ').collect::<Vec<_>>());
    }
}
