//! The open displays of one process, each with its subscribers: the trace, rules and viewers.

mod events;
mod registry;

use std::ops::Deref;
use std::sync::Arc;

use diorama_display::Display;
use diorama_vision::Encoder;
pub(crate) use events::{Events, Firing, RuleState};
use parking_lot::Mutex;
pub(crate) use registry::{Displays, OpenOptions};
use tempfile::TempPath;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;

use crate::control::ControlState;
use crate::policy::Profile;
use crate::trace::Trace;

pub(crate) struct OpenDisplay {
    display: Arc<Display>,
    pub title: String,
    /// The profile of the caller that opened it, which applies to all later calls from any client.
    pub profile: Arc<Profile>,
    /// Remembers the last screenshot, so that the next is encoded only where it differs.
    pub encoder: Arc<Mutex<Encoder>>,
    pub trace: Trace,
    pub rules: Mutex<RuleState>,
    pub control: ControlState,
    /// The viewer that `visible` started.
    pub viewer: Mutex<Option<ViewerProcess>>,
    /// The control socket and the permit that counts towards the limit on displays, released on closing.
    claims: Mutex<Option<(TempPath, OwnedSemaphorePermit)>>,
}

/// Each token is cancelled once its event has occurred.
#[derive(Clone, Default)]
pub(crate) struct ViewerProcess {
    pub appeared: CancellationToken,
    pub dismissed: CancellationToken,
    pub ended: CancellationToken,
}

impl Deref for OpenDisplay {
    type Target = Display;

    fn deref(&self) -> &Display {
        &self.display
    }
}

impl OpenDisplay {
    pub async fn close(&self) {
        tokio::join!(self.display.close(), self.hide());
        self.claims.lock().take();
    }

    pub fn is_visible(&self) -> bool {
        self.viewer.lock().as_ref().is_some_and(|viewer| !viewer.ended.is_cancelled())
    }

    /// Ends the viewer that `visible` started. Those that a person opened stay.
    pub async fn hide(&self) {
        let viewer = self.viewer.lock().clone();
        if let Some(viewer) = viewer {
            viewer.dismissed.cancel();
            viewer.ended.cancelled().await;
        }
    }
}
