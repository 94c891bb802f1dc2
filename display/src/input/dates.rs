//! Setting an editor of dates or times in Qt. Keys alone will not do, since it moves between its parts as they are typed.

use diorama_accessibility::{Interaction, Node, State};
use diorama_error::Result;

use super::InputGuard;
use super::controls::End;

/// A Tab moves to its next part, from the year down to the time zone.
const MAX_PARTS: usize = 10;

impl InputGuard<'_> {
    /// Returns false if it takes no keys. The toolkit would set one that is read-only too.
    pub(super) async fn set_date(&self, editor: &Node, date: &Interaction, doubts: &mut Vec<String>) -> Result<bool> {
        self.click_end(editor, End::Left, doubts).await?;
        self.await_effect().await?;
        if !self.view.reread(editor.clone()).await?.is(State::Focused) {
            return Ok(false);
        }
        // It goes back to its last valid date if the new one is none, so the step is undone first.
        let former = Interaction::Set(editor.value.clone().unwrap_or_default());
        let takes_keys = self.steps(editor, "Up").await? || self.steps(editor, "Down").await?;
        if !(takes_keys && self.perform(editor, &former).await? && self.perform(editor, date).await?) {
            return Ok(false);
        }
        // It shows any text until the focus leaves, and only then goes back to a valid date.
        self.tap("End").await?;
        for _ in 0..MAX_PARTS {
            self.tap("Tab").await?;
            self.await_effect().await?;
            if !self.view.reread(editor.clone()).await?.is(State::Focused) {
                break;
            }
        }
        Ok(true)
    }

    async fn steps(&self, editor: &Node, key: &str) -> Result<bool> {
        self.tap(key).await?;
        self.await_effect().await?;
        Ok(self.view.reread(editor.clone()).await?.value != editor.value)
    }
}
