//! One call of one operation: what it may do, and the path that it takes.

mod approval;
mod definition;
mod host_path;
mod path;
mod plan;
mod seat;
mod span;
mod steps;
mod supervisor;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub(crate) use definition::{Catalog, Operation};
pub use definition::{Definition, Request};
use diorama_display::{Timeout, View, WindowFilter};
use diorama_error::Result;
pub(crate) use host_path::HostPath;
use parking_lot::Mutex;
pub(crate) use path::{DryRun, ScreenshotScale};
pub(crate) use plan::Plan;
pub(crate) use steps::{ReleaseOnFailure, Step};
pub use supervisor::Supervisor;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::arguments::{Shared, millis};
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::picture::Picture;
use crate::policy::Policy;
use crate::properties::Object;

/// The result of a successful call.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub json: Object,
    pub pictures: Vec<Picture>,
}

/// The context in which an operation runs.
pub(crate) struct Call {
    pub supervisor: Supervisor,
    pub caller: Caller,
    pub definition: &'static Definition,
    pub shared: Shared,
    pub policy: Policy,
    /// `policy` as a window filter.
    filter: Arc<dyn WindowFilter>,
    /// Cancelled when a person takes the seat from this call.
    interrupted: CancellationToken,
    /// The error surfaces only in [`Self::display`], since some operations need no display.
    display: Result<Arc<OpenDisplay>>,
    /// The display that a batch opened and switched to.
    moved_to: OnceLock<Arc<OpenDisplay>>,
    started: Mutex<Instant>,
    has_acted: Arc<AtomicBool>,
    pictures: Mutex<Vec<Picture>>,
}

impl Call {
    pub fn display(&self) -> Result<&Arc<OpenDisplay>> {
        self.moved_to.get().map_or_else(|| self.display.as_ref().map_err(Clone::clone), Ok)
    }

    /// Approval restarts the timeout, so an action takes a new view and not that of its planning.
    pub fn view(&self) -> Result<View<'_>> {
        let mut view = self.display()?.view(&self.filter);
        (view.timeout, view.dry_run) = (self.timeout(), self.is_dry_run());
        Ok(view)
    }

    /// Makes the rest of the call work on a display that was opened during it.
    pub fn move_to(&self, id: Option<&str>) {
        if let Ok(display) = self.supervisor.displays().find(id) {
            self.moved_to.get_or_init(|| display);
        }
    }

    pub fn chosen_timeout(&self) -> Option<Duration> {
        self.shared.timeout_ms.map(Duration::from_millis).or(self.caller.timeout)
    }

    pub fn timeout(&self) -> Timeout {
        Timeout { started: *self.started.lock(), length: self.chosen_timeout().unwrap_or(self.definition.timeout) }
    }

    pub fn elapsed_ms(&self) -> u64 {
        millis(self.started.lock().elapsed())
    }

    /// Adds an image to the reply.
    pub fn attach(&self, picture: Picture) {
        self.pictures.lock().push(picture);
    }
}
