//! Finding programs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use nix::unistd::{AccessFlags, access};

/// Where programs are looked for when the caller has no `PATH`.
pub const DEFAULT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games";

/// Where the programs that Diorama itself needs are looked for: our own `PATH`, then the usual places.
pub fn search_path() -> OsString {
    let mut path = env::var_os("PATH").unwrap_or_default();
    path.push(if path.is_empty() { "" } else { ":" });
    path.push(DEFAULT_PATH);
    path
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    find_in(&search_path(), name.as_ref())
}

pub fn find_in(path: &OsStr, name: &OsStr) -> Option<PathBuf> {
    let runs = |file: &Path| file.is_absolute() && file.is_file() && access(file, AccessFlags::X_OK).is_ok();
    env::split_paths(path).map(|folder| folder.join(name)).find(|file| runs(file))
}
