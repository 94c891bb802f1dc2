//! The background supervisor, which keeps the command line's displays between commands.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::sync::Arc;

use diorama_supervisor::directory::{Directory, listen, next_caller};
use diorama_supervisor::{Code, OrFail, Profile, Result};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::host::{self, Host};
use crate::signals::ending_signal;

const FAILED: &str = "Cannot start the background supervisor";

/// Connecting happens under the directory's lock, as leaving does, so no call reaches a supervisor on its way out.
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
    // Nobody answers on it, so if it exists it was left by a supervisor that was killed.
    let _ = std::fs::remove_file(&socket);
    let mut command = std::process::Command::new("/proc/self/exe");
    command.arg0("diorama").arg("supervise").current_dir("/");
    command.stdin(OwnedFd::from(listen(&socket)?)).stdout(Stdio::null()).stderr(Stdio::null());
    let detach = || {
        nix::unistd::setsid()?;
        // A pipe inherited from the caller's shell or CI runner would keep its reader waiting for as long as we live.
        // SAFETY: the call takes only integers, and marks descriptors without closing them.
        unsafe { nix::libc::syscall(nix::libc::SYS_close_range, 3, u32::MAX, nix::libc::CLOSE_RANGE_CLOEXEC) };
        Ok(())
    };
    // SAFETY: `detach` makes two system calls and allocates nothing, which is safe between fork and exec.
    unsafe { command.pre_exec(detach) };
    // Tokio reaps the child if this process outlives it.
    tokio::process::Command::from(command).spawn().map(drop)
}

/// Serves the socket on standard input until the last display has closed.
pub async fn serve_background() -> Result<()> {
    let directory = Directory::open()?;
    let listener = std::io::stdin().as_fd().try_clone_to_owned().map(UnixListener::from);
    let listener = listener.and_then(tokio::net::UnixListener::from_std).or_fail(Code::Internal, FAILED)?;
    let mut signalled = std::pin::pin!(ending_signal()?);
    // Each caller brings its own profile, and each display keeps its opener's.
    let host = Host::new(Arc::new(Profile::default()));
    let unneeded = || async {
        host.connections.wait().await;
        host.supervisor.emptied().await;
    };
    let lock = loop {
        tokio::select! {
            biased;
            stream = next_caller(&listener) => drop(host.connections.spawn(host::serve(host.supervisor.clone(), stream))),
            () = &mut signalled => break directory.lock()?,
            () = unneeded() => {
                let lock = directory.lock()?;
                if poll(&mut [PollFd::new(listener.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(0) {
                    break lock;
                }
                drop(lock);
                tokio::task::yield_now().await;
            }
        }
    };
    let _ = std::fs::remove_file(directory.background_socket());
    drop(lock);
    host.shut_down().await;
    Ok(())
}
