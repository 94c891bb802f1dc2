//! Stopping a display's apps, and letting them run again.

use nix::sys::signal::Signal;

use super::Processes;
use crate::keeper::tree::{self, Process};

/// A process can fork between being listed and being stopped, so the list is made again, up to this many times.
const ROUNDS: usize = 8;

/// Processes that are stopped until this is dropped.
pub struct Stopped(Vec<Process>);

impl Processes {
    /// Stops every app, except a command in the caller's terminal, which is the one that would have to let them go on.
    pub fn freeze(&self) -> Stopped {
        let shepherds: Vec<u32> = self.apps.read(|table| {
            let apps = table.values().skip(usize::from(self.setup.foreground));
            apps.filter_map(|entry| Some(entry.program.as_ref()?.shepherd)).collect()
        });
        let mut stopped: Vec<Process> = Vec::new();
        for _ in 0..ROUNDS {
            let mut running = tree::below(&shepherds);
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
    /// Parents stop first and go on last, so that a shell never sees its job stopped and takes the terminal back.
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|process| process.signal(Signal::SIGCONT));
    }
}
