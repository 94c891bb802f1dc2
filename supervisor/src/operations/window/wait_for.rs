//! `wait_for_window`.

use diorama_compositor::Window;
use diorama_display::{WaitKind, WindowSelector};
use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties, Replay, WAIT_TIMEOUT};

/// Wait until a window has appeared and painted, or has gone. Fails at once if the app crashes meanwhile.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct WaitForWindow {
    /// A regex on title and app_id, or an id. Any window if left out.
    pattern: Option<WindowSelector>,
    /// Wait until none matches.
    #[serde(default)]
    gone: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Appeared {
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<Window>,
    elapsed_ms: u64,
}

impl Operation for WaitForWindow {
    const PROPERTIES: Properties = Properties {
        timeout: WAIT_TIMEOUT,
        provides: Some(Capability::WaitForWindow),
        replay: |_| Replay::Step,
        ..Properties::new("wait_for_window", Group::Read, Effect::Reads, Some("pattern"))
    };

    type Reply = Appeared;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let wanted = self.pattern.as_ref().map_or("window".to_owned(), WindowSelector::to_string);
        let description = format!("wait until there is {} {wanted}", if self.gone { "no" } else { "a" });
        Ok(Plan::new(description, async move {
            let mut watch = call.view()?.watch(if self.gone { WaitKind::Anything } else { WaitKind::Window });
            loop {
                let mut windows = display.scene().await?.windows.into_iter();
                let window = windows.find(|window| self.pattern.as_ref().is_none_or(|pattern| pattern.matches(window)));
                if window.is_none() == self.gone {
                    return Ok(Appeared { window, elapsed_ms: call.elapsed_ms() });
                }
                if !watch.changed().await? {
                    let state = if self.gone { "is still a" } else { "is no" };
                    let message = format!("After {} ms there {state} {wanted}.", call.timeout().millis());
                    return Err(call.view()?.diagnose(Code::Timeout.because(message)).await);
                }
            }
        }))
    }
}
