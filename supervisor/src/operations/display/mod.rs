//! Opening, listing, changing and closing displays.

pub mod close;
pub mod list;
pub mod monitors;
pub mod open;
pub mod set;

use std::collections::BTreeMap;
use std::path::PathBuf;

use diorama_compositor::{Scale, Scene, Workspace};
use diorama_geometry::Rect;
use schemars::JsonSchema;
use serde::Serialize;

use crate::displays::OpenDisplay;

pub const MIN_SIDE: u32 = 64;
pub const MAX_SIDE: u32 = 8192;

/// A display in a reply.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Summary {
    id: String,
    title: String,
    width: u32,
    height: u32,
    /// Only if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    monitors: Vec<Rect>,
    #[schemars(with = "f64")]
    scale: Scale,
    workspace: Workspace,
    /// What a client started from outside needs in order to connect.
    env: BTreeMap<String, String>,
    home: PathBuf,
    sandbox: bool,
    frozen: bool,
    visible: bool,
    /// What the sandbox cannot keep out on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

impl Summary {
    fn of(display: &OpenDisplay) -> Self {
        let Scene { size, ref monitors, scale, workspace, .. } = *display.compositor.last_scene();
        Self {
            id: display.id().to_owned(),
            title: display.title.clone(),
            width: size.width,
            height: size.height,
            monitors: if monitors.rects().len() > 1 { monitors.rects().to_vec() } else { Vec::new() },
            scale,
            workspace,
            env: display.processes.client_env(),
            home: display.processes.home().to_owned(),
            sandbox: display.processes.is_sandboxed(),
            frozen: display.is_frozen(),
            visible: display.is_visible(),
            warning: display.processes.sandbox_warning(),
        }
    }
}
