//! The background supervisor, which keeps the command line's displays between commands.

use std::os::fd::AsFd;
use std::os::unix::net::UnixListener;
use std::sync::Arc;

use diorama_supervisor::directory::{Directory, accept_connection};
use diorama_supervisor::{Code, OrFail, Profile, Result};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::host::{self, Host};
use crate::signals::ending_signal;

/// Serves the socket on standard input until the last display has closed.
pub async fn serve_background() -> Result<()> {
    let directory = Directory::open()?;
    let listener = std::io::stdin().as_fd().try_clone_to_owned().map(UnixListener::from);
    let listener = listener
        .and_then(tokio::net::UnixListener::from_std)
        .or_fail(Code::Internal, "Cannot listen on standard input")?;
    let mut signalled = std::pin::pin!(ending_signal()?);
    // Each caller brings its own profile, and each display keeps its opener's.
    let host = Host::new(Arc::new(Profile::default()));
    let unneeded = || async {
        host.connections.wait().await;
        host.supervisor.wait_until_empty().await;
    };
    let lock = loop {
        tokio::select! {
            biased;
            stream = accept_connection(&listener) => drop(host.connections.spawn(host::serve(host.supervisor.clone(), stream))),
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
