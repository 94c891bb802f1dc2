//! Removes a socket or a lock file only while it is the one that we know.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file that is removed on drop, unless somebody has removed it already and another has taken its name.
pub struct OwnedPath {
    pub path: PathBuf,
    inode: u64,
}

impl OwnedPath {
    pub fn new(path: PathBuf) -> io::Result<Self> {
        Ok(Self { inode: fs::symlink_metadata(&path)?.ino(), path })
    }
}

impl Drop for OwnedPath {
    fn drop(&mut self) {
        remove_if_same(&self.path, self.inode);
    }
}

pub fn remove_if_same(path: &Path, inode: u64) {
    if fs::symlink_metadata(path).is_ok_and(|found| found.ino() == inode) {
        let _ = fs::remove_file(path);
    }
}
