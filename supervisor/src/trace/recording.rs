//! A trace at one moment, for a report or an export to work from.

use std::sync::Arc;

use diorama_process::App;
use tokio::time::Instant;

use super::last_frames::LastFrame;
use super::screencast::FrameHandle;
use super::{Entry, RecordedFrame, Trace};

pub(crate) struct Recording {
    pub display: String,
    /// What its times count from.
    pub started: Instant,
    pub calls: Vec<TracedCall>,
    /// How many calls were dropped to keep the trace small, and whether a replay needs any of those.
    pub dropped: usize,
    pub is_truncated: bool,
    pub screencast: Vec<Arc<RecordedFrame>>,
    pub last_frames: Vec<Arc<LastFrame>>,
    /// Each with the end of its output.
    pub apps: Vec<(App, String)>,
}

pub(crate) struct TracedCall {
    pub entry: Arc<Entry>,
    pub before: Option<Arc<RecordedFrame>>,
    pub after: Option<Arc<RecordedFrame>>,
}

impl TracedCall {
    async fn of(entry: Arc<Entry>) -> Self {
        Self { before: frame(&entry.before).await, after: frame(&entry.after).await, entry }
    }
}

impl Trace {
    /// `None` if the call of this number has been dropped.
    pub async fn call(&self, number: u64) -> Option<TracedCall> {
        let entry = self.log.lock().entries.iter().rfind(|entry| entry.number == number).cloned();
        Some(TracedCall::of(entry?).await)
    }

    pub async fn recording(&self) -> Recording {
        let log = self.log.lock().clone();
        let screencast = self.frames_until_now().await;
        let mut calls = Vec::new();
        for entry in log.entries {
            calls.push(TracedCall::of(entry).await);
        }
        let (last_frames, processes) = (self.last_frames().await, &self.display.processes);
        let apps = processes.apps().into_iter().map(|app| (app.clone(), processes.output(app.id))).collect();
        let (display, dropped, is_truncated) = (self.display.id().to_owned(), log.dropped, log.is_truncated);
        Recording { display, started: self.started, calls, dropped, is_truncated, screencast, last_frames, apps }
    }
}

async fn frame(handle: &Option<FrameHandle>) -> Option<Arc<RecordedFrame>> {
    handle.as_ref()?.frame().await
}
