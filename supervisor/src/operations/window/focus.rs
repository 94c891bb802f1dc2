//! `focus`.

use diorama_compositor::Rearrangement;
use diorama_display::{WindowSelector, name_of};
use diorama_error::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{OneWindow, mark, rearrange};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties};

/// Raise a window and give it the keyboard, even if it is minimized or on another workspace.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Focus {
    /// An id, or a regex on title and app_id.
    window: WindowSelector,
}

impl Operation for Focus {
    const PROPERTIES: Properties = Properties::new("focus", Group::Window, Effect::Adjusts, Some("window"));

    type Reply = OneWindow;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let window = call.view()?.await_window(&self.window).await?;
        let action = rearrange(call, window.id, Rearrangement::Focus(window.id));
        Ok(Plan::new(format!("focus {}", name_of(&window)), action).marked(mark(&window)))
    }
}
