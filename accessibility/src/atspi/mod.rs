//! The controls of Linux apps, through AT-SPI on the display's own accessibility bus.

mod act;
mod bus;
mod detail;
mod frames;
mod placement;
mod session;
mod toolkit;
mod translate;
mod walk;

use std::time::Duration;

use tokio::time::{Instant, sleep};

pub(super) use bus::Link;
pub(crate) use session::Object;

use super::{Answer, Deed, Gap, Node, Scope, Subject, Tree, unanswered};
use crate::processes::Processes;
use crate::{Code, Result};
use session::Session;

/// How long to give a browser to build the tree of a page or Qt to join a new bus, and how often to look meanwhile.
const ARRIVAL_PATIENCE: Duration = Duration::from_millis(1500);
const ARRIVAL_PACE: Duration = Duration::from_millis(50);

impl Link {
    pub async fn read(&self, subject: Subject<'_>, scope: Scope, deadline: Instant) -> Result<Tree> {
        let is_whole = matches!(scope, Scope::Everything);
        let is_qt = || subject.window.pid.is_some_and(toolkit::is_qt_process);
        // A click on a game's label does not pay for starting a bus that has nothing to tell.
        let worth_starting = || is_whole || is_qt();
        let Some(bus) = self.connect(subject.processes, worth_starting).await? else { return Ok(Tree::default()) };
        let last_try = (Instant::now() + ARRIVAL_PATIENCE).min(deadline);
        loop {
            let session = Session::new(bus.connection.clone(), deadline);
            let nodes = match frames::find(&session, subject).await {
                Some(frames) => walk::read(&session, subject, scope, frames).await,
                None if !is_whole || Session::bus_answers(bus.connection.clone()).await.is_some() => Vec::new(),
                None => {
                    let reason = "The display's accessibility bus does not answer. Use read_text, and click by `text`.";
                    return Err(Code::Unresponsive.because(reason));
                }
            };
            let is_joining = nodes.is_empty() && bus.reached.elapsed() < ARRIVAL_PATIENCE && is_qt();
            if !(is_joining || session.has_page_to_come()) || Instant::now() + ARRIVAL_PACE > last_try {
                return Ok(Tree { nodes, gap: session.gap() });
            }
            sleep(ARRIVAL_PACE).await;
        }
    }

    pub async fn perform(&self, processes: &Processes, object: &Object, node: &Node, deed: &Deed) -> Result<Answer> {
        let bus = self.connect(processes, || false).await?.ok_or_else(unanswered)?.connection;
        let session = Session::new(bus, Instant::now() + act::PATIENCE);
        match act::perform(&session, object, node, deed).await {
            Some(true) => Ok(Answer::Done),
            _ if session.gap() == Some(Gap::Hung) => Err(unanswered()),
            _ => Ok(Answer::Refused),
        }
    }
}
