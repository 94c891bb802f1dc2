//! Decides whether one app has crashed, from its reaper's reports, its output and the ends of its windows' processes.

use std::path::Path;

use super::window_owner::{Ending, WindowOwner};
use crate::crash::{Crash, signal, wine};
use crate::keeper::protocol::Report;
use crate::tree::{self, Process};

/// Each costs a descriptor.
const MAX_WINDOW_OWNERS: usize = 64;
/// Wine's messages are shorter, so only the end of a longer line is kept.
const MAX_LINE_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct CrashDetector {
    pub crash: Option<Crash>,
    /// The keeper, or the launcher in the sandbox or the terminal.
    launcher: u32,
    reaper: u32,
    has_ended: bool,
    is_wine: bool,
    /// We are ending the app, so whatever happens to it is our doing.
    is_ended_by_us: bool,
    /// The last signal that we sent to the launched process.
    sent_signal: Option<i32>,
    unfinished_line: Vec<u8>,
    owners: Vec<WindowOwner>,
    /// The last window owner that ended in an unknown way: its pid for the reaper, and its name.
    unexplained: Option<(u32, String)>,
}

impl CrashDetector {
    pub fn new(reaper: u32, is_wine: bool) -> Self {
        Self { launcher: Process::find(reaper).map_or(reaper, |it| it.parent), reaper, is_wine, ..Self::default() }
    }

    /// The first crash is kept, since later ones usually follow from it.
    pub fn record(&mut self, crash: Crash) {
        if let Some(first) = &mut self.crash {
            first.complete_with(crash);
        } else if !self.is_ended_by_us && !self.has_left_only_wines_services() {
            self.crash = Some(crash);
        }
    }

    /// Wine's services keep the output of the app that was first in the prefix, and one may crash as Wine shuts down.
    /// A service that an installer has added is none of Wine's, even if it starts after the app has ended.
    fn has_left_only_wines_services(&self) -> bool {
        let is_wines = |it: &Process| it.is_wine_service() || it.is_wine_loader() || it.is_wine_crash_debugger();
        self.has_ended && tree::below(&[self.reaper]).iter().all(is_wines)
    }

    pub fn before_we_end_it(&mut self) {
        self.check_owners();
        self.is_ended_by_us = true;
    }

    pub fn before_we_send(&mut self, signal: i32) {
        self.sent_signal = Some(signal);
    }

    pub fn stop_awaiting_backtrace(&mut self) {
        self.crash.iter_mut().for_each(|crash| crash.awaits_backtrace = false);
    }

    pub fn can_watch(&self, pid: u32) -> bool {
        self.owners.len() < MAX_WINDOW_OWNERS && self.owners.iter().all(|owner| owner.process.pid != pid)
    }

    pub fn watch(&mut self, owner: WindowOwner) {
        self.owners.push(owner);
    }

    /// Only a fault counts in a child, since apps end their own children with any other signal.
    pub fn check_owners(&mut self) {
        for owner in std::mem::take(&mut self.owners) {
            match owner.ending() {
                None => self.owners.push(owner),
                Some(Ending::Signalled(number)) if signal::is_fault(number) => {
                    self.record(Crash::by_signal(number, Some(&owner.process.name)))
                }
                Some(Ending::Unknown) => self.unexplained = Some((owner.pid_for_reaper, owner.process.name)),
                Some(_) => {}
            }
        }
    }

    pub fn read_report(&mut self, report: Report) {
        // A wrapper's exit must not be seen before the crash that caused it.
        self.check_owners();
        let unexplained = self.unexplained.as_ref().map(|(pid, name)| (*pid, name.as_str()));
        let crash = match (report, unexplained) {
            (Report::Signalled(number), _) => self.is_fatal(number).then(|| Crash::by_signal(number, None)),
            (Report::OrphanFaulted { pid, signal }, Some((owner, name))) if pid == owner => {
                Some(Crash::by_signal(signal, Some(name)))
            }
            // A shell passes on its child's signal in this way.
            (Report::Exited(code), Some((_, name))) if signal::is_fault(code - signal::SIGNALLED) => {
                Some(Crash::by_signal(code - signal::SIGNALLED, Some(name)))
            }
            (Report::WindowsExit(code) | Report::WindowsChildExit(code), _) => Crash::in_exit_code(code),
            _ => None,
        };
        crash.into_iter().for_each(|crash| self.record(crash));
        self.has_ended |= matches!(report, Report::Ended);
    }

