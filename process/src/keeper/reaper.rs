//! The subreaper of one app. It adopts the app's orphans, so a process that detaches is still attributed to it.

use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};
use std::{env, process};

use nix::sys::signal::{SigSet, Signal, kill};
use nix::unistd::{self, Pid};

use super::children::{self, Children, Exit};
use super::init_process;
use super::protocol::{
    self, APP_GRACE, ProgramKind, ReaperRequest, Report, SHUTDOWN_TIMEOUT, START_DESCRIPTORS, Spec, WINE_GRACE,
};
use super::windows_exit::{self, ExitListener};
use crate::crash;
use crate::tree::{self, Process};

/// The polling interval for process changes that raise no SIGCHLD.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

struct Reaper {
    kind: ProgramKind,
    socket: OwnedFd,
    children: Children,
    /// The program's own process, until it has ended.
    program: Option<Pid>,
    phase: Phase,
    exit_listener: Option<ExitListener>,
    /// The code above 255 with which the program's own process is exiting.
    windows_exit_code: Option<u32>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Phase {
    Running,
    Stopping {
        kill_at: Instant,
    },
    /// At most Wine's services are left.
    Ended,
}

/// Returns once the program and all its descendants are gone. They are ended when `shutdown_pipe` closes.
pub fn run(kind: ProgramKind, descriptors: Vec<OwnedFd>, shutdown_pipe: BorrowedFd) -> io::Result<()> {
    init_process("diorama-app")?;
    let [socket, spec, streams @ ..] =
        <[OwnedFd; START_DESCRIPTORS]>::try_from(descriptors).map_err(|_| io::ErrorKind::InvalidData)?;
    let spec: Spec = serde_json::from_reader(BufReader::new(File::from(spec)))?;
    let children = Children::adopt()?;
    let exit_listener = spec.is_wine.then(|| ExitListener::install(spec.has_privileges)).flatten();
    let errno = |error: io::Error| error.raw_os_error().unwrap_or(nix::libc::EINVAL);
    let started = env::set_current_dir(&spec.cwd)
        .map_err(|error| Report::NoFolder(errno(error)))
        .and_then(|()| spawn(spec, kind, streams, &socket).map_err(|error| Report::Failed(errno(error))));
    match started {
        Ok(program) => {
            let (program, phase) = (Some(program), Phase::Running);
            Reaper { kind, socket, children, program, phase, exit_listener, windows_exit_code: None }
                .supervise(shutdown_pipe)
        }
        Err(failure) => protocol::send(socket, &failure, &[])?,
    }
    Ok(())
}

fn spawn(spec: Spec, kind: ProgramKind, [stdin, stdout, stderr]: [OwnedFd; 3], socket: &OwnedFd) -> io::Result<Pid> {
    if spec.has_fixed_addresses {
        // A container may forbid it, and the program then only runs its usual risk.
        // SAFETY: the call takes only an integer, and changes only how later programs are loaded.
        unsafe { nix::libc::personality(nix::libc::ADDR_NO_RANDOMIZE as nix::libc::c_ulong) };
    }
    let mut command = process::Command::new(spec.program);
    command.args(spec.args).env_clear().envs(spec.env).stdin(stdin).stdout(stdout).stderr(stderr);
    let socket = socket.try_clone()?;
    let prepare = move || {
        if kind != ProgramKind::Foreground {
            unistd::setsid()?;
        }
        protocol::send(&socket, &Report::Forked, &[])?;
        Ok(SigSet::empty().thread_set_mask()?)
    };
    // SAFETY: this process has one thread, so its child may do anything before it executes.
    let child = unsafe { command.pre_exec(prepare) }.spawn()?;
    Ok(Pid::from_raw(child.id().cast_signed()))
}

impl Reaper {
    fn supervise(mut self, shutdown_pipe: BorrowedFd) {
        self.report(Report::Started);
        loop {
            self.read_windows_exits();
            let reaped = self.children.reap();
            reaped.exits.iter().for_each(|&exit| self.report_exit(exit));
            if reaped.none_left {
                return self.report_end();
            }
            let closing = children::is_closed(shutdown_pipe);
            if closing {
                self.stop();
            }
            self.handle_requests();
            let next_check = self.advance();
            if closing && self.phase == Phase::Ended {
                // On SIGTERM wineserver writes the registry before it goes.
                return self.children.end_all(WINE_GRACE);
            }
            let sources = [self.socket.as_fd(), shutdown_pipe];
            // A source that closes from here on must still wake us, so `closing` is not recomputed.
            let open = [!children::is_closed(&self.socket), !closing];
            let sources = sources.into_iter().zip(open).filter_map(|(fd, open)| open.then_some(fd));
            let sources: Vec<_> = sources.chain(self.exit_listener.as_ref().map(AsFd::as_fd)).collect();
            self.children.sleep(&sources, next_check);
        }
    }

