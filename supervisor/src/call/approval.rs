//! Asking the user to approve the operations in a profile's `ask` list.

use diorama_error::{Code, Result};
use tokio::time::Instant;

use super::Call;
use crate::properties::{Capability, Group};
use crate::trace::Mark;

impl Call {
    pub(super) fn needs_approval(&self) -> bool {
        let named = self.definition.group.is_some() && self.policy.asks_about(self.definition);
        let screenshot = || self.supervisor.catalog().providing(Capability::Screenshot);
        (named || self.shared.screenshot && self.policy.asks_about(screenshot())) && !self.stops_after_planning()
    }

    pub(super) async fn request_approval(&self, description: &str, mark: &Mark) -> Result<()> {
        let suffix = if self.shared.screenshot { " and take a screenshot" } else { "" };
        let place = self.display().map(|display| format!(" on display {}", display.id())).unwrap_or_default();
        let question = format!("Allow the agent to {description}{suffix}{place}?");
        let hit_window = self.would_hit_window(mark).await?;
        let approved = match &self.caller.approver {
            Some(approver) => approver(question).await,
            None => false,
        };
        if !approved {
            return Err(Code::Denied.because(format!("The user did not allow this: {description}. Nothing was done.")));
        }
        if hit_window && !self.would_hit_window(mark).await? {
            return Err(Code::Denied.because(format!(
                "The user allowed this: {description}. By then it would have gone to another window, so nothing was done. \
                 Look, and call again."
            )));
        }
        // The time that the user took to answer does not count against the timeout.
        *self.started.lock() = Instant::now();
        Ok(())
    }

    /// Whether this is input that would reach its window as the screen is now.
    async fn would_hit_window(&self, mark: &Mark) -> Result<bool> {
        let Some(intended) = mark.window.as_ref().filter(|_| self.definition.group == Some(Group::Input)) else {
            return Ok(false);
        };
        let scene = self.display()?.scene().await?;
        let receiver = match mark.point {
            Some(point) => scene.window_at(point),
            None => scene.focused(),
        };
        Ok(receiver.is_some_and(|window| window.id == intended.id))
    }
}
