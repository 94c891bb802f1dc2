//! `app_stop`.

use diorama_error::Result;
use diorama_process::App;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_app;
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};

/// End an app and its children: politely first, then by force.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct AppStop {
    /// Its id, such as a1.
    app: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Stopped {
    app: App,
}

impl Operation for AppStop {
    const PROPERTIES: Properties =
        Properties { stops_apps: |_| true, ..Properties::new("app_stop", Group::Process, Effect::Ends, Some("app")) };

    type Reply = Stopped;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let app = find_app(display, &self.app)?;
        Ok(Plan::new(format!("stop app {} (`{}`)", app.id, app.command), async move {
            let app = display.processes.stop(app.id).await?;
            display.expect_exit(app.id);
            Ok(Stopped { app })
        }))
    }
}
