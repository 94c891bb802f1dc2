//! Waiting for a display to change, at no cost while it does not.

use std::time::Duration;

use tokio::sync::watch::Receiver;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Display;
use crate::Result;
use crate::call::Call;
use crate::policy::Policy;

/// The least time between two looks, so that a flood of frames or output cannot make a wait spin.
const PACE: Duration = Duration::from_millis(8);

/// What a wait hopes to see appear, which decides whose failure ends it early.
#[derive(Clone, Copy)]
pub(crate) enum Watching {
    /// A window, most likely of the app that was launched last.
    Window,
    /// Something that any running app may yet show.
    Content,
    /// Something that can happen with every app gone.
    Anything,
}

/// Made before the first look, so that no change between a look and the next wait is missed.
pub(crate) struct Watch<'a> {
    display: &'a Display,
    activity: Receiver<()>,
    /// With the policy of the call that hopes for it.
    hope: Option<(Watching, &'a Policy)>,
    deadline: Instant,
    last_wake: Option<Instant>,
}

impl Display {
    pub fn watch(&self, deadline: Instant) -> Watch<'_> {
        Watch { display: self, activity: self.activity(), hope: None, deadline, last_wake: None }
    }
}

impl Call {
    /// Lasts until the call's deadline, or until an app fails that was to show what it is `watching` for.
    pub fn watch(&self, watching: Watching) -> Result<Watch<'_>> {
        Ok(Watch { hope: Some((watching, &self.policy)), ..self.display()?.watch(self.deadline()) })
    }
}

impl Watch<'_> {
    /// Waits until another look is worthwhile. False once the deadline has passed.
    pub async fn changed(&mut self) -> Result<bool> {
        self.changed_before(self.deadline).await
    }

    /// The same, giving up at `limit` if that comes first.
    pub async fn changed_before(&mut self, limit: Instant) -> Result<bool> {
        self.display.check_processes()?;
        if let Some(failure) =
            self.hope.and_then(|(watching, policy)| self.display.unreported_failure(watching, policy))
        {
            return Err(failure);
        }
        let limit = limit.min(self.deadline);
        if Instant::now() >= limit {
            return Ok(false);
        }
        let woken = self.display.closed.run_until_cancelled(timeout_at(limit, self.activity.changed())).await;
        if woken.ok_or_else(|| self.display.gone())?.is_err() {
            return Ok(false);
        }
        if let Some(last) = self.last_wake {
            sleep_until((last + PACE).min(limit)).await;
            self.activity.mark_unchanged();
        }
        self.last_wake = Some(Instant::now());
        Ok(true)
    }
}
