//! `window_set`.

use diorama_compositor::{Assignment, Rearrangement, WindowChange, WindowState, Workspace};
use diorama_display::{WindowSelector, name_of};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{OneWindow, mark, rearrange};
use crate::arguments::at_most_one;
use crate::call::{Call, Operation, Plan};
use crate::operations::display::monitors::monitor_rect;
use crate::properties::{Effect, Group, Properties};

const MAX_SIDE: u32 = 16_384;

/// Move, resize, maximize, minimize or restore a window. The reply has it as the app accepted it.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct WindowSet {
    /// An id, or a regex on title and app_id.
    window: WindowSelector,
    /// The corner of its content.
    x: Option<i32>,
    y: Option<i32>,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    width: Option<u32>,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    height: Option<u32>,
    state: Option<WindowState>,
    /// Send it to this workspace.
    #[schemars(with = "Option<u32>", range(min = 1, max = Workspace::COUNT))]
    workspace: Option<Workspace>,
    /// Show it on every workspace.
    pinned: Option<bool>,
    /// Move it to this monitor.
    #[schemars(range(min = 1))]
    monitor: Option<usize>,
}

#[derive(JsonSchema, Serialize)]
pub(crate) struct Changed {
    #[serde(flatten)]
    reply: OneWindow,
    /// Present if it has another size than was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Operation for WindowSet {
    const PROPERTIES: Properties = Properties::new("window_set", Group::Window, Effect::Adjusts, Some("window"));

    type Reply = Changed;

    fn check(&self) -> Result<()> {
        at_most_one(&[("`workspace`", self.workspace.is_some()), ("`pinned: true`", self.pinned == Some(true))])?;
        at_most_one(&[("`monitor`", self.monitor.is_some()), ("`x` or `y`", self.x.or(self.y).is_some())])?;
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let window = call.view()?.await_window(&self.window).await?;
        let Self { x, y, width, height, state, workspace, pinned, monitor, .. } = self;
        let now = window.rect;
        let rect =
            Rect::new(x.unwrap_or(now.x), y.unwrap_or(now.y), width.unwrap_or(now.width), height.unwrap_or(now.height));
        let scene = display.scene().await?;
        if rect != now && !scene.monitors.show(rect) {
            return Err(Code::InvalidArgument.because(format!("{rect} is off the screen, which is {}.", scene.size)));
        }
        monitor.map(|number| monitor_rect(&scene, number)).transpose()?;
        let assignment = match (workspace, pinned) {
            (Some(workspace), _) => Some(Assignment::On(workspace)),
            (None, Some(true)) => Some(Assignment::Pinned),
            (None, Some(false)) => Some(Assignment::On(window.workspace)),
            (None, None) => None,
        };
        let mut description: Vec<_> = state.iter().map(|state| format!("{state:?}").to_lowercase()).collect();
        description.extend(assignment.map(|assignment| match assignment {
            Assignment::On(workspace) => format!("show on {workspace} only"),
            Assignment::Pinned => "show on every workspace".to_owned(),
        }));
        description.extend(monitor.map(|number| format!("show on monitor {number}")));
        description.extend((rect != now || description.is_empty()).then(|| rect.to_string()));
        let change = WindowChange { x, y, width, height, state, assignment, monitor: monitor.map(|number| number - 1) };
        let action = async move {
            let reply = rearrange(call, window.id, Rearrangement::Change(window.id, change)).await?;
            let size = reply.window.rect.size();
            let differs = width.is_some_and(|it| it != size.width) || height.is_some_and(|it| it != size.height);
            Ok(Changed { reply, note: differs.then(|| format!("It is {size}, and not the size that was given.")) })
        };
        Ok(Plan::new(format!("make {} {}", name_of(&window), description.join(" and ")), action).marked(mark(&window)))
    }
}
