//! What happened on a display: its calls and its frames, kept in memory within bounds.

mod last_frames;
mod log;
mod recorded;
mod recording;
mod screencast;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use diorama_display::{Display, View, WindowFilter};
pub(crate) use log::{CallOutcome, Entry, Mark, Origin};
use parking_lot::Mutex;
pub(crate) use recorded::{Pending, RecordedStep, RecordedSteps};
pub(crate) use recording::{Recording, TracedCall};
pub(crate) use screencast::RecordedFrame;
use tokio::sync::watch;
use tokio::time::Instant;

use self::last_frames::LastFrames;
use self::log::Log;
use self::screencast::Screencast;
use crate::policy::Policy;

pub(crate) struct Trace {
    display: Arc<Display>,
    started: Instant,
    /// The policy of the caller that opened the display, which restricts what frames show.
    pub policy: Policy,
    filter: Arc<dyn WindowFilter>,
    log: Mutex<Log>,
    /// How many calls have ended.
    pub count: watch::Sender<u64>,
    pub recorded: watch::Sender<RecordedSteps>,
    screencast: Screencast,
    /// Only where a report is wanted, since they cost a capture at every change.
    last_frames: Option<tokio::sync::Mutex<LastFrames>>,
}

impl Trace {
    pub fn new(display: Arc<Display>, policy: Policy, keeps_last_frames: bool) -> Self {
        let (screencast, filter) = (Screencast::new(display.compositor.last_scene().size), Arc::new(policy.clone()));
        let last_frames = keeps_last_frames.then(Default::default);
        let (log, count, recorded) = Default::default();
        Self { display, started: Instant::now(), policy, filter, log, count, recorded, screencast, last_frames }
    }

    /// The time since the display opened.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The display as the trace may see it.
    pub fn view(&self) -> View<'_> {
        self.display.view(&self.filter)
    }

    /// Records the display's frames until it is dropped, at no cost while the screen is still.
    pub async fn record(&self) {
        tokio::join!(self.record_screencast(), self.record_last_frames());
    }

    /// Adds the state of the display to a call that is about to act.
    pub fn before_action(&self, entry: &mut Entry) {
        if !entry.only_reads() {
            entry.windows = self.display.compositor.last_scene().windows.clone();
            let apps = self.display.processes.apps();
            entry.ended_apps = apps.iter().filter(|app| !app.running).map(|app| app.id).collect();
            entry.before = self.request_frame();
        }
    }

    pub fn add(&self, mut entry: Entry, began: Instant) {
        (entry.at, entry.took) = (began.saturating_duration_since(self.started), began.elapsed());
        if !(entry.opens_display() || entry.only_reads() && matches!(entry.outcome, CallOutcome::Done(_))) {
            entry.after = self.request_frame();
        }
        let mut log = self.log.lock();
        self.count.send_modify(|count| {
            *count += 1;
            log.push(Entry { number: *count, ..entry });
        });
    }

    /// At most the last `max` of the calls after the one of this number.
    pub fn entries_after(&self, number: u64, max: usize) -> Vec<Arc<Entry>> {
        let log = self.log.lock();
        let mut later: Vec<_> =
            log.entries.iter().rev().filter(|entry| entry.number > number).take(max).cloned().collect();
        later.sort_by_key(|entry| entry.number);
        later
    }

    /// When the last call ended that changed something.
    pub fn last_action(&self) -> Duration {
        let log = self.log.lock();
        log.entries
            .iter()
            .rfind(|entry| entry.is_replayed() && entry.operation.has_effect())
            .map(|entry| entry.at + entry.took)
            .unwrap_or_default()
    }

    /// Notes that a person has done something which a recording will lack.
    pub fn note_gap(&self) {
        self.recorded.send_if_modified(|recorded| !std::mem::replace(&mut recorded.has_gaps, true));
    }

    /// The working folder of the caller that opened the display.
    pub fn opening_folder(&self) -> Option<PathBuf> {
        self.log.lock().entries.front().filter(|entry| entry.opens_display()).map(|entry| entry.cwd.clone())
    }

    /// Records which step of a scenario made the calls since the last time.
    pub fn attribute(&self, origin: &Origin) {
        let log = self.log.lock();
        let own = log.entries.iter().rev().filter(|entry| entry.rule.is_none());
        for entry in own.take_while(|entry| entry.origin.get().is_none()) {
            entry.origin.get_or_init(|| origin.clone());
        }
    }
}
