//! The controls of Linux apps, through AT-SPI on the display's own accessibility bus.

mod act;
pub(crate) mod bus;
mod cells;
mod children;
mod clip;
mod complete;
mod detail;
mod estimate;
mod focus;
mod frames;
mod hit;
mod inherited;
mod joining;
mod listener;
mod place;
mod row_keys;
mod scroll;
mod session;
mod sheet;
mod transform;
mod translate;
mod visit;
mod walk;

use std::time::Duration;

use diorama_error::{Code, Result};
use diorama_process::Processes;
use diorama_toolkit::Quirks;
use tokio::time::{Instant, sleep};

use super::{Incomplete, Interaction, Node, Scope, Tree, WindowContext};
use crate::request::unresponsive;
use bus::BusConnection;
use cells::KnownCells;
pub use focus::{CellEditor, FocusMoves, FocusWatch, LineField};
use joining::Joining;
use listener::Listener;
use session::{Object, Session};

/// How long a browser may take to build a page's tree.
const PAGE_TIMEOUT: Duration = Duration::from_millis(1500);
const TREE_READY_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Client {
    bus: BusConnection,
    known_cells: KnownCells,
}

impl Client {
    pub async fn read(&self, context: WindowContext<'_>, scope: Scope, deadline: Instant) -> Result<Tree> {
        let waits_for_bus = context.window.app_kind().quirks().waits_for_bus;
        // A click on a game's label should not wait for a bus that would have no tree.
        let worth_starting = || scope.is_required || waits_for_bus;
        let Some(bus) = self.bus.connect(context.processes, worth_starting).await? else { return Ok(Tree::default()) };
        let (page_deadline, mut joining) = (Instant::now() + PAGE_TIMEOUT, None);
        loop {
            let session = Session::new(bus.connection.clone(), deadline);
            let tree = match frames::find(&session, context).await {
                Some(frames) => walk::read(&session, context, scope, &frames, &self.known_cells).await,
                None if !scope.is_required || Session::ping_bus(bus.connection.clone()).await.is_some() => {
                    Tree::default()
                }
                None => {
                    let reason = "The display's accessibility bus does not answer. Use read_text, and click by `text`.";
                    return Err(Code::Unresponsive.because(reason));
                }
            };
            joining = if tree.nodes.is_empty() {
                let now = bus.joining.check(&session, context.window).await;
                // A try that the deadline has cut short tells nothing new.
                joining.filter(|_| Instant::now() >= deadline).or(now)
            } else {
                bus.joining.record_joined(context.window);
                None
            };
            let (last_try, incomplete) = match joining {
                Some(Joining::Certainly(until)) if until > deadline => (Some(deadline), Some(Incomplete::Hung)),
                Some(Joining::Certainly(until) | Joining::Possibly(until)) => (Some(until), session.incomplete()),
                None => (session.is_page_loading().then_some(page_deadline), session.incomplete()),
            };
            if last_try.is_none_or(|last| Instant::now() + TREE_READY_INTERVAL > last.min(deadline)) {
                return Ok(Tree { incomplete, ..tree });
            }
            sleep(TREE_READY_INTERVAL).await;
        }
    }

    pub async fn watch_focus(
        &self,
        processes: &Processes,
        pid: u32,
        quirks: Quirks,
        is_long: bool,
    ) -> Option<FocusWatch> {
        let bus = self.bus.connect(processes, || false).await.ok()??;
        let mut listener = bus.listener.lock().await;
        if is_long && (quirks.slows_for_listeners || quirks.defers_keys_for_listeners) {
            stop_listening(&mut listener, &bus.connection, pid).await;
        } else if listener.is_none() && !quirks.defers_keys_for_listeners {
            *listener = Some(Listener::register(bus::connect_again(processes).await?).await);
        }
        if listener.is_none() && quirks.defers_keys_for_listeners {
            return None;
        }
        FocusWatch::begin(bus.connection.clone(), pid, quirks, listener.is_none()).await
    }

    pub async fn set_listening(&self, processes: &Processes, pid: u32, listens: bool) -> Option<()> {
        let bus = self.bus.connect(processes, || false).await.ok()??;
        let mut listener = bus.listener.lock().await;
        if !listens {
            stop_listening(&mut listener, &bus.connection, pid).await;
        } else if listener.is_none() {
            *listener = Some(Listener::register(bus::connect_again(processes).await?).await);
        }
        Some(())
    }

    pub async fn choices(&self, processes: &Processes, combo: &Object) -> Option<Vec<String>> {
        let bus = self.bus.connect(processes, || false).await.ok()??.connection;
        act::choices(&Session::new(bus, Instant::now() + act::TIMEOUT), combo).await
    }

    pub async fn perform(
        &self,
        context: WindowContext<'_>,
        object: &Object,
        node: &Node,
        interaction: &Interaction,
    ) -> Result<bool> {
        let bus = self.bus.connect(context.processes, || false).await?.ok_or_else(unresponsive)?.connection;
        let session = Session::new(bus, Instant::now() + act::TIMEOUT);
        match act::perform(&session, context, object, node, interaction).await {
            Some(true) => Ok(true),
            _ if session.incomplete() == Some(Incomplete::Hung) => Err(unresponsive()),
            _ => Ok(false),
        }
    }
}

async fn stop_listening(listener: &mut Option<Listener>, bus: &zbus::Connection, pid: u32) {
    if let Some(listener) = listener.take() {
        listener.leave(bus.clone()).await;
        focus::await_main_thread(bus, pid).await;
    }
}
