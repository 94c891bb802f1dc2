//! The controls of Wine programs, from the Win32 program in `helper/`. One runs in each prefix that is asked about.

mod channel;
mod prefix;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use diorama_compositor::Window;
use diorama_geometry::{Point, Rect};
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

pub(super) use prefix::Prefix;

use super::{Action, Answer, Deed, Gap, Handle, Node, Role, Scope, State, Subject, Tree, unanswered};
use crate::doctor::packages;
use crate::processes::Processes;
use crate::{Code, Result};
use channel::{Channel, Request};

/// Empty in a build that had no cross-compiler.
const HELPER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/helper.exe"));
const MAX_PREFIXES: usize = 16;
const START_PATIENCE: Duration = Duration::from_secs(3);
const ACTION_PATIENCE: Duration = Duration::from_secs(5);

/// A control, or one item in it.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
pub(crate) struct Item {
    window: u32,
    item: u64,
}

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
    item: Item,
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
    /// The last process beside which a helper failed.
    unable: parking_lot::Mutex<Option<u32>>,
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
    async fn ask(
        &self,
        prefix: &Prefix,
        processes: &Processes,
        request: Request,
        deadline: Instant,
    ) -> Result<Option<Reply>> {
        let reply = async { self.helper(prefix, processes).await?.ask(request).await };
        timeout_at(deadline, reply).await.ok().transpose()
    }

    pub async fn read(&self, prefix: &Prefix, subject: Subject<'_>, scope: Scope, deadline: Instant) -> Result<Tree> {
        let verb = if matches!(scope, Scope::Everything) { "tree" } else { "buttons" };
        let request = Request::about(verb, subject.window, 0);
        let Some(reply) = self.ask(prefix, subject.processes, request, deadline).await? else {
            return Ok(Tree { nodes: Vec::new(), gap: Some(Gap::Hung) });
        };
        let gap = match reply.outcome {
            Outcome::Hung => Some(Gap::Hung),
            Outcome::Cut => Some(Gap::TooLarge),
            Outcome::Done | Outcome::Missing | Outcome::Refused => None,
        };
        let origin = if reply.in_virtual_desktop { subject.window.rect.origin() } else { Point::default() };
        Ok(Tree { nodes: reply.nodes.into_iter().filter_map(|node| node.placed(subject, origin)).collect(), gap })
    }

    /// `None` if the helper cannot tell.
    pub async fn has_taken_input(
        &self,
        prefix: &Prefix,
        processes: &Processes,
        window: &Window,
        patience: Duration,
    ) -> Option<bool> {
        // Where the helper cannot run, as in a 32-bit prefix, no further input pays for trying.
        if *self.unable.lock() == window.pid {
            return None;
        }
        let request = Request::about("drain", window, patience.as_millis().try_into().ok()?);
        match self.ask(prefix, processes, request, Instant::now() + START_PATIENCE + patience).await {
            Ok(reply) => Some(!matches!(reply?.outcome, Outcome::Hung)),
            Err(_) => {
                *self.unable.lock() = window.pid;
                None
            }
        }
    }

    pub async fn perform(&self, subject: Subject<'_>, Item { window, item }: Item, deed: &Deed) -> Result<Answer> {
        let gone = || Code::NotFound.because("The control has gone.");
        let prefix = Prefix::of(subject.window).ok_or_else(gone)?;
        let request = match deed {
            Deed::Invoke(action) => Request::new(action, window, item, ""),
            Deed::Set(value) => Request::new("set", window, item, value),
        };
        let reply = self.ask(&prefix, subject.processes, request, Instant::now() + ACTION_PATIENCE).await?;
        match reply.map(|reply| reply.outcome) {
            Some(Outcome::Done | Outcome::Cut) => Ok(Answer::Done),
            Some(Outcome::Refused) => Ok(Answer::Refused),
            Some(Outcome::Missing) => Err(gone()),
            Some(Outcome::Hung) | None => Err(unanswered()),
        }
    }
}

impl Reported {
    /// `None` for a control that is off the screen.
    fn placed(self, subject: Subject, origin: Point) -> Option<Node> {
        let Self { item, depth, role, edges: [left, top, right, bottom], name, value, states, actions } = self;
        // Wine counts a frame round the window, which nobody draws.
        let rect = if depth == 0 {
            subject.window.rect
        } else {
            subject.stretch.to_screen(Rect::from_edges(left, top, right, bottom)).moved_by(origin.x, origin.y)
        };
        let rect = rect.intersection(subject.scene.size.into())?;
        Some(Node {
            window: subject.window.id,
            handle: Handle::Win32(item),
            depth,
            role,
            name,
            value,
            states,
            rect,
            actions,
        })
    }
}

/// What is wrong and how to mend it, in a build that has no helper.
pub(crate) fn missing_helper() -> Option<(&'static str, String)> {
    let detail = "Diorama was built without a Windows cross-compiler, so it cannot read the controls of Wine programs.";
    HELPER.is_empty().then(|| (detail, format!("{} Then build Diorama again.", packages::CROSS_COMPILER.fix())))
}
