//! `window_close`.

use std::time::Duration;

use diorama_compositor::{Window, WindowId};
use diorama_display::{WindowSelector, name_of};
use diorama_error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::mark;
use crate::call::{Call, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties};

/// The default timeout for the app to close the window or open a dialog.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// Ask a window to close, as its close button would. `gone` is false if the app asks to save first, or declines.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct WindowClose {
    /// An id, or a regex on title and app_id.
    window: WindowSelector,
    /// Kill its process, losing unsaved work.
    #[serde(default)]
    force: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Closed {
    gone: bool,
}

impl Operation for WindowClose {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::CloseWindow),
        stops_apps: |arguments| arguments.get("force").is_some_and(|force| *force != false),
        ..Properties::new("window_close", Group::Window, Effect::Ends, Some("window"))
    };

    type Reply = Closed;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let window = call.view()?.await_window(&self.window).await?;
        let description = format!("{} {}", if self.force { "kill the process of" } else { "close" }, name_of(&window));
        let mark = mark(&window);
        Ok(Plan::new(description, self.close(call, window)).marked(mark))
    }
}

impl WindowClose {
    async fn close(self, call: &Call, window: Window) -> Result<Closed> {
        let display = call.display()?;
        let lock = call.lock_seat().await?;
        let earlier: Vec<WindowId> = display.scene().await?.windows.iter().map(|window| window.id).collect();
        if !self.force {
            display.request(display.compositor.request_close(window.id)).await?;
        } else if let Some((app, pid)) = display.app_of(&window).zip(window.pid) {
            display.processes.kill(pid).await?;
            display.expect_exit(app.id);
        } else {
            // A client that came from outside is not ours to kill.
            display.request(display.compositor.disconnect(window.id)).await?;
        }
        drop(lock);
        let mut watch = call.view()?.watch_until(Instant::now() + call.chosen_timeout().unwrap_or(CLOSE_TIMEOUT));
        loop {
            let windows = display.scene().await?.windows;
            let gone = !windows.iter().any(|other| other.id == window.id);
            let asks =
                !self.force && windows.iter().any(|other| !earlier.contains(&other.id) && other.pid == window.pid);
            if gone || asks || !watch.changed().await? {
                return Ok(Closed { gone });
            }
        }
    }
}
