//! The lock file of an X display number, which holds its owner's pid.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::unistd::Pid;

use super::owned_path::remove_if_same;

/// Every X server looks here, whatever `TMPDIR` says.
pub const LOCK_FOLDER: &str = "/tmp";

pub fn lock_path(number: u32) -> PathBuf {
    Path::new(LOCK_FOLDER).join(format!(".X{number}-lock"))
}

/// The lock appears complete or not at all, in the format of X servers. `None` if there is one already.
pub fn create_lock(path: &Path) -> io::Result<Option<File>> {
    let mut draft = tempfile::Builder::new().prefix(".tX").tempfile_in(LOCK_FOLDER)?;
    writeln!(draft, "{:>10}", std::process::id())?;
    draft.as_file().set_permissions(Permissions::from_mode(0o444))?;
    draft.as_file().lock()?;
    match draft.persist_noclobber(path) {
        Ok(file) => Ok(Some(file)),
        Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(refusal) => Err(refusal.error),
    }
}

/// If several processes find the same stale lock, `flock` lets only one remove it, so none removes a new lock.
pub fn remove_if_stale(path: &Path) {
    let Ok(file) = File::open(path) else { return };
    // One with our own pid that no display holds is our reservation.
    let is_free = file.try_lock().is_ok() && (!names_live_process(&file) || names_us(path));
    if let (true, Ok(metadata)) = (is_free, file.metadata()) {
        remove_if_same(path, metadata.ino());
    }
}

pub fn names_us(lock: &Path) -> bool {
    fs::read_to_string(lock).is_ok_and(|pid| pid.trim() == std::process::id().to_string())
}

/// A lock that cannot be read counts as a live process's.
pub fn names_live_process(lock: &File) -> bool {
    let mut content = String::new();
    if lock.take(32).read_to_string(&mut content).is_err() {
        return true;
    }
    let owner = content.trim().parse().ok().filter(|&pid| pid > 0).map(Pid::from_raw);
    owner.is_some_and(|owner| kill(owner, None) != Err(Errno::ESRCH))
}
