//! The release that ends a drag and drop. It must not overtake what the source and the target have to tell each other.

use std::time::Duration;

use crate::display::{State, Wait};
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::input::drag_and_drop::{CANCEL_TIMEOUT, CancelledRelease};
use crate::{Button, Compositor, Error, InputScope, MAX_SELECTION_BYTES, Result, WindowId};

/// For the source or the target to take each step.
const STEP_TIMEOUT: Duration = Duration::from_secs(5);
/// For an X11 source to notice which shell is under the pointer. One that drags only within itself never does.
const FOLLOW_TIMEOUT: Duration = Duration::from_secs(1);
/// A target may read the data before it accepts, and then accepts only at the next motion.
const MAX_MOTIONS: usize = 3;

impl Compositor {
    /// Returns once the target has taken the drop or refused it. If an app does not respond, nothing is dropped.
    pub(super) async fn release_dragged_data(&self, button: Button, scope: InputScope) -> Result<Option<WindowId>> {
        // A drag between two X11 apps has no start that we see, and must not be judged by the one before it.
        self.send(|state| state.drag_and_drop.forget_ended_drag());
        match self.negotiate_drop(scope).await {
            Err(Error::Unresponsive(message)) => {
                self.wait(CANCEL_TIMEOUT, move |state| Ok(CancelledRelease::new(state, vec![button]))).await?;
                return Err(Error::Unresponsive(format!("{message} The drop was cancelled.")));
            }
            outcome => outcome?,
        }
        let window = self.call(move |state| Ok(state.release_button(button))).await?;
        // A target may show a dialog before it finishes, so a timeout is no error here.
        self.until(STEP_TIMEOUT, |state| !state.drag_and_drop.is_drop_pending()).await?;
        if self.call(|state| Ok(state.drag_and_drop.is_too_large)).await? {
            let limit = MAX_SELECTION_BYTES >> 20;
            return Err(Error::Limit(format!(
                "The drop failed: at most {limit} MB cross between Wayland and X11, and nothing while too many transfers are unfinished."
            )));
        }
        Ok(window)
    }

    async fn negotiate_drop(&self, scope: InputScope) -> Result<()> {
        self.ping_drag_parties().await?;
        if self.call(|state| Ok(state.nudge_x11_source())).await? {
            self.until(FOLLOW_TIMEOUT, State::has_x11_source_followed).await?;
            self.ping_drag_parties().await?;
        }
        for _ in 0..MAX_MOTIONS {
            let scope = scope.clone();
            self.call(move |state| state.repeat_drag_motion(&scope)).await?;
            self.ping_drag_parties().await?;
            if !self.until(STEP_TIMEOUT, |state| state.drag_and_drop.is_answered()).await? {
                let message = format!("The app under the pointer has not answered the drag in {STEP_TIMEOUT:.1?}.");
                return Err(Error::Unresponsive(message));
            }
            if !self.call(|state| Ok(state.drag_and_drop.is_refused())).await? {
                break;
            }
        }
        // An X11 source drops only if it has read the target's acceptance.
        self.ping_drag_parties().await
    }

    /// Twice, since an app may answer a ping before it has handled the events that it read with it.
    async fn ping_drag_parties(&self) -> Result<()> {
        for _ in 0..2 {
            self.wait(STEP_TIMEOUT, |state| Ok(Acknowledgment::new(state, state.drag_parties(), Level::Input))).await?;
        }
        Ok(())
    }

    /// Returns whether the condition was met in time.
    async fn until(&self, timeout: Duration, condition: fn(&State) -> bool) -> Result<bool> {
        self.wait(timeout, move |_| Ok(Until(condition))).await
    }
}

struct Until(fn(&State) -> bool);

impl Wait for Until {
    type Output = bool;

    fn poll(&mut self, state: &mut State) -> Option<Result<bool>> {
        self.0(state).then_some(Ok(true))
    }

    fn expire(&mut self, _state: &mut State, _timeout: Duration) -> Result<bool> {
        Ok(false)
    }
}
