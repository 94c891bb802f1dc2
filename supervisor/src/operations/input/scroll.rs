//! `scroll`.

use diorama_display::Position;
use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Acted, At, Modifiers, MouseButton, button_suffix};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};
use crate::trace::Mark;

const MAX_NOTCHES: i32 = 1000;

/// Turn the mouse wheel at `x`, `y`, over a `window`, or where the pointer is.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scroll {
    /// Notches; positive is down.
    #[schemars(range(min = -MAX_NOTCHES, max = MAX_NOTCHES))]
    dy: Option<i32>,
    /// Notches; positive is right.
    #[schemars(range(min = -MAX_NOTCHES, max = MAX_NOTCHES))]
    dx: Option<i32>,
    #[serde(flatten)]
    position: Position,
    /// Keys to hold meanwhile, such as ctrl.
    #[serde(default)]
    modifiers: Modifiers,
}

impl Operation for Scroll {
    const PROPERTIES: Properties = Properties::new("scroll", Group::Input, Effect::Operates, Some("dy"));

    type Reply = Acted<At>;

    fn check(&self) -> Result<()> {
        if self.dx.or(self.dy).is_none() {
            return Err(Code::InvalidArgument.because("Give `dy` or `dx`: how many notches to turn."));
        }
        self.position.point().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let mut target = self.position.resolve(call.view()?).await?;
        // A wheel turned for a window means that window, wherever the pointer was left.
        if let (None, Some(window)) = (target.point, &target.raise) {
            let pointer = call.display()?.scene().await?.pointer;
            target.point = (!window.rect.contains(pointer)).then(|| window.rect.center());
        }
        let (dx, dy) = (self.dx.unwrap_or(0), self.dy.unwrap_or(0));
        let description =
            format!("scroll by ({dx}, {dy}) {target}{}", button_suffix(MouseButton::Left, &self.modifiers));
        let mark = Mark::from(&target);
        let action = async move {
            let mut input = call.begin_input(target.raise.clone()).await?;
            let at = input.move_onto(&target).await?;
            input.press(&self.modifiers.0).await?;
            input.scroll(dx, dy).await?;
            input.release(&self.modifiers.0).await?;
            Ok(Acted { reply: at.into(), settling: input.finish().await? })
        };
        Ok(Plan::new(description, action).marked(mark))
    }
}
