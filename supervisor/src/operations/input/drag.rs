//! `drag`.

use std::time::Duration;

use diorama_accessibility::{Node, Ref};
use diorama_compositor::Press;
use diorama_display::{Element, ImageSelector, Intent, Locator, Motion, Narrowing, PRESS, Place, Push};
use diorama_display::{Selector, Suggestion, Target, View, pause};
use diorama_error::{Code, Result};
use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Acted, At, Doubt, MAX_HOLD_MS, Modifiers, MouseButton, button_suffix};
use crate::arguments::exactly_one;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::operations::targets::PlaceArguments;
use crate::properties::{Capability, Effect, Group, Properties};

/// Toolkits start a drag only after several motions, however fast it is.
const MIN_STEPS: u32 = 8;

/// Press at a place, named as for click (or where the pointer is), move to another, and release: to select, draw, slide
/// or drop.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Drag {
    #[serde(flatten)]
    start: PlaceArguments,
    to_x: Option<i32>,
    to_y: Option<i32>,
    /// A label to end on.
    to_text: Option<String>,
    /// A control to end on.
    to_ref: Option<Ref>,
    /// A PNG to end on.
    to_image: Option<HostPath>,
    /// Which of several ends.
    to_nth: Option<i64>,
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

#[derive(JsonSchema, Serialize)]
pub(crate) struct Dragged {
    #[serde(flatten)]
    at: At,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for Drag {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::Drag),
        everyday: &["text", "x", "y", "to_x", "to_y", "to_text"],
        ..Properties::new("drag", Group::Input, Effect::Operates, None)
    };

    type Reply = Acted<Dragged>;

    fn check(&self) -> Result<()> {
        self.start.check()?;
        if self.to_x.is_some() != self.to_y.is_some() {
            return Err(Code::InvalidArgument.because("Give both `to_x` and `to_y`."));
        }
        Selector::text(self.to_text.as_slice())?;
        self.end_narrowing().check()?;
        exactly_one(&[
            ("`to_x` and `to_y`", self.to_x.is_some()),
            ("`to_text`", self.to_text.is_some()),
            ("`to_ref`", self.to_ref.is_some()),
            ("`to_image`", self.to_image.is_some()),
        ])
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let (view, place) = (call.view()?, self.start.place(call, Intent::Press).await?);
        let (start, end) = (place.resolve(view).await?, self.end(call).await?);
        let (route, _) = self.route(call, &start, end.as_ref()).await?;
        let last = route.last().copied().unwrap_or_default();
        let scene = view.scene().await?;
        if let Some(window) = scene.window_at(last).filter(|_| start.raise.is_none()) {
            view.allow_window(&scene, window)?;
        }
        let description = format!("press {start} and drag to {last}{}", button_suffix(self.button, &self.modifiers));
        let mut mark = self.start.locator.mark(call, &start).await?;
        if let Some(id) = self.to_ref {
            let is_text = |(node, locator): &(Node, Option<Suggestion>)| {
                let is_unique = locator.as_ref().is_some_and(|it| it.narrowing.is_empty());
                is_unique && !node.name.is_empty() && node.role.is_drawn_with_name()
            };
            let by_text = view.name_ref(id).await.filter(is_text).map(|(node, _)| json!({"to_text": node.name}));
            let origin =
                self.start.position.on_screen(Point::default(), start.raise.as_ref(), &scene).unwrap_or_default();
            mark.replace(&["to_ref"], by_text.unwrap_or(json!({"to_x": last.x - origin.x, "to_y": last.y - origin.y})));
        }
        Ok(Plan::new(description, self.drag(call, place, start, end)).marked(mark))
    }
}

impl Drag {
    fn end_narrowing(&self) -> Narrowing {
        let Narrowing { exact, partial, .. } = self.start.locator.narrowing;
        Narrowing { nth: self.to_nth, exact, partial, ..Narrowing::default() }
    }

