//! The lock file of an X display number, which holds its owner's pid.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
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

/// Whether the lock names a process that runs and has not been told to end.
pub fn is_held(path: &Path) -> bool {
    let Ok(lock) = File::open(path) else { return false };
    // In this order, an owner that ends between the two checks fails one of them.
    !owner(&lock).is_ok_and(|owner| owner.is_some_and(has_sigterm_pending)) && names_live_process(&lock)
}

/// A lock that cannot be read counts as a live process's.
fn names_live_process(lock: &File) -> bool {
    owner(lock).map_or(true, |owner| owner.is_some_and(|owner| kill(owner, None) != Err(Errno::ESRCH)))
}

fn owner(lock: &File) -> io::Result<Option<Pid>> {
    let mut content = [0; 32];
    let length = lock.read_at(&mut content, 0)?;
    Ok(String::from_utf8_lossy(&content[..length]).trim().parse().ok().filter(|&pid| pid > 0).map(Pid::from_raw))
}

/// `diorama xvfb` leaves that signal pending until it has ended.
fn has_sigterm_pending(process: Pid) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let pending = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("ShdPnd:")?.trim(), 16).ok());
    pending.is_some_and(|mask| mask & 1 << (Signal::SIGTERM as u32 - 1) != 0)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use nix::sys::wait::{WaitPidFlag, waitpid};

    use super::*;

    #[test]
    fn an_owner_that_was_told_to_end_and_has_not_run_since_does_not_hold_its_lock() {
        let mut server = Command::new("sleep").arg("1000").spawn().unwrap();
        let (pid, lock) = (Pid::from_raw(server.id() as i32), tempfile::NamedTempFile::new().unwrap());
        fs::write(&lock, format!("{pid:>10}\n")).unwrap();
        kill(pid, Signal::SIGSTOP).unwrap();
        waitpid(pid, Some(WaitPidFlag::WUNTRACED)).unwrap();
        let before = is_held(lock.path());
        kill(pid, Signal::SIGTERM).unwrap();
        let after = (is_held(lock.path()), names_live_process(lock.as_file()));
        server.kill().and_then(|()| server.wait()).unwrap();
        assert_eq!((before, after), (true, (false, true)));
    }
}
