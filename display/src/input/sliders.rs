//! Moving a slider with keys, where the toolkit does not set it or does not tell the app.

use diorama_accessibility::{Interaction, Node, State};
use diorama_error::{Error, Result};

use super::InputGuard;

const UNTOLD: &str =
    "Keys did not lead the slider to that value, so an app that follows only a user's changes may hold another one.";
/// The keys that raise and lower a slider: by a page, and then by a step.
const STEPPING_KEYS: [[&str; 2]; 2] = [["Page_Up", "Page_Down"], ["Right", "Left"]];
/// For each pair of those keys.
const MAX_STEPS: f64 = 100.0;

impl InputGuard<'_> {
    /// Brings a slider as near to a number as keys can, unless it is there. Only a press shows how far a key moves it.
    pub(super) async fn step_to(&self, slider: &Node, number: &str, doubts: &mut Vec<String>) -> Result<()> {
        let Ok(wanted) = number.trim().parse::<f64>() else { return Ok(()) };
        let read = async || {
            self.await_effect().await?;
            let now = self.view.find_again(slider).await?;
            Ok::<_, Error>(now.and_then(|it| Some((it.value.as_ref()?.parse::<f64>().ok()?, it.is(State::Focused)))))
        };
        if read().await?.is_none_or(|(now, _)| now == wanted) {
            return Ok(());
        }
        // The focus then shows whether the click has landed.
        let mut doubts_of_click = Vec::new();
        self.click_control(slider, &mut doubts_of_click).await?;
        if !read().await?.is_some_and(|(_, is_focused)| is_focused) {
            doubts.append(&mut doubts_of_click);
        }
        for [up, down] in STEPPING_KEYS {
            if !read().await?.is_some_and(|(now, is_focused)| is_focused && now != wanted) {
                break;
            }
            // The first move may be cut short at an end, but not the one back.
            self.tap(up).await?;
            let raised = read().await?;
            self.tap(down).await?;
            let Some(((raised, _), (now, _))) = raised.zip(read().await?) else { break };
            let steps = if raised == now { 0.0 } else { ((wanted - now) / (raised - now)).round() };
            for _ in 0..steps.abs().min(MAX_STEPS) as u32 {
                self.tap(if steps > 0.0 { up } else { down }).await?;
            }
        }
        Ok(())
    }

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
