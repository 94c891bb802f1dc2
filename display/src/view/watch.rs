//! Waiting for a display to change, at no cost while it does not.

use std::collections::BTreeSet;
use std::time::Duration;

use diorama_accessibility::TREE_POLL_INTERVAL;
use diorama_error::{Error, Result};
use diorama_process::AppId;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::View;
use crate::events::{Event, Subscription};

/// The minimum time between two wake-ups, so that a flood of frames or output cannot make a wait spin.
const MIN_INTERVAL: Duration = Duration::from_millis(8);

/// What a wait is for, which decides whether an app's failure ends it early. A new crash ends any kind.
#[derive(Clone, Copy)]
pub enum WaitKind {
    /// A window, most likely of the app that was launched last. The wait ends if that app fails.
    Window,
    /// Something that any running app may yet show. The wait ends if the last app has failed and none runs.
    Content,
    /// Something that can happen with every app gone.
    Anything,
}

/// Create it before the first check of a condition, so that no change between a check and the next wait is missed.
pub struct Watch<'a> {
    view: View<'a>,
    events: Subscription,
    /// `None` if no app's failure ends it.
    kind: Option<WaitKind>,
    known_crashes: BTreeSet<AppId>,
    deadline: Instant,
    last_wake: Option<Instant>,
}

impl<'a> View<'a> {
    pub fn watch(self, kind: WaitKind) -> Watch<'a> {
        Watch { kind: Some(kind), ..self.watch_until(self.timeout.deadline()) }
    }

    /// A watch with a deadline of its own, which no app's failure ends.
    pub fn watch_until(self, deadline: Instant) -> Watch<'a> {
        let events = self.screen.state().events.subscribe(&Event::ALL);
        Watch { view: self, events, kind: None, known_crashes: self.known_crashes(), deadline, last_wake: None }
    }
}

impl Watch<'_> {
    /// Waits until another check is worthwhile. False once the deadline has passed.
    pub async fn changed(&mut self) -> Result<bool> {
        self.changed_before(self.deadline).await
    }

    /// Waits for an event, but at most for `interval`, for a condition that can change with none. False at the deadline.
    pub async fn changed_or_after(&mut self, interval: Duration) -> Result<bool> {
        Ok(self.changed_before(Instant::now() + interval).await? || Instant::now() < self.deadline)
    }

    /// Waits for an event or, if `needs_polling`, until it is time to read the controls again. False at the deadline.
    pub async fn changed_or_polled(&mut self, needs_polling: bool) -> Result<bool> {
        if needs_polling { self.changed_or_after(TREE_POLL_INTERVAL).await } else { self.changed().await }
    }

    /// Waits for an event. False if `limit` or the deadline comes first.
    pub async fn changed_before(&mut self, limit: Instant) -> Result<bool> {
        self.view.screen.check_health()?;
        if let Some(app) = self.kind.and_then(|kind| self.view.crash_that_ends(kind, &self.known_crashes)) {
            return Err(self.view.crash_error(app).await);
        }
        if let Some(failure) = self.app_failure() {
            return Err(failure);
        }
        let limit = limit.min(self.deadline);
        if Instant::now() >= limit
            || self.view.screen.state().while_open(timeout_at(limit, self.events.next())).await?.is_err()
        {
            return Ok(false);
        }
        if let Some(last) = self.last_wake {
            sleep_until((last + MIN_INTERVAL).min(limit)).await;
            self.events.clear();
        }
        self.last_wake = Some(Instant::now());
        Ok(true)
    }

    /// The error for a wait that can no longer succeed, because the app that it depends on has failed.
    fn app_failure(&self) -> Option<Error> {
        let screen = self.view.screen;
        let is_decisive = match self.kind? {
            WaitKind::Window => true,
            WaitKind::Content => !screen.apps().iter().any(|app| app.running),
            WaitKind::Anything => return None,
        };
        let last = self.view.last_app().filter(|app| is_decisive && !app.running && app.exit_code != Some(0))?;
        // With another app still there, a crash that is allowed for says nothing about this wait.
        let is_allowed = last.crashed && !screen.state().crashes.lock().is_unexpected(&last);
        let was_awaited = screen.state().cursor.lock().expected_exits.contains(&last.id);
        let is_expected = was_awaited || is_allowed && screen.apps().iter().any(|app| app.running);
        (!is_expected).then(|| self.view.early_exit_error(&last))
    }
}
