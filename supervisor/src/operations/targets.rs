//! The arguments by which operations name a place on the screen.

use diorama_accessibility::Ref;
use diorama_display::{
    ControlSelector, ImageSelector, Intent, Locator, Narrowing, Place, Position, Selector, Target, WindowSelector,
};
use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::at_most_one;
use crate::call::{Call, HostPath};
use crate::trace::Mark;

/// What a locator that is recorded for a ref takes the place of.
const BY_REF: [&str; 10] = ["ref", "within", "row", "right_of", "left_of", "above", "below", "nth", "exact", "partial"];

/// A label, a control or a picture.
#[derive(Deserialize, JsonSchema)]
pub(super) struct LocatorArguments {
    /// A label on screen, or its start.
    text: Option<String>,
    #[serde(flatten)]
    pub control: ControlSelector,
    /// The path of a small PNG.
    image: Option<HostPath>,
    /// How alike; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    pub threshold: Option<f32>,
    #[serde(flatten)]
    pub narrowing: Narrowing,
    /// A Tesseract language.
    pub lang: Option<String>,
}

/// A label, a control, a picture or a point.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PlaceArguments {
    #[serde(flatten)]
    pub locator: LocatorArguments,
    #[serde(flatten)]
    pub position: Position,
}

impl LocatorArguments {
    /// Returns whether anything to find was given.
    pub fn check(&self) -> Result<bool> {
        Selector::text(self.text.as_slice())?;
        self.narrowing.check()?;
        let has_control = check_control(&self.control)?;
        at_most_one(&[("`text`", self.text.is_some()), ("`image`", self.image.is_some()), ("a control", has_control)])
    }

    pub async fn locator(&self, call: &Call, window: Option<WindowSelector>) -> Result<Option<Locator>> {
        let selector = match (&self.text, &self.image) {
            (Some(_), _) => Selector::text(self.text.as_slice())?,
            (_, Some(image)) => Selector::Image(ImageSelector::load(image.for_reading(call)?, self.threshold).await?),
            _ if self.control.is_given() => Selector::Control(self.control.clone()),
            _ => return Ok(None),
        };
        Ok(Some(self.narrowed(Locator::new(selector, window))))
    }

    pub fn narrowed(&self, locator: Locator) -> Locator {
        locator.narrowed(&self.narrowing, self.lang.as_deref())
    }

    /// Where an action on `target` takes place, and what a scenario says in place of its refs.
    pub async fn mark(&self, call: &Call, target: &Target) -> Result<Mark> {
        let mut mark = Mark::from(target);
        match target.element.as_ref().and_then(|element| element.stable_locator.as_ref()) {
            Some(locator) => mark.replace(&BY_REF, json!(locator)),
            None => name_refs(call, &ControlSelector::default(), &self.narrowing, &mut mark).await?,
        }
        Ok(mark)
    }
}

impl PlaceArguments {
    /// Returns whether a place was given at all.
    pub fn check(&self) -> Result<bool> {
        let has_locator = self.locator.check()?;
        if self.locator.narrowing.has_relations() && !has_locator {
            return Err(nothing_to_narrow());
        }
        at_most_one(&[("`text`, `image` or a control", has_locator), ("`x` and `y`", self.position.point()?.is_some())])
    }

    /// As [`Self::check`], for an operation to which `within` alone names a place.
    pub fn check_with_container(&self) -> Result<bool> {
        match self.container() {
            Some(_) => self.locator.narrowing.check().map(|()| true),
            None => self.check(),
        }
    }

    fn container(&self) -> Option<&String> {
        let is_alone = matches!((self.locator.check(), self.position.point()), (Ok(false), Ok(None)));
        self.locator.narrowing.within.as_ref().filter(|_| is_alone)
    }

    pub async fn place(&self, call: &Call, intent: Intent) -> Result<Place> {
        let locator = self.locator.locator(call, self.position.window.clone()).await?;
        Ok(locator.map_or_else(|| Place::Position(self.position.clone()), |locator| locator.to(intent)))
    }

    pub async fn place_or_container(&self, call: &Call) -> Result<Place> {
        let Some(name) = self.container() else { return self.place(call, Intent::Hover).await };
        let mut locator =
            self.locator.narrowed(Locator::new(Selector::Container(name.clone()), self.position.window.clone()));
        locator.narrowing.within = None;
        Ok(locator.to(Intent::Hover))
    }
}

pub(super) fn nothing_to_narrow() -> diorama_error::Error {
    Code::InvalidArgument
        .because("`within`, `row` and the sides choose among matches: give `text`, `image` or a control.")
}

/// Returns whether a control was named at all.
pub(super) fn check_control(control: &ControlSelector) -> Result<bool> {
    Selector::text(control.label.as_slice())?;
    at_most_one(&[
        ("`ref`", control.id.is_some()),
        ("`role`, `name`, `label` or `control_id`", control.has_attributes()),
    ])
}

/// Records what a scenario says in place of `ref`, or of a ref in `within`, since refs mean nothing in another run.
pub(super) async fn name_refs(
    call: &Call,
    control: &ControlSelector,
    narrowing: &Narrowing,
    mark: &mut Mark,
) -> Result<()> {
    let within = narrowing.within.clone().and_then(|name| Ref::try_from(name).ok());
    let Some(id) = control.id.or(within) else { return Ok(()) };
    match call.view()?.name_ref(id).await {
        Some((_, Some(locator))) if control.id.is_some() => mark.replace(&BY_REF, json!(locator)),
        Some((node, _)) if control.id.is_none() && !node.name.is_empty() => {
            mark.replace(&["within"], json!({"within": node.name}));
        }
        _ => {}
    }
    Ok(())
}
