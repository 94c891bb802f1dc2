//! `drag`.

use std::time::Duration;

use diorama_compositor::Press;
use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::Deserialize;

use super::glide::Glide;
use super::{At, MAX_HOLD_MS, Modifiers, MouseButton, manner, pause};
use crate::Result;
use crate::aim::{Position, Target};
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation};
use crate::display::{Acted, PRESS};

/// Toolkits start a drag only after several motions, however fast it is.
const LEAST_STEPS: u32 = 8;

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
    const NAME: &'static str = "drag";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Operates;
    const MAIN: Option<&'static str> = None;

    type Reply = Acted<At>;

    fn check(&self) -> Result<()> {
        self.start.point().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let start = self.start.target(call).await?;
        let display = call.display()?;
        let scene = display.scene().await?;
        let given = self.via.iter().map(|via| Point::new(via.x, via.y)).chain([Point::new(self.to_x, self.to_y)]);
        let route: Vec<_> =
            given.map(|point| self.start.on_screen(point, start.named.as_ref(), &scene)).collect::<Result<_>>()?;
        let end = route.last().copied().unwrap_or_default();
        if let Some(window) = scene.window_at(end).filter(|_| start.named.is_none()) {
            call.policy.allow_window(display, &scene, window)?;
        }
        let words = format!("press {} and drag to {end}{}", start.words(), manner(self.button, &self.modifiers));
        let mark = start.mark();
        Ok(Plan::new(words, self.drag(call, start, route)).marked(mark))
    }
}

impl Drag {
    async fn drag(self, call: &Call, start: Target, route: Vec<Point>) -> Result<Acted<At>> {
        let (mut hand, mut at) = start.reach(call).await?;
        let leg = Duration::from_millis(self.duration_ms / route.len().max(1) as u64);
        hand.press(&self.modifiers.0).await?;
        hand.button(self.button.into(), Press::Down).await?;
        // An app that answers the press by asking to move its window must be heard before the pointer leaves.
        hand.acknowledged().await?;
        pause(PRESS).await;
        for point in route {
            at = Glide::new(at, point, leg, LEAST_STEPS).follow(&hand).await?;
        }
        // A drop succeeds only once its target has said that it accepts.
        hand.acknowledged().await?;
        pause(PRESS).await;
        hand.button(self.button.into(), Press::Up).await?;
        hand.unpress(&self.modifiers.0).await?;
        hand.finish(at.into()).await
    }
}
