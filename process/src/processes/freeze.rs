//! Suspends and resumes a display's apps.

use nix::sys::signal::Signal;

use super::Processes;
use crate::tree::{self, Process};

/// A process can fork between being listed and being stopped, so the list is made again, up to this many times.
const ROUNDS: usize = 8;

/// Processes that are stopped until this is dropped.
pub struct Stopped(Vec<Process>);

impl Processes {
    /// Stops every app, except a command in the caller's terminal, which may be the one to resume them.
    pub fn freeze(&self) -> Stopped {
        let reapers: Vec<u32> = self.apps.read(|table| {
            let apps = table.values().skip(usize::from(self.setup.foreground));
            apps.filter_map(|entry| Some(entry.program.as_ref()?.reaper)).collect()
        });
        let mut stopped: Vec<Process> = Vec::new();
        for _ in 0..ROUNDS {
            let mut running = tree::below(&reapers);
            running.retain(|process| !stopped.iter().any(|other| other.pid == process.pid));
            if running.is_empty() {
                break;
            }
            running.iter().for_each(|process| process.signal(Signal::SIGSTOP));
            stopped.extend(running);
        }
        Stopped(stopped)
    }
}

impl Drop for Stopped {
    /// Parents stop first and resume last, so that a shell never sees its job stopped and takes the terminal back.
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|process| process.signal(Signal::SIGCONT));
    }
}
