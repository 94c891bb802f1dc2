//! `windows`.

use diorama_compositor::Window;
use diorama_display::WindowSelector;
use diorama_error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};

/// List the windows, topmost first, with id, title, rect and state.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Windows {
    /// Only those whose title or app_id matches this regex.
    pattern: Option<WindowSelector>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct WindowList {
    windows: Vec<Window>,
}

impl Operation for Windows {
    const PROPERTIES: Properties =
        Properties { needs_apps: false, ..Properties::new("windows", Group::Read, Effect::Reads, Some("pattern")) };

    type Reply = WindowList;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        Ok(Plan::new("list the windows", async move {
            let mut windows = display.scene().await?.windows;
            windows.retain(|window| self.pattern.as_ref().is_none_or(|pattern| pattern.matches(window)));
            Ok(WindowList { windows })
        }))
    }
}
