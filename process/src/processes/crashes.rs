//! Notices crashes through windows: a fault in a child that owns one, and Wine's crash dialog.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::apps::{Apps, Table};
use super::window_owner::WindowOwner;
use super::{AppId, Processes};
use crate::crash::{Crash, wine};
use crate::tree::{self, Process};

/// How long Wine's debugger may take to start, and to write its report.
const DEBUGGER_START: Duration = Duration::from_secs(2);
const DEBUGGER_TIMEOUT: Duration = Duration::from_secs(15);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

impl Processes {
    /// From now on, a fault in this process is a crash of its app.
    pub fn watch_window_owner(&self, id: AppId, pid: u32) {
        self.apps.update(id, |entry| {
            entry.has_shown_window = true;
            let is_new = pid != entry.app.pid && entry.detector.can_watch(pid);
            let Some(reaper) = entry.program.as_ref().filter(|_| is_new).map(|it| it.reaper) else { return };
            let Some(owner) = Process::find(pid).and_then(|it| WindowOwner::open(it, reaper)) else { return };
            let (apps, pidfd) = (self.apps.clone(), owner.pidfd.clone());
            entry.detector.watch(owner);
            tokio::spawn(async move {
                if pidfd.readable().await.is_ok() {
                    apps.update(id, |entry| {
                        entry.read_pending_output();
                        entry.detector.check_owners();
                    });
                }
            });
        });
    }

    pub fn has_shown_window(&self, id: AppId) -> bool {
        self.apps.read(|table| table.get(&id).is_some_and(|entry| entry.has_shown_window))
    }

    /// Wine's crash dialog has opened. That is the only sign of the crash if a script has redirected the app's output.
    pub fn record_crash_dialog(&self, id: AppId) {
        let mut crash = Crash::in_wine_report("");
        crash.awaits_backtrace = true;
        self.apps.update(id, |entry| entry.detector.record(crash));
    }

    /// Adds the text of Wine's crash dialog to the app's output.
    pub fn record_crash_report(&self, id: AppId, report: &str) {
        self.apps.update(id, |entry| {
            entry.append(wine::up_to_modules(report).as_bytes());
            entry.detector.record(Crash::in_wine_report(report));
            entry.detector.stop_awaiting_backtrace();
        });
    }
}

/// Ends the wait for a backtrace that will not come, as when the debugger is disabled or its output is lost.
pub(super) async fn limit_wait_for_backtrace(apps: Apps, id: AppId, reaper: u32) {
    let started = Instant::now();
    let is_over = |table: &Table| table.get(&id).is_none_or(|entry| !entry.app.awaits_backtrace());
    let mut has_seen_debugger = false;
    while timeout(POLL_INTERVAL, apps.wait_until(is_over)).await.is_err() {
        let is_debugging = tree::below(&[reaper]).iter().any(Process::is_wine_crash_debugger);
        has_seen_debugger |= is_debugging;
        let is_starting = !has_seen_debugger && started.elapsed() < DEBUGGER_START;
        if !(is_debugging || is_starting) || started.elapsed() >= DEBUGGER_TIMEOUT {
            return apps.update(id, |entry| entry.detector.stop_awaiting_backtrace());
        }
    }
}
