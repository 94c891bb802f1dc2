//! Runs one program and adopts all that it leaves behind, so that a process which detaches is still known as its own.

use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};
use std::{env, process};

use nix::sys::signal::{SigSet, Signal, kill};
use nix::unistd::{self, Pid};

use super::assume_role;
use super::children::{self, Children};
use super::protocol::{self, APP_GRACE, Command, ENDING, Report, Role, START_DESCRIPTORS, Spec, WINE_GRACE};
use super::tree::{self, Process};

/// How soon to look again at a tree that changes without any of our children ending.
const SECOND_LOOK: Duration = Duration::from_millis(50);

struct Shepherd {
    role: Role,
    socket: OwnedFd,
    children: Children,
    /// The program's own process, until it has ended.
    program: Option<Pid>,
    stage: Stage,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Stage {
    Running,
    Stopping {
        force_at: Instant,
    },
    /// At most Wine's services are left.
    Ended,
}

/// Returns once the program and all its descendants are gone. They are ended when `lifeline` closes.
pub fn run(role: Role, descriptors: Vec<OwnedFd>, lifeline: BorrowedFd) -> io::Result<()> {
    assume_role("diorama-app")?;
    let [socket, spec, streams @ ..] =
        <[OwnedFd; START_DESCRIPTORS]>::try_from(descriptors).map_err(|_| io::ErrorKind::InvalidData)?;
    let spec: Spec = serde_json::from_reader(BufReader::new(File::from(spec)))?;
    let children = Children::adopt()?;
    let errno = |error: io::Error| error.raw_os_error().unwrap_or(nix::libc::EINVAL);
    let started = env::set_current_dir(&spec.cwd)
        .map_err(|error| Report::NoFolder(errno(error)))
        .and_then(|()| spawn(spec, role, streams, &socket).map_err(|error| Report::Failed(errno(error))));
    match started {
        Ok(program) => {
            Shepherd { role, socket, children, program: Some(program), stage: Stage::Running }.tend(lifeline)
        }
        Err(failure) => protocol::send(socket, &failure, &[])?,
    }
    Ok(())
}

fn spawn(spec: Spec, role: Role, [stdin, stdout, stderr]: [OwnedFd; 3], socket: &OwnedFd) -> io::Result<Pid> {
    let mut command = process::Command::new(spec.program);
    command.args(spec.args).env_clear().envs(spec.env).stdin(stdin).stdout(stdout).stderr(stderr);
    let socket = socket.try_clone()?;
    let prepare = move || {
        if role != Role::Foreground {
            unistd::setsid()?;
        }
        protocol::send(&socket, &Report::Forked, &[])?;
        Ok(SigSet::empty().thread_set_mask()?)
    };
    // SAFETY: this process has one thread, so its child may do anything before it executes.
    let child = unsafe { command.pre_exec(prepare) }.spawn()?;
    Ok(Pid::from_raw(child.id().cast_signed()))
}

impl Shepherd {
    fn tend(mut self, lifeline: BorrowedFd) {
        self.report(Report::Started);
        loop {
            let reaped = self.children.reap();
            if let Some(&(_, code)) = reaped.exits.iter().find(|(pid, _)| Some(*pid) == self.program) {
                self.program = None;
                self.report(Report::Exited(code));
            }
            if reaped.none_left {
                return self.report_end();
            }
            let closing = children::is_closed(lifeline);
            if closing {
                self.stop();
            }
            self.obey();
            let next_look = self.advance();
            if closing && self.stage == Stage::Ended {
                // On SIGTERM wineserver writes the registry before it goes.
                return self.children.end_all(WINE_GRACE);
            }
            let sources = [self.socket.as_fd(), lifeline];
            // A source that closes from here on must still wake us, so `closing` is not asked again.
            let open = [!children::is_closed(&self.socket), !closing];
            let sources: Vec<_> = sources.into_iter().zip(open).filter_map(|(fd, open)| open.then_some(fd)).collect();
            self.children.sleep(&sources, next_look);
        }
    }

    fn obey(&mut self) {
        while let Ok(packet) = protocol::receive(&self.socket) {
            match packet.message {
                Command::Stop => self.stop(),
                Command::Signal(number) => {
                    if let Some((program, signal)) = self.program.zip(Signal::try_from(number).ok()) {
                        let _ = kill(program, signal);
                    }
                }
            }
        }
    }

    fn stop(&mut self) {
        if self.stage != Stage::Running {
            return;
        }
        let grace = if self.role == Role::Sandbox {
            ENDING
        } else {
            self.members().iter().for_each(Process::terminate);
            APP_GRACE
        };
        self.stage = Stage::Stopping { force_at: Instant::now() + grace };
    }

    /// Notices the app's end and applies force when it is due. Returns when to do so again, if no event comes first.
    fn advance(&mut self) -> Option<Instant> {
        if self.stage == Stage::Ended || self.stage == Stage::Running && self.program.is_some() {
            return None;
        }
        let (members, now) = (self.members(), Instant::now());
        match self.stage {
            _ if members.is_empty() && self.program.is_none() => {
                self.report_end();
                None
            }
            Stage::Stopping { force_at } if now < force_at => Some(force_at),
            Stage::Stopping { .. } => {
                members.iter().for_each(|process| process.signal(Signal::SIGKILL));
                Some(now + SECOND_LOOK)
            }
            // A loader may turn out to be a service.
            _ => members.iter().all(Process::is_wine_loader).then_some(now + SECOND_LOOK),
        }
    }

    /// The processes that make up the app.
    fn members(&self) -> Vec<Process> {
        let is_program =
            |process: &Process| self.program.is_some_and(|pid| pid.as_raw().cast_unsigned() == process.pid);
        tree::descendants().into_iter().filter(|process| is_program(process) || !process.is_wine_service()).collect()
    }

    fn report_end(&mut self) {
        if self.stage != Stage::Ended {
            self.stage = Stage::Ended;
            self.report(Report::Ended);
        }
    }

    /// A supervisor that has gone needs no news.
    fn report(&self, report: Report) {
        let _ = protocol::send(&self.socket, &report, &[]);
    }
}
