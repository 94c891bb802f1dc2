//! Crashes by a signal.

use nix::libc;
use nix::sys::signal::Signal;

use super::{Crash, Kind};

/// As in shells, death by a signal is reported as 128 + its number.
pub const SIGNALLED: i32 = 128;

/// The signals that a program brings on itself by an error.
const FAULTS: [(i32, &str); 9] = [
    (libc::SIGSEGV, "segmentation fault"),
    (libc::SIGABRT, "aborted"),
    (libc::SIGBUS, "bus error"),
    (libc::SIGFPE, "arithmetic error"),
    (libc::SIGILL, "illegal instruction"),
    (libc::SIGTRAP, "trap"),
    (libc::SIGSYS, "bad system call"),
    (libc::SIGXCPU, "CPU time limit exceeded"),
    (libc::SIGXFSZ, "file size limit exceeded"),
];

pub fn is_fault(signal: i32) -> bool {
    FAULTS.iter().any(|(number, _)| *number == signal)
}

pub fn is_request_to_end(signal: i32) -> bool {
    [libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
}

impl Crash {
    /// `child` names the process, if it is not the one that was launched.
    pub fn by_signal(signal: i32, child: Option<&str>) -> Self {
        let name = Signal::try_from(signal).map_or_else(|_| format!("signal {signal}"), |it| it.as_str().to_owned());
        let killed = (signal == libc::SIGKILL).then_some("killed, perhaps for lack of memory");
        let meaning = FAULTS.iter().find(|(number, _)| *number == signal).map(|(_, meaning)| *meaning).or(killed);
        let meaning = meaning.map(|meaning| format!(" ({meaning})")).unwrap_or_default();
        let place = child.map(|child| format!(" in its child process {child}")).unwrap_or_default();
        Self { cause: format!("{name}{meaning}{place}"), kind: Kind::Signal(signal), awaits_backtrace: false }
    }
}
