//! Keeps our selections from an app that has yet to handle the keys of a paste that was given up. It would paste the
//! text that has been put back since.

use std::time::Duration;

use futures::channel::oneshot;

use crate::display::{Pause, State, Then, Wait};
use crate::input::acknowledgment::{DoubleAcknowledgment, Level};
use crate::{Result, WindowId};

/// An app may ask for a selection's types first and for its text later, after it has acknowledged the keys.
const TIME_FOR_READING: Duration = Duration::from_millis(500);
/// For an app that never recovers.
const MAX_WITHHOLDING: Duration = Duration::from_secs(24 * 60 * 60);

impl State {
    pub fn withhold_selections(&mut self, window: WindowId) {
        let acknowledgment = DoubleAcknowledgment::new(self, Some(window), Level::Text(1));
        self.withhold_during(UntilHandled(acknowledgment), MAX_WITHHOLDING);
    }

    pub fn is_withholding_selections(&self) -> bool {
        self.selections.withholding.is_some()
    }

    pub fn stop_withholding_selections(&mut self) {
        self.selections.withholding = None;
    }

    fn withhold_during(&mut self, wait: impl Wait<Output = ()>, timeout: Duration) {
        let (reply, withholding) = oneshot::channel();
        self.selections.withholding = Some(withholding);
        self.waits.add(wait, timeout, reply);
    }
}

struct UntilHandled(DoubleAcknowledgment);

impl Wait for UntilHandled {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        self.0.poll(state)?;
        let stop = |state: &mut State| {
            state.stop_withholding_selections();
            Ok(())
        };
        state.withhold_during(Then::new(Pause, stop), TIME_FOR_READING);
        Some(Ok(()))
    }

    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<()> {
        state.stop_withholding_selections();
        Ok(())
    }
}
