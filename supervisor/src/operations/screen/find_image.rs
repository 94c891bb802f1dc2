//! `find_image`.

use diorama_compositor::Cursor;
use diorama_display::{ImageMatches, ImageSelector, Selector};
use diorama_error::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Matches;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::operations::area::Area;
use crate::properties::{Effect, Group, Properties};

/// Find a small picture on screen now, best match first: for icons and games. screenshot can cut one out.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct FindImage {
    /// The path of a PNG. Its transparent pixels match anything.
    image: HostPath,
    /// How alike it must be; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    threshold: Option<f32>,
    #[serde(flatten)]
    area: Area,
    /// Search this saved image instead of a display.
    path: Option<HostPath>,
}

impl Operation for FindImage {
    const PROPERTIES: Properties =
        Properties { needs_apps: false, ..Properties::new("find_image", Group::Read, Effect::Reads, Some("image")) };

    type Reply = Matches;

    fn check(&self) -> Result<()> {
        self.area.region().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let wanted = ImageSelector::load(self.image.for_reading(call)?, self.threshold).await?;
        let description = format!("look for {} in {}", Selector::Image(wanted.clone()), self.area.description());
        Ok(Plan::new(description, async move {
            let capture = self.area.capture(call, self.path.as_ref(), Cursor::Hidden).await?;
            let ImageMatches { matches, nearest, complete } =
                wanted.search(&capture, call.timeout().search_deadline()).await?;
            Ok(Matches {
                nearest: if matches.is_empty() { nearest } else { Vec::new() },
                matches,
                incomplete: !complete,
                note: None,
            })
        }))
    }
}
