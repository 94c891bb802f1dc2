//! `apps`.

use diorama_error::Result;
use diorama_process::App;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_app;
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};

/// List the apps launched in a display, with their exit codes and the end of their stdout and stderr.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Apps {
    /// Only the app with this id.
    app: Option<String>,
    /// How many lines of output.
    #[serde(default = "default_tail")]
    tail: usize,
    /// Mask text that was typed as a secret.
    #[serde(default)]
    hide_secrets: bool,
}

fn default_tail() -> usize {
    20
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct AppList {
    apps: Vec<ListedApp>,
}

#[derive(JsonSchema, Serialize)]
struct ListedApp {
    #[serde(flatten)]
    app: App,
    output: String,
}

impl Operation for Apps {
    const PROPERTIES: Properties = Properties {
        needs_apps: false,
        everyday: &["tail"],
        ..Properties::new("apps", Group::Read, Effect::Reads, Some("app"))
    };

    type Reply = AppList;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let (display, view) = (call.display()?, call.view()?);
        Ok(Plan::new("read the apps' output", async move {
            let apps = match &self.app {
                Some(id) => vec![find_app(display, id)?],
                None => display.processes.apps(),
            };
            let entry = |mut app: App| {
                let mut output = view.output(&app);
                if self.hide_secrets {
                    let secrets = call.supervisor.secrets();
                    (output, app.command) = (secrets.hide(&output), secrets.hide(&app.command));
                }
                let length: usize = output.split_inclusive('\n').rev().take(self.tail).map(str::len).sum();
                ListedApp { app, output: output[output.len() - length..].to_owned() }
            };
            Ok(AppList { apps: apps.into_iter().map(entry).collect() })
        }))
    }
}
