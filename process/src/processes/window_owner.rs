//! How a process ended that owns a window but is not our child.

use std::fs;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::sync::Arc;

use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use tokio::io::unix::AsyncFd;

use crate::tree::{self, Process};

/// `PIDFD_GET_INFO` with the first version of its structure, and the bit that asks for the exit status.
const GET_INFO: u32 = 0xc040_ff0b;
const INFO_EXIT: u64 = 1 << 3;
/// Where `exit_code` is in `/proc/PID/stat`, counted from the field after the name.
const STAT_EXIT_FIELD: usize = 49;

#[repr(C)]
#[derive(Default)]
struct PidfdInfo {
    mask: u64,
    _ids: [u32; 13],
    exit_status: i32,
}

pub(super) struct WindowOwner {
    pub process: Process,
    /// Its pid as its reaper sees it, which differs in a sandbox.
    pub pid_for_reaper: u32,
    pub pidfd: Arc<AsyncFd<OwnedFd>>,
}

pub(super) enum Ending {
    Exited,
    Signalled(i32),
    /// Its parent has reaped it, and this kernel keeps no record.
    Unknown,
}

impl WindowOwner {
    pub fn open(process: Process, reaper: u32) -> Option<Self> {
        let pidfd = Arc::new(process.pidfd()?);
        let depth = tree::pids_by_namespace(reaper).and_then(|pids| pids.len().checked_sub(1));
        let inner = depth.and_then(|depth| tree::pids_by_namespace(process.pid)?.get(depth).copied());
        Some(Self { pid_for_reaper: inner.unwrap_or(process.pid), process, pidfd })
    }

    /// `None` while it runs. It asks the kernel, since the runtime may not have noticed the end yet.
    pub fn ending(&self) -> Option<Ending> {
        let mut watched = [PollFd::new(self.pidfd.as_fd(), PollFlags::POLLIN)];
        poll(&mut watched, PollTimeout::ZERO).ok().filter(|ready| *ready > 0)?;
        // Its parent may reap it at any moment, so the state that comes first is tried first.
        Some(match self.status_as_zombie().or_else(|| self.status_once_reaped()) {
            Some(status) if libc::WIFSIGNALED(status) => Ending::Signalled(libc::WTERMSIG(status)),
            Some(_) => Ending::Exited,
            None => Ending::Unknown,
        })
    }

    fn status_as_zombie(&self) -> Option<i32> {
        let stat = fs::read(format!("/proc/{}/stat", self.process.pid)).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split_whitespace().collect();
        fields.first().filter(|state| ["Z", "X"].contains(state))?;
        fields.get(STAT_EXIT_FIELD)?.parse().ok()
    }

    /// Needs Linux 6.15.
    fn status_once_reaped(&self) -> Option<i32> {
        let mut info = PidfdInfo { mask: INFO_EXIT, ..PidfdInfo::default() };
        // SAFETY: the request names the size of `info`, and the kernel writes no more than that.
        let result = unsafe { libc::ioctl(self.pidfd.as_raw_fd(), GET_INFO as _, &raw mut info) };
        (result == 0 && info.mask & INFO_EXIT != 0).then_some(info.exit_status)
    }
}
