//! One tree of controls for every toolkit: Linux apps' through AT-SPI, Wine programs' through a helper of our own.

mod atspi;
mod naming;
mod node;
mod refs;
mod vocabulary;
mod win32;

use std::time::Duration;

use diorama_compositor::{Scene, Stretch, Window};
use diorama_geometry::Rect;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;

pub(crate) use naming::NameFit;
pub(crate) use node::{Answer, Deed, Gap, Node, Scope, Tree};
pub(crate) use refs::Ref;
pub(crate) use vocabulary::{Action, Role, State};
pub(crate) use win32::missing_helper;

use crate::processes::Processes;
use crate::{Code, Result, shorten};
use node::Handle;

/// How often a tree is read again while the screen stays as it is.
pub(crate) const TREE_PACE: Duration = Duration::from_millis(300);

/// What a display keeps for reading controls. Nothing is started until it is needed.
#[derive(Default)]
pub(crate) struct Controls {
    bus: atspi::Link,
    helpers: win32::Helpers,
    pub refs: Mutex<refs::Refs>,
}

/// A control as callers see it.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Described {
    #[serde(rename = "ref")]
    id: Ref,
    depth: usize,
    #[schemars(with = "String")]
    role: Role,
    name: String,
    value: Option<String>,
    states: Vec<State>,
    #[schemars(with = "serde_json::Value")]
    rect: Rect,
    actions: Vec<Action>,
}

impl Described {
    pub fn shortened(self, most: usize) -> Self {
        Self { name: shorten(&self.name, most), value: self.value.map(|value| shorten(&value, most)), ..self }
    }
}

/// A window to read, and where to find out more about it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub processes: &'a Processes,
    pub scene: &'a Scene,
    pub window: &'a Window,
    pub stretch: Stretch,
}

impl Controls {
    /// The window's controls, as far as the deadline allows. None at all is no error.
    pub async fn read(&self, subject: Subject<'_>, scope: Scope, deadline: Instant) -> Result<Tree> {
        let tree = match win32::Prefix::of(subject.window) {
            Some(prefix) => self.helpers.read(&prefix, subject, scope, deadline).await?,
            None => self.bus.read(subject, scope, deadline).await?,
        };
        Ok(tree.tidied())
    }

    /// Starts whatever reading the window will need, so that it can get ready during other work.
    pub async fn prepare(&self, processes: &Processes, window: &Window) {
        if let Some(prefix) = win32::Prefix::of(window) {
            // The read that follows meets the same error.
            self.helpers.helper(&prefix, processes).await.ok();
        }
    }

    /// Waits until the focused Wine program has dealt with all its input, and tells whether it did so in time.
    /// Wine answers the compositor's pings while input still queues. `None` for any other app.
    pub async fn await_wine(&self, processes: &Processes, scene: &Scene, patience: Duration) -> Option<bool> {
        let window = scene.focused()?;
        self.helpers.has_taken_input(&win32::Prefix::of(window)?, processes, window, patience).await
    }

    pub async fn perform(&self, subject: Subject<'_>, node: &Node, deed: &Deed) -> Result<Answer> {
        match &node.handle {
            Handle::Atspi(object) => self.bus.perform(subject.processes, object, node, deed).await,
            Handle::Win32(item) => self.helpers.perform(subject, *item, deed).await,
        }
    }

    pub fn describe(&self, node: Node) -> Described {
        let id = self.refs.lock().issue(&node);
        let Node { depth, role, name, value, states, rect, actions, .. } = node;
        Described { id, depth, role, name, value, states, rect, actions }
    }
}

fn unanswered() -> crate::Error {
    Code::Unresponsive.because("The app does not answer. It may still act on this: look before trying again.")
}
