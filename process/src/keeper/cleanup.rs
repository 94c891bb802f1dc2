//! Removes what a display leaves on disk.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::protocol::X11Files;
use crate::search_path::search_path;

/// Removes files and folders, and what Wine prefixes in them have left in `/tmp`. It never follows links.
///
/// `rm` does it, since an app can nest folders deeply enough to overflow the stack of `fs::remove_dir_all`.
pub fn remove(paths: &[PathBuf]) {
    super::wine_sockets::remove(paths);
    if !run("rm", &["-rf", "--"], paths) {
        // An app has removed a folder's write permission.
        let folders: Vec<_> = paths.iter().filter(|path| !path.is_symlink() && path.is_dir()).cloned().collect();
        run("chmod", &["-R", "u+rwX", "--"], &folders);
        run("rm", &["-rf", "--"], &folders);
    }
}

fn run(program: &str, options: &[&str], paths: &[PathBuf]) -> bool {
    let mut command = Command::new(program);
    command.args(options).args(paths).env("PATH", search_path());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}

/// The socket and lock of an X server whose supervisor may die before it can remove them. The server dies with it.
pub struct X11Cleanup {
    files: X11Files,
    /// Held open, to distinguish it from a later lock of the same name.
    lock: File,
}

impl X11Cleanup {
    pub fn open(files: X11Files) -> Option<Self> {
        Some(Self { lock: File::open(&files.lock).ok()?, files })
    }

    pub fn remove(self) {
        // Another supervisor replaces a stale lock under the same `flock`, so only one of us removes it.
        if self.lock.lock().is_ok() && self.lock.metadata().is_ok_and(|lock| lock.nlink() > 0) {
            let _ = fs::remove_file(&self.files.socket);
            let _ = fs::remove_file(&self.files.lock);
        }
    }
}
