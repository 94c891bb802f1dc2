//! A subreaper's work: waiting for children, reaping them and killing them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::prctl;
use nix::sys::signal::{self, SigHandler, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::unistd::Pid;

use super::protocol::LAST_GRACE;
use crate::crash::signal::SIGNALLED;
use crate::tree;

/// A process can fork between being listed and being signalled, so killing is repeated.
const KILL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Children {
    exits: SignalFd,
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub pid: Pid,
    /// Its exit code, or 128 + `signal`.
    pub code: i32,
    pub signal: Option<i32>,
}

pub struct Reaped {
    pub exits: Vec<Exit>,
    pub none_left: bool,
}

impl Children {
    /// Makes this process the parent of every orphan below it. SIGCHLD has to be blocked.
    pub fn adopt() -> io::Result<Self> {
        prctl::set_child_subreaper(true)?;
        // SAFETY: this installs no handler. An inherited SIG_IGN would discard exit codes.
        unsafe { signal::signal(Signal::SIGCHLD, SigHandler::SigDfl) }?;
        let exits = SignalFd::with_flags(&Signal::SIGCHLD.into(), SfdFlags::SFD_CLOEXEC | SfdFlags::SFD_NONBLOCK)?;
        Ok(Self { exits })
    }

    /// Sleeps until a child ends, one of `sources` can be read or is closed, or the deadline comes.
    pub fn sleep(&self, sources: &[BorrowedFd], deadline: Option<Instant>) {
        let sources = sources.iter().copied().chain([self.exits.as_fd()]);
        let mut watched: Vec<_> = sources.map(|source| PollFd::new(source, PollFlags::POLLIN)).collect();
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        // Rounded up, so that the last fraction of a millisecond is not spent spinning.
        let timeout = left.and_then(|left| PollTimeout::try_from(left.as_millis() + 1).ok());
        // An interruption is an early return, which every caller allows for.
        let _ = poll(&mut watched, timeout);
    }

    pub fn reap(&self) -> Reaped {
        while let Ok(Some(_)) = self.exits.read_signal() {}
        let mut exits = Vec::new();
        loop {
            let mut status = 0;
            // SAFETY: `status` is a valid place for the result. nix's wrapper loses deaths by real-time signals.
            let pid = unsafe { libc::waitpid(-1, &raw mut status, libc::WNOHANG) };
            if pid <= 0 {
                return Reaped { exits, none_left: pid < 0 };
            }
            let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
            let code = signal.map_or(libc::WEXITSTATUS(status), |signal| SIGNALLED + signal);
            exits.push(Exit { pid: Pid::from_raw(pid), code, signal });
        }
    }

    /// Reaps until no child is left, `done` returns true, or `timeout` passes. Returns whether children are left.
    pub fn wait(&self, timeout: Duration, mut done: impl FnMut(&Reaped) -> bool) -> bool {
        let deadline = Instant::now() + timeout;
        loop {
            let reaped = self.reap();
            if done(&reaped) || reaped.none_left || Instant::now() >= deadline {
                return !reaped.none_left;
            }
            self.sleep(&[], Some(deadline));
        }
    }

    /// Sends every descendant SIGTERM, and SIGKILL after `grace`.
    pub fn end_all(&self, grace: Duration) {
        if self.reap().none_left {
            return;
        }
        tree::descendants().iter().for_each(tree::Process::terminate);
        let deadline = Instant::now() + grace + LAST_GRACE;
        let mut timeout = grace;
        while self.wait(timeout, |_| false) {
            tree::descendants().iter().for_each(|process| process.signal(Signal::SIGKILL));
            timeout = KILL_INTERVAL;
            if Instant::now() >= deadline {
                return;
            }
        }
    }
}

/// Whether the other end of a socket or a pipe is gone.
pub fn is_closed(connection: impl AsFd) -> bool {
    let mut watched = [PollFd::new(connection.as_fd(), PollFlags::empty())];
    poll(&mut watched, PollTimeout::ZERO).is_ok_and(|ready| ready > 0)
}
