//! Waiting for SIGTERM while it stays pending.
//!
//! xvfb-run signals its server and does not wait for it, so the next server may want the number before this one has even
//! been scheduled. That server sees the pending signal in `/proc`, from the moment of the `kill`, and waits for the number.

use std::io;

use nix::sys::signal::{SigHandler, SigSet, Signal, signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// For this thread and those that it starts. Other commands unblock the signal, since `xvfb` may have started them.
pub fn set_blocked(is_blocked: bool) {
    let signal = SigSet::from(Signal::SIGTERM);
    // These fail only for an invalid argument.
    let _ = if is_blocked { signal.thread_block() } else { signal.thread_unblock() };
}

/// A descriptor that becomes readable at the signal. Reading it would take the signal.
pub fn watch() -> io::Result<AsyncFd<SignalFd>> {
    set_blocked(true);
    // If our parent ignores the signal, the apps would otherwise do so too.
    // SAFETY: the default action is no handler of ours.
    unsafe { signal(Signal::SIGTERM, SigHandler::SigDfl) }?;
    let descriptor = SignalFd::with_flags(&Signal::SIGTERM.into(), SfdFlags::SFD_CLOEXEC)?;
    // SAFETY: a `SignalFd` stays open, under one number, for as long as it lives.
    Ok(unsafe { AsyncFd::register_with_interest(descriptor, Interest::READABLE) }?)
}
