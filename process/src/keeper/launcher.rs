//! Forks a reaper for each program, and ends them all in order.

use std::collections::HashSet;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::process;

use nix::unistd::{self, Pid};

use super::children::{self, Children, Reaped};
use super::protocol::{self, LAST_GRACE, Packet, ProgramKind, Request, SHUTDOWN_TIMEOUT};
use super::{fork, reaper};

pub struct Launcher {
    /// Absent only in a reaper, which must not keep the socket open.
    socket: Option<OwnedFd>,
    children: Children,
    apps: ReaperGroup,
    services: ReaperGroup,
}

/// Reapers that end together. They watch a pipe that only we hold open, so they also end if we die.
struct ReaperGroup {
    shutdown_pipe: PipeReader,
    write_end: Option<PipeWriter>,
    reapers: HashSet<Pid>,
}

impl ReaperGroup {
    fn new() -> io::Result<Self> {
        let (shutdown_pipe, write_end) = io::pipe()?;
        Ok(Self { shutdown_pipe, write_end: Some(write_end), reapers: HashSet::new() })
    }

    fn forget(&mut self, reaped: &Reaped) {
        for exit in &reaped.exits {
            self.reapers.remove(&exit.pid);
        }
    }
}

impl Launcher {
    /// `earlier_child` ends by itself when the display closes, and is waited for as the apps are.
    pub fn new(socket: OwnedFd, earlier_child: Option<Pid>) -> io::Result<Self> {
        // The socket came as a standard stream, which every reaper would inherit.
        unistd::dup2_stdin(std::fs::File::open("/dev/null")?)?;
        let mut apps = ReaperGroup::new()?;
        apps.reapers.extend(earlier_child);
        Ok(Self { socket: Some(socket), children: Children::adopt()?, apps, services: ReaperGroup::new()? })
    }

    /// Starts programs until another kind of request arrives, which it returns, or until the supervisor has gone.
    pub fn serve(&mut self) -> Option<Request> {
        loop {
            let socket = self.socket.as_ref()?;
            self.children.sleep(&[socket.as_fd()], None);
            let reaped = self.children.reap();
            self.apps.forget(&reaped);
            self.services.forget(&reaped);
            match protocol::receive(socket) {
                Ok(Packet { message: Request::Start(kind), descriptors, .. }) => self.start(kind, descriptors),
                Ok(packet) => return Some(packet.message),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => return None,
            }
        }
    }

    /// On any failure the reaper's socket closes, which the supervisor notices.
    fn start(&mut self, kind: ProgramKind, descriptors: Vec<OwnedFd>) {
        let Ok(forked) = fork() else { return };
        if forked.is_none() {
            (self.socket, self.apps.write_end, self.services.write_end) = (None, None, None);
        }
        let group = if kind == ProgramKind::Service { &mut self.services } else { &mut self.apps };
        match forked {
            Some(reaper) => group.reapers.insert(reaper),
            None => process::exit(reaper::run(kind, descriptors, group.shutdown_pipe.as_fd()).is_err().into()),
        };
    }

    /// Ends the apps, then the services, then the orphans of any reaper that was killed.
    pub fn shut_down(&mut self) {
        self.apps.write_end = None;
        self.children.wait(SHUTDOWN_TIMEOUT, |reaped| {
            self.apps.forget(reaped);
            self.apps.reapers.is_empty()
        });
        self.services.write_end = None;
        self.children.end_all(LAST_GRACE);
    }

    /// Whether the supervisor has closed its socket, as happens when it dies.
    pub fn is_abandoned(&self) -> bool {
        self.socket.as_ref().is_none_or(children::is_closed)
    }
}
