//! The ancestors of a display's apps. They run our own binary, and ensure that no process outlives the display.
//!
//! ```text
//! supervisor ─► keeper ─┬─ reaper ─ session bus
//!                       ├─ reaper ─ an app, and whatever that leaves behind
//!                       └─ reaper ─ bubblewrap ─ launcher ─┬─ reaper ─ session bus
//!                                                          └─ reaper ─ an app
//! ```
//!
//! A launcher forks a reaper for each program that it starts. The keeper is a launcher that also removes the display's
//! files. All are single-threaded subreapers, and sleep until a message arrives or a child ends.

mod children;
pub(crate) mod cleanup;
mod launcher;
pub(crate) mod protocol;
mod reaper;
mod windows_exit;
mod wine_sockets;

use std::env;
use std::ffi::{CString, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::process::{self, ExitCode};

use diorama_error::Result;
use nix::errno::Errno;
use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::{SigSet, Signal};
use nix::unistd::{self, ForkResult, Pid};

use crate::descriptors;
use crate::sandbox;
use cleanup::X11Cleanup;
use launcher::Launcher;
use protocol::{Confined, Request};

/// The first argument of a keeper. Its socket is its standard input. Then come the apps' limit on open files, and the
/// paths to remove.
pub(crate) const KEEPER: &str = "__keeper";
/// The argument that starts a keeper which leaves a launcher in the caller's terminal. Standard output is that launcher's socket.
pub(crate) const KEEPER_WITH_TERMINAL: &str = "__keeper-with-terminal";
/// The first argument of the launcher inside a sandbox. Its socket is its standard input.
pub(crate) const SANDBOX_LAUNCHER: &str = "__sandbox";

/// Runs this process as a keeper or a launcher, if that is what it was started as. Call it before any thread exists.
pub fn run_internal_role() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let role = arguments.next()?;
    let outcome = match role.to_str()? {
        KEEPER => take_arguments(arguments).and_then(|paths| run_keeper(paths, None)),
        KEEPER_WITH_TERMINAL => {
            take_arguments(arguments).and_then(|paths| run_keeper(paths, Some(leave_launcher_in_terminal()?)))
        }
        SANDBOX_LAUNCHER => launch_in_sandbox(),
        _ => return None,
    };
    if let Err(error) = &outcome {
        eprintln!("diorama: {error}");
    }
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Applies the limit on open files, and returns the paths.
fn take_arguments(mut arguments: impl Iterator<Item = OsString>) -> io::Result<Vec<PathBuf>> {
    let limit = arguments.next().and_then(|limit| limit.to_str()?.parse().ok());
    descriptors::set_limit(limit.ok_or(io::ErrorKind::InvalidInput)?)?;
    Ok(arguments.map(PathBuf::from).collect())
}

fn run_keeper(paths: Vec<PathBuf>, terminal_launcher: Option<Pid>) -> io::Result<()> {
    init_process("diorama-keeper")?;
    unistd::setsid()?;
    // A keeper that someone stopped still has to clean up after a killed supervisor.
    prctl::set_pdeathsig(Signal::SIGCONT)?;
    close_inherited_descriptors();
    let mut launcher = Launcher::new(take_socket(io::stdin())?, terminal_launcher)?;
    let mut x11 = None;
    while let Some(Request::Adopt(server)) = launcher.serve() {
        x11 = X11Cleanup::open(server);
    }
    launcher.shut_down();
    cleanup::remove(&paths);
    // A supervisor that is still there ends Xwayland itself, and would remove a lock that is another's by then.
    if let Some(x11) = x11.filter(|_| launcher.is_abandoned()) {
        x11.remove();
    }
    Ok(())
}

/// Forks a launcher before the keeper leaves the caller's session, which no process can join again.
fn leave_launcher_in_terminal() -> io::Result<Pid> {
    let socket = take_socket(io::stdout())?;
    unistd::dup2_stdout(io::stderr())?;
    match fork()? {
        Some(child) => Ok(child),
        None => {
            // The keeper's socket has to close when the keeper ends.
            unistd::dup2_stdin(io::stderr())?;
            process::exit(launch_until_closed(socket).is_err().into())
        }
    }
}

fn launch_in_sandbox() -> io::Result<()> {
    let socket = take_socket(io::stdin())?;
    let confined = Confined { abstract_sockets_scoped: sandbox::confine() };
    // The apps run as the same user, and could otherwise take our descriptors through `/proc`.
    prctl::set_dumpable(false)?;
    protocol::send(&socket, &confined, &[])?;
    launch_until_closed(socket)
}

fn launch_until_closed(socket: OwnedFd) -> io::Result<()> {
    init_process("diorama-launch")?;
    let mut launcher = Launcher::new(socket, None)?;
    launcher.serve();
    launcher.shut_down();
    Ok(())
}

/// Sets the name for `ps`, and blocks all signals: one sent to a whole group must not end the process that cleans up.
fn init_process(name: &str) -> io::Result<()> {
    prctl::set_name(&CString::new(name)?)?;
    Ok(SigSet::all().thread_block()?)
}

fn take_socket(stream: impl AsFd) -> io::Result<OwnedFd> {
    stream.as_fd().try_clone_to_owned()
}

/// Returns the child's pid in the parent, and `None` in the child.
fn fork() -> Result<Option<Pid>, Errno> {
    // SAFETY: the processes of this module never have a second thread, so the child may do anything.
    match unsafe { unistd::fork() }? {
        ForkResult::Parent { child } => Ok(Some(child)),
        ForkResult::Child => Ok(None),
    }
}

/// Closes what the supervisor's parent left open, so that no app inherits it and no reader waits for our exit.
fn close_inherited_descriptors() {
    let open = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > libc::STDERR_FILENO) {
        // SAFETY: nothing in this process has opened a file that it still holds, so no value owns the descriptor.
        unsafe { libc::close(descriptor) };
    }
}
