//! Forks a shepherd for each program, and ends them all in order.

use std::collections::HashSet;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::process;

use nix::unistd::{self, Pid};

use super::children::{self, Children, Reaped};
use super::protocol::{self, ENDING, LAST_GRACE, Order, Packet, Role};
use super::{fork, shepherd};

pub struct Launcher {
    /// Absent only in a shepherd, which must not keep the socket open.
    socket: Option<OwnedFd>,
    children: Children,
    apps: Flock,
    services: Flock,
}

/// Shepherds that end together. They watch a pipe that only we hold open, so our death ends them too.
struct Flock {
    lifeline: PipeReader,
    hold: Option<PipeWriter>,
    shepherds: HashSet<Pid>,
}

impl Flock {
    fn new() -> io::Result<Self> {
        let (lifeline, hold) = io::pipe()?;
        Ok(Self { lifeline, hold: Some(hold), shepherds: HashSet::new() })
    }

    fn forget(&mut self, reaped: &Reaped) {
        for (pid, _) in &reaped.exits {
            self.shepherds.remove(pid);
        }
    }
}

impl Launcher {
    /// `earlier_child` ends by itself when the display closes, and is waited for as the apps are.
    pub fn new(socket: OwnedFd, earlier_child: Option<Pid>) -> io::Result<Self> {
        // The socket came as a standard stream, which every shepherd would inherit.
        unistd::dup2_stdin(std::fs::File::open("/dev/null")?)?;
        let mut apps = Flock::new()?;
        apps.shepherds.extend(earlier_child);
        Ok(Self { socket: Some(socket), children: Children::adopt()?, apps, services: Flock::new()? })
    }

    /// Starts programs until another order comes, which it returns, or until the supervisor has gone.
    pub fn serve(&mut self) -> Option<Order> {
        loop {
            let socket = self.socket.as_ref()?;
            self.children.sleep(&[socket.as_fd()], None);
            let reaped = self.children.reap();
            self.apps.forget(&reaped);
            self.services.forget(&reaped);
            match protocol::receive(socket) {
                Ok(Packet { message: Order::Start(role), descriptors, .. }) => self.start(role, descriptors),
                Ok(packet) => return Some(packet.message),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => return None,
            }
        }
    }

    /// On any failure the shepherd's socket closes, which tells the supervisor.
    fn start(&mut self, role: Role, descriptors: Vec<OwnedFd>) {
        let Ok(forked) = fork() else { return };
        if forked.is_none() {
            (self.socket, self.apps.hold, self.services.hold) = (None, None, None);
        }
        let flock = if role == Role::Service { &mut self.services } else { &mut self.apps };
        match forked {
            Some(shepherd) => flock.shepherds.insert(shepherd),
            None => process::exit(shepherd::run(role, descriptors, flock.lifeline.as_fd()).is_err().into()),
        };
    }

    /// Ends the apps, then the services, then the orphans of any shepherd that was killed.
    pub fn end_everything(&mut self) {
        self.apps.hold = None;
        self.children.wait(ENDING, |reaped| {
            self.apps.forget(reaped);
            self.apps.shepherds.is_empty()
        });
        self.services.hold = None;
        self.children.end_all(LAST_GRACE);
    }

    /// Whether the supervisor has let go of us, as it does by dying.
    pub fn is_abandoned(&self) -> bool {
        self.socket.as_ref().is_none_or(children::is_closed)
    }
}