    /// For the launched process. wineserver ends processes with SIGQUIT and SIGKILL as a matter of course.
    fn is_fatal(&self, number: i32) -> bool {
        self.sent_signal != Some(number)
            && (signal::is_fault(number) || !(signal::is_request_to_end(number) || self.may_be_wine()))
    }

    pub fn read_output(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.unfinished_line;
            line.extend(&piece[piece.len().saturating_sub(MAX_LINE_BYTES)..]);
            line.drain(..line.len().saturating_sub(MAX_LINE_BYTES));
            if piece.ends_with(b"\n") {
                let mut line = std::mem::take(line);
                self.read_line(String::from_utf8_lossy(&line).trim_end());
                line.clear();
                self.unfinished_line = line;
            }
        }
    }

    fn read_line(&mut self, line: &str) {
        if wine::ends_backtrace(line) {
            self.stop_awaiting_backtrace();
        } else if let Some(crash) = Crash::in_wine_message(line).filter(|_| self.may_be_wine())
            && !wine::fault_address(line).is_some_and(|address| self.is_in_wines_drivers(address))
        {
            self.record(crash);
        }
    }

    /// Wine 8's host for drivers now and then faults as a prefix starts on a busy machine, and the app goes on. The message
    /// names no process, but only that host has code of Wine's kernel and drivers.
    fn is_in_wines_drivers(&self, address: u64) -> bool {
        let is_driver = |file: &Path| file.ends_with("ntoskrnl.exe") || file.extension().is_some_and(|it| it == "sys");
        let is_wines = |file: &Path| file.parent().is_some_and(|folder| folder.ends_with("x86_64-windows"));
        let files: Vec<_> = tree::below(&[self.reaper]).iter().filter_map(|it| it.code_at(address)).collect();
        !files.is_empty() && files.iter().all(|file| is_driver(file) && is_wines(file))
    }

    /// Any script may start Wine. Where none runs, its message is only being quoted.
    fn may_be_wine(&self) -> bool {
        self.is_wine || tree::below(&[self.launcher]).iter().any(Process::is_wineserver)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MESSAGE: &str = "wine: Unhandled stack overflow at address 01 (thread 0024), starting debugger...\n";

    #[test]
    fn wines_message_counts_in_any_pieces_but_only_where_wine_runs() {
        for is_wine in [true, false] {
            let mut detector = CrashDetector { is_wine, ..CrashDetector::default() };
            detector.read_output(&[b'.'; 5000]);
            MESSAGE.as_bytes().chunks(7).for_each(|piece| detector.read_output(piece));
            assert_eq!(detector.crash.is_some(), is_wine);
        }
    }

    #[test]
    fn where_the_kernel_keeps_no_status_the_reaper_or_the_wrapper_tells() {
        let cases = [
            (Report::Exited(139), true),
            (Report::Exited(137), false),
            (Report::Exited(1), false),
            (Report::OrphanFaulted { pid: 7, signal: 6 }, true),
            (Report::OrphanFaulted { pid: 8, signal: 6 }, false),
        ];
        for (report, is_crash) in cases {
            let mut detector = CrashDetector { unexplained: Some((7, "editor".into())), ..CrashDetector::default() };
            detector.read_report(report);
            assert_eq!(detector.crash.is_some(), is_crash);
            let mut without_window = CrashDetector::default();
            without_window.read_report(report);
            assert!(without_window.crash.is_none());
        }
    }
}
