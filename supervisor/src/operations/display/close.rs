//! `display_close`.

use diorama_error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arguments::at_most_one;
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};

/// Close a display. Its apps get a moment to save, then every process of it is ended, and a throwaway home is deleted.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct DisplayClose {
    /// Close every display of this server.
    #[serde(default)]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Closed {
    closed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Operation for DisplayClose {
    const PROPERTIES: Properties = Properties {
        command_alias: Some("close"),
        stops_apps: |_| true,
        everyday: &["id"],
        ..Properties::new("display_close", Group::Display, Effect::Ends, None)
    };

    type Reply = Closed;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        at_most_one(&[("`id`", call.shared.id.is_some()), ("`all`", self.all)])?;
        let displays = if self.all { call.supervisor.displays().all() } else { vec![call.display()?.clone()] };
        for display in &displays {
            let policy = call.supervisor.policy(&call.caller, Some(display));
            policy.allow_if_admitted(&call.policy, call.definition).and_then(|()| policy.allow_operating(display))?;
        }
        let closed: Vec<_> = displays.iter().map(|display| display.id().to_owned()).collect();
        let throwaway = displays.iter().filter(|display| display.processes.home_is_throwaway());
        let homes: Vec<_> = throwaway.map(|display| display.processes.home().display().to_string()).collect();
        let note = (!homes.is_empty()).then(|| format!("The throwaway home was deleted: {}.", homes.join(", ")));
        Ok(Plan::new(format!("close [{}] and end the apps there", closed.join(", ")), async move {
            call.supervisor.displays().close(displays).await;
            Ok(Closed { closed, note })
        }))
    }
}
