//! `pointer_move`.

use std::time::Duration;

use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::Deserialize;

use super::glide::Glide;
use super::{At, MAX_HOLD_MS};
use crate::Result;
use crate::aim::{Intent, Spot};
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation, exactly_one};
use crate::display::{Acted, Hand};

/// Move the pointer without clicking: to hover over a label or a point, or by `dx`, `dy` in a game that holds the mouse.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct PointerMove {
    #[serde(flatten)]
    spot: Spot,
    /// Move by this much instead.
    dx: Option<i32>,
    dy: Option<i32>,
    /// Spread the movement over this time.
    #[schemars(range(max = MAX_HOLD_MS))]
    duration_ms: Option<u64>,
}

impl Operation for PointerMove {
    const NAME: &'static str = "pointer_move";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Adjusts;
    const MAIN: Option<&'static str> = Some("text");

    type Reply = Acted<At>;

    fn check(&self) -> Result<()> {
        exactly_one(&[
            ("a place (`text`, `image`, or `x` and `y`)", self.spot.check()?),
            ("`dx` and `dy`", self.offset().is_some()),
        ])
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let target = self.spot.target(call, Intent::Hover).await?;
        let words = match self.offset() {
            Some(offset) => format!("move the pointer by {offset}"),
            None => format!("point {}", target.words()),
        };
        let mark = target.mark();
        let action = async move {
            let (mut hand, target) = self.spot.take_hand(call, target, Intent::Hover).await?;
            let duration = Duration::from_millis(self.duration_ms.unwrap_or(0));
            let from = hand.display.scene().await?.pointer;
            let reached = match target.point {
                Some(to) => {
                    hand.check_reach(to).await?;
                    Glide::new(from, to, duration, 1).follow(&hand).await?
                }
                None => move_by(&hand, from, self.offset().unwrap_or_default(), duration).await?,
            };
            hand.finish(reached.into()).await
        };
        Ok(Plan::new(words, action).marked(mark))
    }
}

impl PointerMove {
    fn offset(&self) -> Option<Point> {
        self.dx.or(self.dy).map(|_| Point::new(self.dx.unwrap_or(0), self.dy.unwrap_or(0)))
    }
}

async fn move_by(hand: &Hand<'_>, mut reached: Point, offset: Point, duration: Duration) -> Result<Point> {
    let mut moved = Point::default();
    let mut glide = Glide::new(moved, offset, duration, 1);
    while let Some(next) = glide.next().await {
        let step = hand.display.compositor.move_pointer_by(next.x - moved.x, next.y - moved.y, hand.scope.clone());
        reached = hand.display.ask(step).await?;
        moved = next;
    }
    Ok(reached)
}
