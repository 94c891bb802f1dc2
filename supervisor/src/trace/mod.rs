//! What happened on a display: its calls and its frames, kept in memory within bounds.

mod export;
mod film;
mod log;
mod note;
mod portraits;
mod recording;
mod report;
mod secrets;

use std::sync::Arc;

use diorama_geometry::Size;
use parking_lot::Mutex;
use tokio::time::Instant;

pub(crate) use export::{Exported, export};
pub(crate) use log::Origin;
pub(crate) use note::Note;
pub use report::{Failure, Listed, Report, index_page};
pub(crate) use secrets::{Secrets, blank_possible_secrets};

use crate::Supervisor;
use crate::display::Display;
use crate::policy::Policy;
use film::Film;
use log::Log;
use portraits::Portraits;

pub(crate) struct Trace {
    started: Instant,
    /// What holds for every caller. The frames show no more than it allows.
    pub policy: Policy,
    log: Mutex<Log>,
    film: Film,
    /// Only where a report is wanted, since they take a look at every change.
    portraits: Option<tokio::sync::Mutex<Portraits>>,
}

impl Trace {
    pub fn new(supervisor: &Supervisor, policy: Policy, screen: Size) -> Self {
        let portraits = supervisor.keeps_closing_windows().then(Default::default);
        Self { started: Instant::now(), policy, log: Mutex::default(), film: Film::new(screen), portraits }
    }

    /// Says where the calls since the last time came from.
    pub fn attribute(&self, origin: &Origin) {
        self.log.lock().attribute(origin);
    }
}

/// Keeps a display's frames until it is dropped, at no cost while the screen is still.
pub(crate) async fn record(display: Arc<Display>) {
    tokio::join!(film::run(&display), portraits::run(&display));
}
