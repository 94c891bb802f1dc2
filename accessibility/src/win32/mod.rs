//! The controls of Wine programs, from the Win32 program in `helper/`. One runs in each prefix that is asked about.

mod channel;
mod prefix;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use diorama_compositor::Window;
use diorama_error::{Code, Result};
use diorama_geometry::{Point, Rect};
use diorama_process::{Processes, packages};
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::{Action, Extent, Handle, Incomplete, Interaction, Node, Role, Scope, State, Tree, WindowContext};
use crate::node::{Win32Item, unresponsive};
use channel::{Channel, Request};

pub(super) use prefix::Prefix;

/// Empty in a build that had no cross-compiler.
const HELPER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/helper.exe"));
const MAX_PREFIXES: usize = 16;
const START_TIMEOUT: Duration = Duration::from_secs(3);
const ACTION_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Reply {
    nodes: Vec<Reported>,
    outcome: Outcome,
    /// If so, rectangles count from the corner of the window that the desktop is drawn in.
    in_virtual_desktop: bool,
}

#[derive(Deserialize)]
struct Reported {
    #[serde(flatten)]
    item: Win32Item,
    depth: usize,
    role: Role,
    edges: [i32; 4],
    #[serde(default)]
    name: String,
    value: Option<String>,
    states: Vec<State>,
    actions: Vec<Action>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Done,
    Hung,
    Cut,
    Missing,
    Refused,
}

#[derive(Default)]
pub(super) struct Helpers {
    by_prefix: Mutex<HashMap<PathBuf, Channel>>,
    /// The last process for which a helper failed.
    failed_pid: parking_lot::Mutex<Option<u32>>,
}

impl Helpers {
    /// The prefix's helper. It ends with the prefix's last program, and is started again for the next.
    pub async fn helper(&self, prefix: &Prefix, processes: &Processes) -> Result<Channel> {
        if let Some((detail, fix)) = missing_helper() {
            return Err(Code::Unavailable.because(detail).and(fix));
        }
        let mut running = self.by_prefix.lock().await;
        running.retain(|_, channel| channel.is_open());
        if let Some(channel) = running.get(&prefix.folder()) {
            return Ok(channel.clone());
        }
        if running.len() >= MAX_PREFIXES {
            return Err(
                Code::Limit.because(format!("Controls are read in at most {MAX_PREFIXES} Wine prefixes at once."))
            );
        }
        let program = processes.provide("diorama-controls.exe", HELPER)?;
        let channel = Channel::to(processes.start_helper(prefix.launch(&program)).await?);
        running.insert(prefix.folder(), channel.clone());
        Ok(channel)
    }

    /// `None` if the deadline came first.
    async fn send(
        &self,
        prefix: &Prefix,
        processes: &Processes,
        request: Request,
        deadline: Instant,
    ) -> Result<Option<Reply>> {
        let reply = async { self.helper(prefix, processes).await?.send(request).await };
        timeout_at(deadline, reply).await.ok().transpose()
    }

    pub async fn read(
        &self,
        prefix: &Prefix,
        context: WindowContext<'_>,
        scope: Scope,
        deadline: Instant,
    ) -> Result<Tree> {
        let verb = if matches!(scope.extent, Extent::At(_)) { "buttons" } else { "tree" };
        let request = Request::about(verb, context.window, 0);
        let Some(reply) = self.send(prefix, context.processes, request, deadline).await? else {
            return Ok(Tree { nodes: Vec::new(), incomplete: Some(Incomplete::Hung), hit: None });
        };
        let incomplete = match reply.outcome {
            Outcome::Hung => Some(Incomplete::Hung),
            Outcome::Cut => Some(Incomplete::TooLarge),
            Outcome::Done | Outcome::Missing | Outcome::Refused => None,
        };
        let origin = if reply.in_virtual_desktop { context.window.rect.origin() } else { Point::default() };
        Ok(Tree {
            nodes: reply.nodes.into_iter().filter_map(|node| node.placed(context, origin)).collect(),
            incomplete,
            hit: None,
        })
    }

    /// `None` if the helper cannot find out.
    pub async fn drain_input(
        &self,
        prefix: &Prefix,
        processes: &Processes,
        window: &Window,
        timeout: Duration,
    ) -> Option<bool> {
        // If the helper cannot run, as in a 32-bit prefix, do not retry for every input.
        if *self.failed_pid.lock() == window.pid {
            return None;
        }
        let request = Request::about("drain", window, timeout.as_millis().try_into().ok()?);
        match self.send(prefix, processes, request, Instant::now() + START_TIMEOUT + timeout).await {
            Ok(reply) => Some(!matches!(reply?.outcome, Outcome::Hung)),
            Err(_) => {
                *self.failed_pid.lock() = window.pid;
                None
            }
        }
    }

    pub async fn perform(
        &self,
        context: WindowContext<'_>,
        Win32Item { window, item }: Win32Item,
        interaction: &Interaction,
    ) -> Result<bool> {
        let gone = || Code::NotFound.because("The control has gone.");
        let prefix = Prefix::of(context.window).ok_or_else(gone)?;
        let request = match interaction {
            Interaction::Invoke(action) => Request::new(action, window, item, ""),
            Interaction::Set(value) => Request::new("set", window, item, value),
            Interaction::ScrollIntoView => return Ok(false),
        };
        let reply = self.send(&prefix, context.processes, request, Instant::now() + ACTION_TIMEOUT).await?;
        match reply.map(|reply| reply.outcome) {
            Some(Outcome::Done | Outcome::Cut) => Ok(true),
            Some(Outcome::Refused) => Ok(false),
            Some(Outcome::Missing) => Err(gone()),
            Some(Outcome::Hung) | None => Err(unresponsive()),
        }
    }
}

impl Reported {
    /// `None` for a control that is off the screen.
    fn placed(self, context: WindowContext, origin: Point) -> Option<Node> {
        let Self { item, depth, role, edges: [left, top, right, bottom], name, value, states, actions } = self;
        // Wine's rect includes a window frame that is never drawn.
        let rect = if depth == 0 {
            context.window.rect
        } else {
            context.stretch.to_screen(Rect::from_edges(left, top, right, bottom)).moved_by(origin.x, origin.y)
        };
        let rect = rect.intersection(context.scene.size.into())?;
        Some(Node {
            name,
            value,
            states,
            actions,
            ..Node::new(context.window.id, Handle::Win32(item), depth, role, rect)
        })
    }
}

/// The problem and its fix, if this build has no helper.
pub fn missing_helper() -> Option<(&'static str, String)> {
    let detail = "Diorama was built without a Windows cross-compiler, so it cannot read the controls of Wine programs.";
    HELPER.is_empty().then(|| (detail, format!("{} Then build Diorama again.", packages::CROSS_COMPILER.fix())))
}
