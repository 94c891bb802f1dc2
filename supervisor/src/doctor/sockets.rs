//! Whether this process may use Unix sockets. The sandboxes in which coding agents run commands often forbid them.

use std::os::unix::net::{UnixListener, UnixStream};

use diorama_error::{Code, Result};
use nix::libc::EPERM;

pub(super) const PROBLEM: &str = "This process is not permitted to use Unix sockets, which every display needs. It \
    probably runs in a sandbox, such as the one that Codex puts shell commands in.";
pub(super) const FIX: &str = "Run the command outside that sandbox, or allow sockets in it (in Codex, set \
    `sandbox_workspace_write.network_access = true`), or use Diorama as an MCP server, which clients start outside \
    it (`diorama install`).";

/// Connects to a socket of our own, to which the empty path gives an unused abstract name. Seccomp filters answer
/// `EPERM`; any other failure is left to the code that meets it.
pub(super) fn are_forbidden() -> bool {
    let connected = UnixListener::bind("").and_then(|listener| UnixStream::connect_addr(&listener.local_addr()?));
    connected.is_err_and(|error| error.raw_os_error() == Some(EPERM))
}

pub(crate) fn require() -> Result<()> {
    if are_forbidden() { Err(Code::Unavailable.because(PROBLEM).and(FIX)) } else { Ok(()) }
}
