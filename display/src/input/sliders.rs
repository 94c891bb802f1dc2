//! Telling an app of a slider's new value as a user's keys do.

use diorama_accessibility::{Interaction, Node, State};
use diorama_error::Result;

use super::InputGuard;

const UNTOLD: &str =
    "Keys did not lead the slider to that value, so an app that follows only a user's changes may hold another one.";

impl InputGuard<'_> {
    /// Moves a slider that the toolkit has `set` one step away and back, since some apps follow only a user's changes.
    pub(super) async fn repeat_by_keys(
        &self,
        slider: &Node,
        set: &Interaction,
        doubts: &mut Vec<String>,
    ) -> Result<()> {
        let read = async || {
            self.await_effect().await?;
            self.view.find_again(slider).await
        };
        let Some(wanted) = read().await?.filter(|now| now.value != slider.value) else { return Ok(()) };
        if !wanted.is(State::Focused) {
            // The click also moves it. The focus then shows whether it has landed.
            self.click_control(&wanted, &mut Vec::new()).await?;
            self.await_effect().await?;
            self.perform(slider, set).await?;
            if !read().await?.is_some_and(|now| now.is(State::Focused)) {
                doubts.push(UNTOLD.to_owned());
                return Ok(());
            }
        }
        // Near one end, only one of these leads back to the value.
        for keys in [["Right", "Left"], ["Left", "Right"]] {
            for key in keys {
                self.tap(key).await?;
            }
            if read().await?.is_none_or(|now| now.value == wanted.value) {
                return Ok(());
            }
            self.perform(slider, set).await?;
        }
        doubts.push(UNTOLD.to_owned());
        Ok(())
    }
}
