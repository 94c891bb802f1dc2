//! `drag`.

use std::time::Duration;

use diorama_compositor::Press;
use diorama_display::{Motion, PRESS, Position, Target, pause};
use diorama_error::Result;
use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Acted, At, MAX_HOLD_MS, Modifiers, MouseButton, button_suffix};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};
use crate::trace::Mark;

/// Toolkits start a drag only after several motions, however fast it is.
const MIN_STEPS: u32 = 8;

/// Press at `x`, `y` (or where the pointer is), move to `to_x`, `to_y`, and release: to select, draw, slide or drop.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Drag {
    #[serde(flatten)]
    start: Position,
    to_x: i32,
    to_y: i32,
    /// Points to pass through.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    via: Vec<Via>,
    #[serde(default)]
    button: MouseButton,
    /// Keys to hold meanwhile, such as ctrl or shift.
    #[serde(default)]
    modifiers: Modifiers,
    #[serde(default = "default_duration_ms")]
    #[schemars(range(max = MAX_HOLD_MS))]
    duration_ms: u64,
}

fn default_duration_ms() -> u64 {
    200
}

#[derive(Deserialize, JsonSchema)]
struct Via {
    x: i32,
    y: i32,
}

impl Operation for Drag {
    const PROPERTIES: Properties = Properties::new("drag", Group::Input, Effect::Operates, None);

    type Reply = Acted<At>;

    fn check(&self) -> Result<()> {
        self.start.point().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let start = self.start.resolve(call.view()?).await?;
        let scene = call.view()?.scene().await?;
        let given = self.via.iter().map(|via| Point::new(via.x, via.y)).chain([Point::new(self.to_x, self.to_y)]);
        let route: Vec<_> =
            given.map(|point| self.start.on_screen(point, start.raise.as_ref(), &scene)).collect::<Result<_>>()?;
        let end = route.last().copied().unwrap_or_default();
        if let Some(window) = scene.window_at(end).filter(|_| start.raise.is_none()) {
            call.view()?.allow_window(&scene, window)?;
        }
        let description = format!("press {start} and drag to {end}{}", button_suffix(self.button, &self.modifiers));
        let mark = Mark::from(&start);
        Ok(Plan::new(description, self.drag(call, start, route)).marked(mark))
    }
}

impl Drag {
    async fn drag(self, call: &Call, start: Target, route: Vec<Point>) -> Result<Acted<At>> {
        let mut input = call.begin_input(start.raise.clone()).await?;
        let mut at = input.move_onto(&start).await?;
        let leg = Duration::from_millis(self.duration_ms / route.len().max(1) as u64);
        input.press(&self.modifiers.0).await?;
        input.button(self.button.into(), Press::Down).await?;
        // An app may answer the press by asking to move its window. That request must arrive before the pointer moves.
        input.acknowledged().await?;
        pause(PRESS).await;
        for point in route {
            at = input.move_along(Motion::new(at, point, leg, MIN_STEPS)).await?;
        }
        // A drop succeeds only once its target has said that it accepts.
        input.acknowledged().await?;
        pause(PRESS).await;
        input.button(self.button.into(), Press::Up).await?;
        input.release(&self.modifiers.0).await?;
        Ok(Acted { reply: at.into(), settling: input.finish().await? })
    }
}
