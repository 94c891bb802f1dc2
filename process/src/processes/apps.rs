//! The apps of one display: their ids, their state and the tail of their output.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use diorama_error::{Code, Result};
use nix::fcntl::{FcntlArg, fcntl};
use tokio::net::unix::pipe;
use tokio::sync::watch;

use super::crash_detector::CrashDetector;
use super::crashes::limit_wait_for_backtrace;
use super::program::Program;
use super::{App, AppId, Wake};
use crate::keeper::protocol::Report;

const MAX_OUTPUT_BYTES: usize = 128 * 1024;
const MAX_RUNNING_APPS: usize = 256;
/// Beyond this, the oldest app that has ended is forgotten.
const MAX_LISTED_APPS: usize = 2 * MAX_RUNNING_APPS;
const READ_BYTES: usize = 16 * 1024;

pub(super) struct Entry {
    pub app: App,
    /// Absent once the reaper has gone.
    pub program: Option<Program>,
    pub detector: CrashDetector,
    pub has_shown_window: bool,
    output: VecDeque<u8>,
    /// It is read only under the table's lock, so that whoever learns of a crash can take what came before it.
    pipe: Option<Arc<pipe::Receiver>>,
    /// Added to the output if the app fails.
    hint: Option<String>,
}

impl Entry {
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&Vec::from(self.output.clone())).into_owned()
    }

    fn record_exit(&mut self, code: i32) {
        self.app.exit_code = Some(code);
        if let Some(hint) = self.hint.take().filter(|_| code != 0) {
            self.append(hint.as_bytes());
        }
    }

    fn record_report(&mut self, report: Option<Report>) {
        report.into_iter().for_each(|report| self.detector.read_report(report));
        match report {
            Some(Report::WindowsExit(code)) => self.app.windows_exit_code = Some(code),
            Some(Report::Exited(code)) => self.record_exit(code),
            Some(Report::Ended) => self.app.running = false,
            Some(_) => {}
            None => (self.app.running, self.program, self.pipe) = (false, None, None),
        }
    }

    pub fn read_pending_output(&mut self) {
        let unread = self.pipe.as_deref().map(read_available).unwrap_or_default();
        self.record_output(&unread);
    }

    fn record_output(&mut self, bytes: &[u8]) {
        self.detector.read_output(bytes);
        self.append(bytes);
    }

    pub fn append(&mut self, bytes: &[u8]) {
        // Drains first, since the queue's capacity never shrinks.
        let bytes = &bytes[bytes.len().saturating_sub(MAX_OUTPUT_BYTES)..];
        self.output.drain(..(self.output.len() + bytes.len()).saturating_sub(MAX_OUTPUT_BYTES));
        self.output.extend(bytes);
    }
}

pub(super) type Table = BTreeMap<AppId, Entry>;

#[derive(Clone)]
pub(super) struct Apps {
    table: Arc<watch::Sender<Table>>,
    wake: Wake,
}

impl Apps {
    pub fn new(wake: Wake) -> Self {
        Self { table: Arc::default(), wake }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Table) -> T) -> T {
        read(&self.table.borrow())
    }

    pub async fn wait_until(&self, condition: impl FnMut(&Table) -> bool) {
        // The sender is ours, so the channel cannot close.
        let _ = self.table.subscribe().wait_for(condition).await;
    }

    pub fn check_capacity(&self) -> Result<()> {
        if self.read(|table| table.values().filter(|entry| entry.app.running).count()) < MAX_RUNNING_APPS {
            return Ok(());
        }
        Err(Code::Limit.because(format!("A display runs at most {MAX_RUNNING_APPS} apps. End one with `app_stop`.")))
    }

    /// Registers a program that has started, and tracks it from now on.
    pub fn add(
        &self,
        command: String,
        program: Program,
        output: Option<pipe::Receiver>,
        hint: Option<String>,
        is_wine: bool,
    ) -> App {
        let mut app = App::new(AppId(1), command, program.pid);
        let (detector, pipe) = (CrashDetector::new(program.reaper, is_wine), output.map(Arc::new));
        self.table.send_modify(|table| {
            app.id = AppId(table.keys().next_back().map_or(1, |last| last.0 + 1));
            let oldest_ended = table.values().find(|entry| !entry.app.running).map(|entry| entry.app.id);
            if let Some(id) = oldest_ended.filter(|_| table.len() >= MAX_LISTED_APPS) {
                table.remove(&id);
            }
            let (program, pipe, output) = (Some(program.clone()), pipe.clone(), VecDeque::new());
            table.insert(
                app.id,
                Entry { app: app.clone(), program, detector, has_shown_window: false, output, pipe, hint },
            );
        });
        tokio::spawn(self.clone().track(app.id, program, pipe));
        app
    }

    /// Lasts as long as the reaper, since Wine's services write to the pipe after the app has ended.
    async fn track(self, id: AppId, program: Program, mut pipe: Option<Arc<pipe::Receiver>>) {
        loop {
            let report = tokio::select! {
                packet = program.ipc.receive() => packet.map(|packet| packet.message),
                Some(Ok(())) = async { Some(pipe.as_ref()?.readable().await) } => {
                    pipe.take_if(|pipe| !self.read_output(id, pipe));
                    // An app that prints continuously must not starve other tasks.
                    tokio::task::yield_now().await;
                    continue;
                }
            };
            self.update(id, |entry| {
                entry.read_pending_output();
                entry.record_report(report);
            });
            if report.is_none() {
                return;
            }
        }
    }

    /// Returns whether the pipe is still open. The output of an app that is no longer listed is dropped.
    fn read_output(&self, id: AppId, pipe: &pipe::Receiver) -> bool {
        let (mut bytes, mut outcome) = (Vec::with_capacity(READ_BYTES), None);
        self.update(id, |entry| {
            outcome = Some(pipe.try_read_buf(&mut bytes));
            entry.record_output(&bytes);
        });
        match outcome.unwrap_or_else(|| pipe.try_read_buf(&mut bytes)) {
            Ok(length) => length > 0,
            Err(error) => error.kind() == std::io::ErrorKind::WouldBlock,
        }
    }

    /// Changes an entry, brings its app's crash up to date, and wakes those who wait.
    pub fn update(&self, id: AppId, change: impl FnOnce(&mut Entry)) {
        self.table.send_modify(|table| {
            let Some(entry) = table.get_mut(&id) else { return };
            change(entry);
            if !entry.app.running {
                entry.detector.stop_awaiting_backtrace();
            }
            entry.app.crash.clone_from(&entry.detector.crash);
            let is_new = !std::mem::replace(&mut entry.app.crashed, entry.app.crash.is_some());
            if let Some(program) = entry.program.as_ref().filter(|_| is_new && entry.app.awaits_backtrace()) {
                tokio::spawn(limit_wait_for_backtrace(self.clone(), id, program.reaper));
            }
        });
        (self.wake)();
    }
}

/// All that is in a pipe now. It asks the kernel, since the runtime may not have noticed the last write yet.
pub(super) fn read_available(pipe: &pipe::Receiver) -> Vec<u8> {
    let capacity = fcntl(pipe, FcntlArg::F_GETPIPE_SZ).ok().and_then(|size| usize::try_from(size).ok());
    let mut bytes = vec![0; capacity.unwrap_or(READ_BYTES)];
    let length = nix::unistd::read(pipe, &mut bytes).unwrap_or(0);
    bytes.truncate(length);
    bytes
}
