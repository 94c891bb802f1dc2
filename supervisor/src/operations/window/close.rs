//! `window_close`.

use std::time::Duration;

use diorama_compositor::{Window, WindowId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::mark;
use crate::Result;
use crate::aim::{WindowRef, name_of};
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation};

/// How long an app that neither closes the window nor asks anything is given, unless the caller chose a timeout.
const PATIENCE: Duration = Duration::from_secs(3);

/// Ask a window to close, as its close button would. `gone` is false if the app asks to save first, or declines.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct WindowClose {
    /// An id, or a regex on title and app_id.
    window: WindowRef,
    /// Kill its process, losing unsaved work.
    #[serde(default)]
    force: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Closed {
    gone: bool,
}

impl Operation for WindowClose {
    const NAME: &'static str = "window_close";
    const GROUP: Option<Group> = Some(Group::Window);
    const EFFECT: Effect = Effect::Ends;
    const MAIN: Option<&'static str> = Some("window");

    type Reply = Closed;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let window = self.window.awaited(call).await?;
        let words = format!("{} {}", if self.force { "kill the process of" } else { "close" }, name_of(&window));
        let mark = mark(&window);
        Ok(Plan::new(words, self.close(call, window)).marked(mark))
    }
}

impl WindowClose {
    async fn close(self, call: &Call, window: Window) -> Result<Closed> {
        let display = call.display()?;
        let turn = display.turn(call).await?;
        let earlier: Vec<WindowId> = display.scene().await?.windows.iter().map(|window| window.id).collect();
        if !self.force {
            display.ask(display.compositor.request_close(window.id)).await?;
        } else if let Some((app, pid)) = display.app_of(&window).zip(window.pid) {
            display.processes.kill(pid).await?;
            display.account_for(app.id);
        } else {
            // A client that came from outside is not ours to kill.
            display.ask(display.compositor.disconnect(window.id)).await?;
        }
        drop(turn);
        let mut watch = display.watch(Instant::now() + call.chosen_timeout().unwrap_or(PATIENCE));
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
