//! `display_set`.

use diorama_compositor::{Rearrangement, Workspace};
use diorama_error::Result;
use diorama_geometry::Size;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{MAX_SIDE, MIN_SIDE, Summary};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Properties, Replay};
use crate::rules::{AllowedRules, MAX_RULES, Rule};
use crate::viewing::Desktop;

/// Change a display while its apps run. What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct DisplaySet {
    #[schemars(range(min = MIN_SIDE, max = MAX_SIDE))]
    width: Option<u32>,
    #[schemars(range(min = MIN_SIDE, max = MAX_SIDE))]
    height: Option<u32>,
    /// Show this workspace.
    #[schemars(with = "Option<u32>", range(min = 1, max = Workspace::COUNT))]
    workspace: Option<Workspace>,
    /// Steps to run whenever a window or a text appears, in place of the earlier rules.
    #[schemars(length(max = MAX_RULES))]
    rules: Option<Vec<Rule>>,
    /// Stop the apps between calls, so that a game does not run on.
    frozen: Option<bool>,
    /// Open or close its window on the user's desktop.
    visible: Option<bool>,
}

impl Operation for DisplaySet {
    const PROPERTIES: Properties = Properties {
        replay: |arguments| if arguments.is_empty() { Replay::Nothing } else { Replay::Step },
        ..Properties::new("display_set", Group::Display, Effect::Adjusts, None)
    };

    type Reply = Summary;

    fn check(&self) -> Result<()> {
        Rule::check_all(self.rules.as_deref().unwrap_or_default(), crate::operations::catalog())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let now = display.scene().await?.size;
        let size = Size::new(self.width.unwrap_or(now.width), self.height.unwrap_or(now.height));
        let rules = self.rules.map(|rules| AllowedRules::new(call, rules)).transpose()?;
        let mut description = format!("make the screen {size}");
        description.extend(self.workspace.map(|workspace| format!("; show {workspace}")));
        description.extend(self.frozen.map(|frozen| if frozen { "; freeze its apps" } else { "; let its apps run" }));
        description.extend(rules.as_ref().map(|rules| rules.description(call.supervisor.catalog())));
        description.extend(self.visible.map(|visible| if visible { "; show it" } else { "; hide it" }));
        let desktop = (self.visible == Some(true)).then(|| Desktop::of(&call.caller, Some(display))).transpose()?;
        Ok(Plan::new(description, async move {
            if let Some(desktop) = &desktop {
                display.show(call, desktop).await?;
            } else if self.visible == Some(false) {
                call.await_agent_control().await?;
                display.hide().await;
            }
            if size != now {
                let _lock = call.lock_seat().await?;
                display.request(display.compositor.resize(size)).await?;
            }
            if let Some(workspace) = self.workspace {
                call.rearrange(Rearrangement::Show(workspace)).await?;
            }
            if let Some(rules) = rules {
                rules.install(call, display);
            }
            if let Some(frozen) = self.frozen {
                display.set_frozen(frozen);
            }
            Ok(Summary::of(display))
        }))
    }
}
