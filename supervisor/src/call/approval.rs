//! Asking the user, for what a profile's `ask` names.

use tokio::time::Instant;

use super::{Call, Mark};
use crate::definition::Group;
use crate::{Code, Result, operations};

impl Call {
    pub(super) fn needs_approval(&self) -> bool {
        let named = self.definition.group.is_some() && self.policy.asks_about(self.definition);
        let looks =
            self.shared.screenshot && operations::find("screenshot").is_ok_and(|tool| self.policy.asks_about(tool));
        (named || looks) && !self.only_rehearses()
    }

    pub(super) async fn seek_approval(&self, words: &str, mark: &Mark) -> Result<()> {
        let look = if self.shared.screenshot { " and take a screenshot" } else { "" };
        let place = self.display().map(|display| format!(" on display {}", display.id)).unwrap_or_default();
        let question = format!("Allow the agent to {words}{look}{place}?");
        let was_in_reach = self.would_land_on(mark).await?;
        let approved = match &self.caller.approver {
            Some(approver) => approver(question).await,
            None => false,
        };
        if !approved {
            return Err(Code::Denied.because(format!("The user did not allow this: {words}. Nothing was done.")));
        }
        if was_in_reach && !self.would_land_on(mark).await? {
            return Err(Code::Denied.because(format!(
                "The user allowed this: {words}. By then it would have gone to another window, so nothing was done. \
                 Look, and call again."
            )));
        }
        // The time that a person takes to answer is not the app's.
        *self.started.lock() = Instant::now();
        Ok(())
    }

    /// Whether this is input that would reach its window as the screen is now.
    async fn would_land_on(&self, mark: &Mark) -> Result<bool> {
        let Some(meant) = mark.window.as_ref().filter(|_| self.definition.group == Some(Group::Input)) else {
            return Ok(false);
        };
        let scene = self.display()?.scene().await?;
        let receiver = match mark.point {
            Some(point) => scene.window_at(point),
            None => scene.focused(),
        };
        Ok(receiver.is_some_and(|window| window.id == meant.id))
    }
}
