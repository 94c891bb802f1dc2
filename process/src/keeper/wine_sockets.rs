//! Removes the folders that Debian's wineserver leaves in `/tmp` when it runs without `TMPDIR`.
//!
//! Each prefix gets a `/tmp/wine-XXXXXX/server-DEVICE-INODE`, where the numbers are those of the prefix's folder.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// From a display's folder, this reaches `home/.local/share/wineprefixes/NAME`.
const SEARCH_DEPTH: u32 = 6;

/// Removes the socket folders of the prefixes in `folders`, which are about to be deleted.
pub(super) fn remove(folders: &[PathBuf]) {
    let is_wines = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"wine-");
    let parents: Vec<_> = subfolders(Path::new("/tmp")).filter(is_wines).map(|entry| entry.path()).collect();
    if parents.is_empty() {
        return;
    }
    let folders = folders.iter().filter(|folder| !folder.is_symlink());
    for prefix in folders.flat_map(|folder| prefixes(folder, SEARCH_DEPTH)) {
        let name = format!("server-{:x}-{:x}", prefix.dev(), prefix.ino());
        for parent in &parents {
            // Inode numbers are reused, but only after the prefix that had this one was deleted.
            if fs::remove_dir_all(parent.join(&name)).is_ok() {
                let _ = fs::remove_dir(parent);
            }
        }
    }
}

/// Debian's Wine writes a file named `wineserver` into each prefix that has such a socket folder.
fn prefixes(folder: &Path, depth: u32) -> Vec<fs::Metadata> {
    if folder.join("wineserver").is_file() {
        return folder.metadata().into_iter().collect();
    }
    let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
    subfolders(folder).flat_map(|entry| prefixes(&entry.path(), depth)).collect()
}

/// Links are left out.
fn subfolders(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
}
