//! `scroll`.

use diorama_display::{Locator, Narrowing, Place, Selector, WindowSelector};
use diorama_error::{Code, Error, Result};
use diorama_geometry::Point;
use diorama_vision::Match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, At, Doubt, Modifiers, MouseButton, button_suffix};
use crate::call::{Call, Operation, Plan};
use crate::operations::targets::PlaceArguments;
use crate::properties::{Capability, Effect, Group, Properties};

const MAX_NOTCHES: i32 = 1000;

/// Turn the mouse wheel at a place, named as for click, over a `window`, or where the pointer is.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scroll {
    /// Notches; positive is down.
    #[schemars(range(min = -MAX_NOTCHES, max = MAX_NOTCHES))]
    dy: Option<i32>,
    /// Notches; positive is right.
    #[schemars(range(min = -MAX_NOTCHES, max = MAX_NOTCHES))]
    dx: Option<i32>,
    /// Go on, down or as `dy` or `dx` points, until this text shows.
    until: Option<String>,
    #[serde(flatten)]
    place: PlaceArguments,
    /// Keys to hold meanwhile, such as ctrl.
    #[serde(default)]
    modifiers: Modifiers,
}

#[derive(JsonSchema, Serialize)]
pub(crate) struct Scrolled {
    #[serde(flatten)]
    at: At,
    /// Where `until` shows.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    found: Option<Match>,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for Scroll {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::Scroll),
        everyday: &["dy", "until", "text", "within", "x", "y", "timeout_ms"],
        ..Properties::new("scroll", Group::Input, Effect::Operates, Some("dy"))
    };

    type Reply = Acted<Scrolled>;

    fn check(&self) -> Result<()> {
        if self.dx.or(self.dy).is_none() && self.until.is_none() {
            return Err(Code::InvalidArgument.because("Give `dy` or `dx`, how many notches to turn, or `until`."));
        }
        Selector::text(self.until.as_slice())?;
        self.place.check_with_container().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let place = self.place.place_or_container(call).await?;
        let mut target = place.resolve(call.view()?).await?;
        let scene = call.display()?.scene().await?;
        // A wheel turned for a window means that window, wherever the pointer was left.
        let window =
            target.raise.as_ref().or(scene.focused().filter(|_| self.until.is_some() && target.window.is_none()));
        if let (None, Some(window)) = (target.point, window) {
            target.point = (!window.rect.contains(scene.pointer)).then(|| window.rect.center());
        }
        let notches = Point::new(self.dx.unwrap_or(0), self.dy.unwrap_or(0));
        let amount = self.until.as_ref().map_or(format!("by {notches}"), |text| format!("until {text:?} shows"));
        let description = format!("scroll {amount} {target}{}", button_suffix(MouseButton::Left, &self.modifiers));
        let mark = self.place.locator.mark(call, &target).await?;
        let action = async move {
            let (mut input, mut reached) = call.reach(&place, target, None).await?;
            let doubt = Doubt::new(reached.doubt(call.view()?).await?, None);
            let is_pane = matches!(&place, Place::Locator(it, _) if matches!(it.selector, Selector::Container(_)));
            let (mut point, element) = (reached.target.point, reached.target.element);
            let takes_wheel = element.iter().flat_map(|it| &it.control).any(|it| it.role.takes_wheel());
            if is_pane || self.until.is_some() && !takes_wheel {
                let given = point.unwrap_or(input.display.scene().await?.pointer);
                point = Some(call.view()?.safe_point_to_scroll(given).await?.ok_or_else(no_safe_point)?);
            }
            if let Some(point) = point {
                input.move_to_scroll(point).await?;
            }
            let scene = input.display.scene().await?;
            input.press(&self.modifiers.0).await?;
            let found = match self.until.as_slice() {
                [] => input.scroll(notches.x, notches.y).await.map(|_| None)?,
                text => {
                    let window = scene.window_at(scene.pointer).map(|window| WindowSelector::Id(window.id));
                    let arguments = &self.place.locator;
                    let Narrowing { exact, partial, .. } = arguments.narrowing;
                    let narrowing = Narrowing { exact, partial, ..Narrowing::default() };
                    let wanted =
                        Locator::new(Selector::text(text)?, window).narrowed(&narrowing, arguments.lang.as_deref());
                    let area = element.filter(|_| is_pane).map(|pane| pane.found.rect);
                    Some(input.scroll_until(&wanted, area, direction(notches)).await?)
                }
            };
            input.release(&self.modifiers.0).await?;
            Ok(Acted { reply: Scrolled { at: scene.pointer.into(), found, doubt }, settling: input.finish().await? })
        };
        Ok(Plan::new(description, action).marked(mark))
    }
}

fn no_safe_point() -> Error {
    let message = "Wherever the wheel is turned in that pane, it would change a slider or a box that passes under the pointer. Act on the control itself, which scrolls to it, or give `x`, `y` and `dy`.";
    Code::NotFound.because(message)
}

fn direction(notches: Point) -> Point {
    match notches {
        Point { x: 0, y: 0 } => Point::new(0, 1),
        Point { x, y: 0 } => Point::new(x.signum(), 0),
        Point { y, .. } => Point::new(0, y.signum()),
    }
}