    /// `None` for an end that is given in coordinates.
    async fn end(&self, call: &Call) -> Result<Option<Place>> {
        let start = &self.start.locator;
        let locator = match (&self.to_text, &self.to_image, self.to_ref) {
            (Some(_), ..) => Locator::new(Selector::text(self.to_text.as_slice())?, None),
            (_, Some(image), _) => {
                let image = ImageSelector::load(image.for_reading(call)?, start.threshold).await?;
                Locator::new(Selector::Image(image), None)
            }
            (.., Some(id)) => Locator::of_ref(id),
            _ => return Ok(None),
        };
        Ok(Some(locator.narrowed(&self.end_narrowing(), start.lang.as_deref()).to(Intent::Hover)))
    }

    /// The points after the start, and what `end` has found.
    async fn route(&self, call: &Call, start: &Target, end: Option<&Place>) -> Result<(Vec<Point>, Option<Target>)> {
        let (view, position) = (call.view()?, &self.start.position);
        let scene = view.scene().await?;
        let given = self.via.iter().map(|via| (via.x, via.y)).chain(self.to_x.zip(self.to_y));
        let given = given.map(|(x, y)| position.on_screen(Point::new(x, y), start.raise.as_ref(), &scene));
        let mut route: Vec<_> = given.collect::<Result<_>>()?;
        let Some(end) = end else { return Ok((route, None)) };
        let end = end.resolve(view).await?;
        let hidden = || Code::NotFound.because("The end of the drag is out of view. Bring both ends into view first.");
        route.push(visible_point(view, &end).ok_or_else(hidden)?);
        Ok((route, Some(end)))
    }

    async fn drag(self, call: &Call, place: Place, start: Target, end: Option<Place>) -> Result<Acted<Dragged>> {
        let (mut input, shown) = call.reach(&place, start, None).await?;
        // Raising the window or scrolling to the start may have moved the end.
        let (mut route, found_end) = self.route(call, &shown.target, end.as_ref()).await?;
        let legs = route.len() + usize::from(end.is_some());
        let push = Push { button: self.button.into(), keys: self.modifiers.0 };
        let mut reached = place.reach_with(call.view()?, shown.target, Some(&push), &input).await?;
        let mut at = input.display.scene().await?.pointer;
        let leg = Duration::from_millis(self.duration_ms / legs.max(1) as u64);
        // An app may answer the press by asking to move its window. That request must arrive before the pointer moves.
        input.acknowledged().await?;
        pause(PRESS).await;
        let mut last = route.pop().unwrap_or(at);
        let mut doubts: Vec<_> =
            found_end.iter().flat_map(|end| &end.element).flat_map(Element::doubts_as_drop_target).collect();
        for point in route {
            at = input.move_along(Motion::new(at, point, leg, MIN_STEPS)).await?;
        }
        // Lifting a row can shift its list. That is checked halfway, before what is dragged covers the end.
        if let Some((end, found)) = end.zip(found_end) {
            let halfway = Point::new(at.x.midpoint(last.x), at.y.midpoint(last.y));
            at = input.move_along(Motion::new(at, halfway, leg, MIN_STEPS)).await?;
            input.await_effect().await?;
            if !found.is_unchanged(call.view()?).await? {
                let again = end.resolve(call.view()?.without_waiting()).await.ok();
                match again.and_then(|again| visible_point(call.view().ok()?, &again)) {
                    Some(point) => last = point,
                    None => doubts.push("The end changed during the drag, and was not found again.".to_owned()),
                }
            }
        }
        at = input.move_along(Motion::new(at, last, leg, MIN_STEPS)).await?;
        // A drop succeeds only once its target has said that it accepts.
        input.acknowledged().await?;
        pause(PRESS).await;
        input.button(push.button, Press::Up).await?;
        input.release(&push.keys).await?;
        let settling = input.finish().await?;
        doubts.extend(reached.doubt(call.view()?).await?);
        Ok(Acted {
            reply: Dragged { at: at.into(), doubt: Doubt::new((!doubts.is_empty()).then(|| doubts.join(" ")), None) },
            settling,
        })
    }
}

fn visible_point(view: View<'_>, target: &Target) -> Option<Point> {
    let is_on_top = |&point: &Point| view.window_id_at(point) == target.window.as_ref().map(|window| window.id);
    target.element.as_ref().filter(|element| !element.is_scrolled_away()).and(target.point).filter(is_on_top)
}
