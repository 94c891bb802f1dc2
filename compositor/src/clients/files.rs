//! Counts the file descriptors that clients pass. All displays share one descriptor table, which no client may fill.
//!
//! Smithay keeps one open for each pool of memory, and wayland-server keeps those for which no request has asked.
//! Neither reports how many, so they are looked up among the open files of the process.

use std::collections::{HashMap, HashSet};
use std::os::fd::OwnedFd;
use std::sync::LazyLock;

use nix::sys::resource::{Resource, getrlimit};
use nix::sys::stat::{FileStat, fstat, stat};

const USUAL_LIMIT: u64 = 1024;
const MAX_FILES: u64 = 8192;

/// How many files the clients of one display may keep open here: a quarter of what the process can have.
pub static QUOTA: LazyLock<usize> = LazyLock::new(|| {
    let limit = getrlimit(Resource::RLIMIT_NOFILE).map_or(USUAL_LIMIT, |(soft, _)| soft);
    (limit / 4).min(MAX_FILES) as usize
});

/// A device and an inode.
type Identity = (u64, u64);

/// How often this process has each file open.
pub struct OpenFiles(HashMap<Identity, usize>);

impl OpenFiles {
    pub fn now() -> Self {
        let mut open = HashMap::new();
        let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
        for file in entries.filter_map(|entry| stat(&entry.path()).ok()) {
            *open.entry(identity(file)).or_default() += 1;
        }
        Self(open)
    }
}

#[derive(Default)]
pub struct PassedFiles {
    identities: HashSet<Identity>,
    /// At most this many of them are still open.
    pub count: usize,
}

impl PassedFiles {
    pub fn record(&mut self, files: &[OwnedFd]) {
        self.identities.extend(files.iter().filter_map(|file| fstat(file).ok()).map(identity));
        self.count += files.len();
    }

    pub fn recount(&mut self, open: &OpenFiles) {
        self.identities.retain(|identity| open.0.contains_key(identity));
        self.count = self.count.min(self.identities.iter().filter_map(|identity| open.0.get(identity)).sum());
    }
}

fn identity(file: FileStat) -> Identity {
    (file.st_dev, file.st_ino)
}
