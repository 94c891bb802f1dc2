//! Reaching the background supervisor, and starting it if there is none.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use diorama_supervisor::directory::{Directory, listen};
use diorama_supervisor::{Code, OrFail, Result};

const FAILED: &str = "Cannot start the background supervisor";

/// The supervisor holds the directory's lock to exit, so connecting under that lock never reaches one that is exiting.
pub(super) fn connect(directory: &Directory) -> Result<Option<tokio::net::UnixStream>> {
    let _lock = directory.lock()?;
    Ok(dial(directory).ok())
}

pub(super) fn connect_or_start(directory: &Directory) -> Result<tokio::net::UnixStream> {
    let _lock = directory.lock()?;
    dial(directory).or_else(|_| start(directory).and_then(|()| dial(directory))).or_fail(Code::Unavailable, FAILED)
}

fn dial(directory: &Directory) -> std::io::Result<tokio::net::UnixStream> {
    let stream = UnixStream::connect(directory.background_socket())?;
    stream.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(stream)
}

/// The new process gets its socket already listening, as its standard input, so there is nothing to wait for.
fn start(directory: &Directory) -> std::io::Result<()> {
    let socket = directory.background_socket();
    // Connecting has failed, so if it exists it was left by a supervisor that was killed.
    let _ = std::fs::remove_file(&socket);
    let mut command = std::process::Command::new("/proc/self/exe");
    command.arg0("diorama").arg("supervise").current_dir("/");
    command.stdin(OwnedFd::from(listen(&socket)?)).stdout(Stdio::null()).stderr(Stdio::null());
    let detach = || {
        nix::unistd::setsid()?;
        // A pipe inherited from the caller's shell or CI runner would keep its reader waiting until we exit.
        // SAFETY: the call takes only integers, and marks descriptors without closing them.
        unsafe { nix::libc::syscall(nix::libc::SYS_close_range, 3, u32::MAX, nix::libc::CLOSE_RANGE_CLOEXEC) };
        Ok(())
    };
    // SAFETY: `detach` makes two system calls and allocates nothing, which is safe between fork and exec.
    unsafe { command.pre_exec(detach) };
    // Tokio reaps the child if this process outlives it.
    tokio::process::Command::from(command).spawn().map(drop)
}
