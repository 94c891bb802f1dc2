//! Failures of a display's components, such as an Xwayland crash, kept until a reply reports them.

use diorama_error::{Code, Result};
use tokio::sync::watch::{Receiver, Sender};

#[derive(Clone, Default)]
pub(crate) struct Faults(Sender<Option<String>>);

impl Faults {
    /// Records a failure, and interrupts input that is under way.
    pub fn report(&self, reason: &str) {
        self.0.send_modify(|unreported| {
            let earlier = unreported.take().map(|earlier| earlier + " ").unwrap_or_default();
            *unreported = Some(format!("{earlier}{reason}."));
        });
    }

    /// Records a warning about one app. It does not interrupt input, and only the first of several is kept.
    pub fn warn(&self, sentence: String) {
        self.0.send_if_modified(|unreported| {
            unreported.get_or_insert(sentence);
            false
        });
    }

    pub fn take(&self) -> Option<String> {
        let mut unreported = None;
        self.0.send_if_modified(|reason| {
            unreported = reason.take();
            false
        });
        unreported
    }

    pub fn watch(&self) -> FaultWatch {
        FaultWatch(self.0.subscribe())
    }
}

/// Detects failures that occur after its creation.
pub(crate) struct FaultWatch(Receiver<Option<String>>);

impl FaultWatch {
    /// Runs `input` unless a failure comes first: windows lost with Xwayland must not count as having received it.
    pub async fn unless_failed<T>(&self, input: impl Future<Output = Result<T>>) -> Result<T> {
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