    fn read_windows_exits(&mut self) {
        let mut own = self.windows_exit_code;
        if let Some(listener) = &self.exit_listener {
            listener.release_all(|thread, code| match self.program {
                Some(program) if windows_exit::is_thread_of(thread, program) => own = Some(code),
                _ if windows_exit::is_thread_of_driver_host(thread) => {}
                _ => self.report(Report::WindowsChildExit(code)),
            });
        }
        self.windows_exit_code = own;
    }

    fn report_exit(&mut self, Exit { pid, code, signal }: Exit) {
        if Some(pid) != self.program {
            if let Some(signal) = signal.filter(|&signal| crash::signal::is_fault(signal)) {
                self.report(Report::OrphanFaulted { pid: pid.as_raw().cast_unsigned(), signal });
            }
            return;
        }
        self.program = None;
        if let Some(signal) = signal {
            self.report(Report::Signalled(signal));
        } else if self.exit_listener.is_some() {
            self.report(Report::WindowsExit(self.windows_exit_code.unwrap_or(code.cast_unsigned())));
        }
        self.report(Report::Exited(code));
    }

    fn handle_requests(&mut self) {
        while let Ok(packet) = protocol::receive(&self.socket) {
            match packet.message {
                ReaperRequest::Stop => self.stop(),
                ReaperRequest::Signal(number) => {
                    if let Some((program, signal)) = self.program.zip(Signal::try_from(number).ok()) {
                        let _ = kill(program, signal);
                    }
                }
            }
        }
    }

    fn stop(&mut self) {
        if self.phase != Phase::Running {
            return;
        }
        let grace = if self.kind == ProgramKind::Sandbox {
            SHUTDOWN_TIMEOUT
        } else {
            self.members().iter().for_each(Process::terminate);
            APP_GRACE
        };
        self.phase = Phase::Stopping { kill_at: Instant::now() + grace };
    }

    /// Detects the app's end and sends SIGKILL when due. Returns when to check again, if no event comes first.
    fn advance(&mut self) -> Option<Instant> {
        if self.phase == Phase::Ended || self.phase == Phase::Running && self.program.is_some() {
            return None;
        }
        let (members, now) = (self.members(), Instant::now());
        match self.phase {
            _ if members.is_empty() && self.program.is_none() => {
                self.report_end();
                None
            }
            Phase::Stopping { kill_at } if now < kill_at => Some(kill_at),
            Phase::Stopping { .. } => {
                members.iter().for_each(|process| process.signal(Signal::SIGKILL));
                Some(now + POLL_INTERVAL)
            }
            // A loader may turn out to be a service.
            _ => members.iter().all(Process::is_wine_loader).then_some(now + POLL_INTERVAL),
        }
    }

    /// The processes that make up the app.
    fn members(&self) -> Vec<Process> {
        let is_program =
            |process: &Process| self.program.is_some_and(|pid| pid.as_raw().cast_unsigned() == process.pid);
        tree::descendants().into_iter().filter(|process| is_program(process) || !process.is_wine_service()).collect()
    }

    fn report_end(&mut self) {
        if self.phase != Phase::Ended {
            self.phase = Phase::Ended;
            self.report(Report::Ended);
        }
    }

    /// Ignores failure, since the supervisor may have gone.
    fn report(&self, report: Report) {
        let _ = protocol::send(&self.socket, &report, &[]);
    }
}
