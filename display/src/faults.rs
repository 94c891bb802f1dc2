//! Failures of a display's parts, and how they reach the caller.

use tokio::sync::watch::{Receiver, Sender};

use super::Display;
use crate::{Code, Error, Result};

/// The compositor's failures that are not told yet, such as the death of its Xwayland.
#[derive(Clone, Default)]
pub(super) struct Trouble(Sender<Option<String>>);

impl Trouble {
    pub fn report(&self, reason: &str) {
        self.0.send_modify(|untold| {
            let earlier = untold.take().map(|earlier| earlier + " ").unwrap_or_default();
            *untold = Some(format!("{earlier}{reason}."));
        });
    }

    /// For what one app has brought on itself. It sets off no alarm, and of many only the first is told.
    pub fn mention(&self, sentence: String) {
        self.0.send_if_modified(|untold| {
            untold.get_or_insert(sentence);
            false
        });
    }

    /// The failure, if no reply has told of it yet.
    pub fn take(&self) -> Option<String> {
        let mut untold = None;
        self.0.send_if_modified(|reason| {
            untold = reason.take();
            false
        });
        untold
    }

    pub fn alarm(&self) -> Alarm {
        Alarm(self.0.subscribe())
    }
}

/// Goes off at any failure that comes after it was made.
pub(super) struct Alarm(Receiver<Option<String>>);

impl Alarm {
    /// Runs input, unless the alarm goes off first. Windows that died with Xwayland must not count as having taken it.
    pub async fn guard<T>(&self, input: impl Future<Output = Result<T>>) -> Result<T> {
        let mut failures = self.0.clone();
        let outcome = tokio::select! {
            biased;
            Ok(()) = failures.changed() => None,
            outcome = input => Some(outcome),
        };
        let outcome = outcome.filter(|_| self.0.has_changed().is_ok_and(|has_failed| !has_failed));
        outcome.unwrap_or_else(|| Err(Code::Internal.because("A part of the display failed during the input.")))
    }
}

impl Display {
    /// Fails once the display can run no more apps.
    pub(super) fn check_processes(&self) -> Result<()> {
        self.processes.failure().map_or(Ok(()), |reason| {
            Err(Code::Internal.because(format!("Display {} has failed: {reason} Close it and open another.", self.id)))
        })
    }

    /// Gives a failed call its cause, where that lies with the display and not with the call.
    pub fn account_for_failure(&self, error: Error) -> Error {
        match (self.check_processes(), self.trouble.take()) {
            (Err(failure), _) => Error { details: error.details, ..failure },
            (Ok(()), Some(reason)) if !error.message.contains(&reason) => error.and(reason),
            _ => error,
        }
    }
}
