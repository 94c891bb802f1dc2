//! The controls of Wine programs, from the Win32 program in `helper/`. One runs in each prefix that is asked about.

mod channel;
mod prefix;
mod reply;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use diorama_compositor::{Window, XembedIcon};
use diorama_error::{Code, Result};
use diorama_geometry::Point;
use diorama_process::{Processes, packages};
use diorama_toolkit::AppKind;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::{Extent, Incomplete, Interaction, Scope, Tree, WindowContext};
use crate::handle::Win32Item;
use crate::request::unresponsive;
use channel::{Channel, Request};
use reply::{Outcome, Reply};

pub(super) use prefix::Prefix;

/// Empty in a build that had no cross-compiler.
const HELPER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/helper.exe"));
const MAX_PREFIXES: usize = 16;
const START_TIMEOUT: Duration = Duration::from_secs(3);
/// `helper/app.c` has the same.
const ACTION_TIMEOUT: Duration = Duration::from_secs(5);

/// The state of a Wine program's message queue at the end of a wait.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum WineQueue {
    Drained,
    /// It is not known to be empty, but the program takes messages.
    Moving,
    Blocked,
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
        let window = context.window;
        let request = match scope.extent {
            Extent::Window => Request::about("window", window, 0),
            Extent::InView => Request::about("in_view", window, 0),
            Extent::WithScrolledAway => Request::about("all", window, 0),
            Extent::At(point) => {
                let in_window = Point::new(point.x - window.rect.x, point.y - window.rect.y);
                Request::at(window, context.stretch.point_to_app(point), context.stretch.point_to_app(in_window))
            }
        };
        Ok(match self.send(prefix, context.processes, request, deadline).await? {
            Some(reply) => reply.into_tree(context),
            None => Tree { incomplete: Some(Incomplete::Hung), ..Tree::default() },
        })
    }

    /// `None` if the helper cannot find out.
    pub async fn drain_input(
        &self,
        prefix: &Prefix,
        processes: &Processes,
        window: &Window,
        timeout: Duration,
    ) -> Option<WineQueue> {
        // If the helper cannot run, as in a 32-bit prefix, do not retry for every input.
        if *self.failed_pid.lock() == window.pid {
            return None;
        }
        let request = Request::about("drain", window, timeout.as_millis().try_into().ok()?);
        match self.send(prefix, processes, request, Instant::now() + START_TIMEOUT + timeout).await {
            Ok(reply) => Some(match reply?.outcome {
                Outcome::Hung => WineQueue::Blocked,
                Outcome::Refused => WineQueue::Moving,
                _ => WineQueue::Drained,
            }),
            Err(_) => {
                *self.failed_pid.lock() = window.pid;
                None
            }
        }
    }

    /// `None` if the helper cannot find out.
    pub async fn takes_text(&self, processes: &Processes, window: &Window, text: &str) -> Option<bool> {
        let prefix = Prefix::of(window).filter(|_| *self.failed_pid.lock() != window.pid)?;
        let request = Request::new("takes", window.x11_id?, 0, text);
        let reply = self.send(&prefix, processes, request, Instant::now() + START_TIMEOUT + ACTION_TIMEOUT).await;
        Some(!matches!(reply.ok()??.outcome, Outcome::Refused))
    }

    pub async fn tray_tooltip(&self, processes: &Processes, icon: &XembedIcon) -> Option<String> {
        let prefix = Prefix::of_process(icon.pid?, &AppKind::of(icon.pid, &icon.class))?;
        let request = Request::new("tooltip", icon.window, 0, "");
        self.send(&prefix, processes, request, Instant::now() + START_TIMEOUT + ACTION_TIMEOUT).await.ok()??.name()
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
            Interaction::Focus => return Ok(false),
            Interaction::ScrollIntoView => Request::new("scroll", window, item, ""),
        };
        let reply = self.send(&prefix, context.processes, request, Instant::now() + ACTION_TIMEOUT).await?;
        match reply.map(|reply| reply.outcome) {
            Some(Outcome::Done | Outcome::Truncated) => Ok(true),
            Some(Outcome::Refused) => Ok(false),
            Some(Outcome::Missing) => Err(gone()),
            Some(Outcome::Hung) | None => Err(unresponsive()),
        }
    }
}

/// The problem and its fix, if this build has no helper.
pub fn missing_helper() -> Option<(&'static str, String)> {
    let detail = "Diorama was built without a Windows cross-compiler, so it cannot read the controls of Wine programs.";
    HELPER.is_empty().then(|| (detail, format!("{} Then build Diorama again.", packages::CROSS_COMPILER.fix())))
}
