//! `pointer_move`.

use std::time::Duration;

use diorama_display::{Intent, Motion};
use diorama_error::Result;
use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, At, Doubt, MAX_HOLD_MS};
use crate::arguments::exactly_one;
use crate::call::{Call, Operation, Plan};
use crate::operations::targets::PlaceArguments;
use crate::properties::{Effect, Group, Properties};

/// Move the pointer without clicking: to hover over a place, named as for click, or by `dx`, `dy` in a game that holds the mouse.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct PointerMove {
    #[serde(flatten)]
    place: PlaceArguments,
    /// Move by this much instead.
    dx: Option<i32>,
    dy: Option<i32>,
    /// Spread the movement over this time.
    #[schemars(range(max = MAX_HOLD_MS))]
    duration_ms: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct PointerMoved {
    #[serde(flatten)]
    at: At,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for PointerMove {
    const PROPERTIES: Properties = Properties::new("pointer_move", Group::Input, Effect::Adjusts, Some("text"));

    type Reply = Acted<PointerMoved>;

    fn check(&self) -> Result<()> {
        exactly_one(&[
            ("a place (`text`, `image`, a control, or `x` and `y`)", self.place.check()?),
            ("`dx` and `dy`", self.offset().is_some()),
        ])
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let place = self.place.place(call, Intent::Hover).await?;
        let target = place.resolve(call.view()?).await?;
        let description = match self.offset() {
            Some(offset) => format!("move the pointer by {offset}"),
            None => format!("point {target}"),
        };
        let mark = self.place.locator.mark(call, &target).await?;
        let action = async move {
            let (mut input, mut reached) = call.reach(&place, target, None).await?;
            let duration = Duration::from_millis(self.duration_ms.unwrap_or(0));
            let at = match reached.target.point {
                Some(to) => {
                    input.check_reach(to).await?;
                    input.move_along(Motion::new(input.display.scene().await?.pointer, to, duration, 1)).await?
                }
                None => input.move_by(self.offset().unwrap_or_default(), duration).await?,
            };
            let settling = input.finish().await?;
            let doubt = Doubt::new(reached.doubt(call.view()?).await?, None);
            Ok(Acted { reply: PointerMoved { at: at.into(), doubt }, settling })
        };
        Ok(Plan::new(description, action).marked(mark))
    }
}

impl PointerMove {
    fn offset(&self) -> Option<Point> {
        self.dx.or(self.dy).map(|_| Point::new(self.dx.unwrap_or(0), self.dy.unwrap_or(0)))
    }
}
