//! The signals that `run` passes on to its command, and those that this process was started to ignore.

use std::mem::MaybeUninit;
use std::{io, ptr, thread};

use nix::libc;
use nix::sys::signal::Signal;
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use tokio::sync::mpsc;

const PASSED_ON: [Signal; 6] =
    [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM, Signal::SIGUSR1, Signal::SIGUSR2];

pub struct Caught {
    pub signal: Signal,
    /// Ctrl-C and `Ctrl-\` go to the terminal's whole foreground group, so a command in that group has had its own.
    pub from_keyboard: bool,
}

/// Installs the handlers. A signal that is already ignored, as under `nohup`, stays ignored for the command too.
pub fn catch() -> io::Result<mpsc::Receiver<Caught>> {
    let wanted = PASSED_ON.into_iter().filter(|&signal| !is_ignored(signal)).map(|signal| signal as i32);
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(wanted)?;
    let (sender, receiver) = mpsc::channel(PASSED_ON.len());
    thread::Builder::new().name("signals".into()).spawn(move || {
        for info in &mut signals {
            if let Ok(signal) = Signal::try_from(info.si_signo) {
                let from_keyboard = info.si_code == libc::SI_KERNEL && signal != Signal::SIGHUP;
                // The receiver is dropped during cleanup, which a signal must not cut short.
                let _ = sender.blocking_send(Caught { signal, from_keyboard });
            }
        }
    })?;
    Ok(receiver)
}

pub fn is_ignored(signal: Signal) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action this only fills in `action`, for which zeroes are a valid value too.
    unsafe {
        libc::sigaction(signal as i32, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
