//! Ticking and expanding the rows of a toolkit that has no action for either.

use diorama_accessibility::{Action, Node, State};
use diorama_error::Result;

use super::InputGuard;
use super::controls::End;

impl InputGuard<'_> {
    /// Whether the row's state has changed. One that has no box or no children is only selected.
    pub(super) async fn operate_row(&self, row: &Node, action: Action, doubts: &mut Vec<String>) -> Result<bool> {
        let state = if action == Action::Toggle { State::Checked } else { State::Expanded };
        let has_changed = async || {
            self.await_effect().await?;
            self.view.reread(row.clone()).await.map(|now| now.is(state) != row.is(state))
        };
        if action == Action::Toggle {
            // The space bar would begin to edit a cell that has no box.
            self.click_end(row, End::Left, doubts).await?;
            return has_changed().await;
        }
        // Soon after another click this is a double click, which does it by itself.
        self.click_control(row, doubts).await?;
        if has_changed().await? {
            return Ok(true);
        }
        self.tap(if action == Action::Expand { "Right" } else { "Left" }).await?;
        has_changed().await
    }
}
