//! `display_list`.

use diorama_error::Result;
use futures::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Summary;
use crate::call::{Call, Operation, Plan};
use crate::displays::OpenDisplay;
use crate::properties::{Effect, Group, Properties, WorksOn};

/// List the open displays.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct DisplayList {}

#[derive(Serialize, JsonSchema)]
pub(crate) struct DisplayListing {
    displays: Vec<ListedDisplay>,
}

#[derive(Serialize, JsonSchema)]
struct ListedDisplay {
    #[serde(flatten)]
    display: Summary,
    /// Why the display no longer works.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<String>,
}

impl Operation for DisplayList {
    const PROPERTIES: Properties = Properties {
        works_on: WorksOn::AllDisplays,
        command_alias: Some("list"),
        ..Properties::new("display_list", Group::Read, Effect::Reads, None)
    };

    type Reply = DisplayListing;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        Ok(Plan::new("list the displays", async move {
            let displays = call.supervisor.displays().all();
            Ok(DisplayListing { displays: join_all(displays.iter().map(|display| entry(display))).await })
        }))
    }
}

async fn entry(display: &OpenDisplay) -> ListedDisplay {
    ListedDisplay { display: Summary::of(display), failed: display.scene().await.err().map(|error| error.message) }
}
