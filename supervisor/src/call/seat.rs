//! How a call shares a display's keyboard and pointer with other calls, and with a person in a viewer.

use std::time::Duration;

use diorama_compositor::{Rearrangement, Transition, Window};
use diorama_display::{InputGuard, InputOptions, Place, Push, Reached, SeatLock, Target};
use diorama_error::{Code, Error, Result};
use diorama_geometry::Point;
use tokio::time::timeout_at;

use super::Call;
use crate::properties::{Effect, Group};

impl Call {
    /// Waits until no person has control, and no other call is sending input or arranging windows.
    pub async fn lock_seat(&self) -> Result<SeatLock<'_>> {
        let display = self.display()?;
        loop {
            self.await_agent_control().await?;
            let lock = display.lock_seat().await?;
            if display.control.register_seat_holder(&self.interrupted) {
                return Ok(lock);
            }
        }
    }

    /// Locks the seat for input, and raises and focuses `window`.
    pub async fn begin_input(&self, window: Option<Window>) -> Result<InputGuard<'_>> {
        let options = InputOptions {
            window: window.map(|window| window.id),
            settle: self.shared.settle_ms.map(Duration::from_millis),
            acknowledgment_timeout: self.chosen_timeout(),
            has_acted: self.has_acted.clone(),
        };
        InputGuard::begin(self.display()?, self.view()?, self.lock_seat().await?, options).await
    }

    /// Locks the seat, brings a target of `place` into view and, with `push`, presses a button on it.
    pub async fn reach(&self, place: &Place, target: Target, push: Option<&Push>) -> Result<(InputGuard<'_>, Reached)> {
        place.reach(self.view()?, target, push, |window| self.begin_input(window)).await
    }

    pub async fn rearrange(&self, operation: Rearrangement) -> Result<Transition> {
        let (display, _lock) = (self.display()?, self.lock_seat().await?);
        display.request(display.compositor.rearrange(operation)).await
    }

    /// Waits, up to the call's timeout, while a person has control.
    pub async fn await_agent_control(&self) -> Result<()> {
        let display = self.display()?;
        let waited = display.while_open(timeout_at(self.timeout().deadline(), display.control.handed_back())).await?;
        waited.map_err(|_| paused(format!("A person has control of display {}, so nothing was done.", display.id())))
    }

    /// Runs an action while viewers show its description and its point.
    pub(super) async fn with_announcement<T>(
        &self,
        description: &str,
        point: Option<Point>,
        action: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (Ok(display), Some(group)) = (self.display(), self.definition.group) else { return action.await };
        let mut announcement = display.control.announce(description, point);
        if self.definition.effect != Effect::Reads {
            // A new window would take the focus from a person who is typing, and a new clipboard change what they paste.
            if self.definition.operates_apps() {
                self.await_agent_control().await?;
            }
            announcement.stays_shown = true;
            if group != Group::Display {
                display.control.forget_hand_backs();
            }
        }
        self.unless_interrupted(action).await
    }

    /// Cancels `work` if a person takes the seat from this call.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = self.interrupted.cancelled() => Err(paused("A person took control, which cut this call short.")),
        }
    }
}

fn paused(reason: impl Into<String>) -> Error {
    Code::Paused.because(reason).and("Call wait with `resumed: true`, then look at the screen again.")
}
