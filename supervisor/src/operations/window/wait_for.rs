//! `wait_for_window`.

use std::time::Duration;

use diorama_compositor::Window;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::aim::WindowRef;
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation, WAIT_TIMEOUT};
use crate::display::Watching;
use crate::{Code, Result};

/// Wait until a window has appeared and painted, or has gone. Fails at once if the app crashes meanwhile.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct WaitForWindow {
    /// A regex on title and app_id, or an id. Any window if left out.
    pattern: Option<WindowRef>,
    /// Wait until none matches.
    #[serde(default)]
    gone: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Appeared {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "serde_json::Value")]
    window: Option<Window>,
    elapsed_ms: u64,
}

impl Operation for WaitForWindow {
    const NAME: &'static str = "wait_for_window";
    const GROUP: Option<Group> = Some(Group::Read);
    const EFFECT: Effect = Effect::Reads;
    const TIMEOUT: Duration = WAIT_TIMEOUT;
    const MAIN: Option<&'static str> = Some("pattern");

    type Reply = Appeared;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let wanted = self.pattern.as_ref().map_or("window".to_owned(), WindowRef::to_string);
        let words = format!("wait until there is {} {wanted}", if self.gone { "no" } else { "a" });
        Ok(Plan::new(words, async move {
            let mut watch = call.watch(if self.gone { Watching::Anything } else { Watching::Window })?;
            loop {
                let mut windows = display.scene().await?.windows.into_iter();
                let window = windows.find(|window| self.pattern.as_ref().is_none_or(|pattern| pattern.matches(window)));
                if window.is_none() == self.gone {
                    return Ok(Appeared { window, elapsed_ms: call.elapsed_ms() });
                }
                if !watch.changed().await? {
                    let state = if self.gone { "is still a" } else { "is no" };
                    let message = format!("After {} ms there {state} {wanted}.", call.timeout().as_millis());
                    return Err(call.explain(Code::Timeout.because(message)).await);
                }
            }
        }))
    }
}
