//! The state that all calls in one process share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use diorama_vision::Reader;
use tokio::net::{UnixListener, UnixStream};

use super::Catalog;
use crate::caller::Caller;
use crate::directory::accept_connection;
use crate::displays::{Displays, OpenDisplay};
use crate::policy::{Policy, Profile};
use crate::secrets::Secrets;

/// Serves one connection to a display's control socket.
type ConnectionHandler = Box<dyn Fn(Supervisor, UnixStream) + Send + Sync>;

#[derive(Clone)]
pub struct Supervisor(Arc<Inner>);

struct Inner {
    catalog: Catalog,
    displays: Arc<Displays>,
    reader: Arc<Reader>,
    /// For all displays, since a call that opens one can hold a secret, and an app can pass one on.
    secrets: Secrets,
    keeps_last_frames: AtomicBool,
    profile: Arc<Profile>,
    on_connection: Option<ConnectionHandler>,
}

impl Supervisor {
    /// With no `on_connection`, its displays are not listed and take none of the user's ids.
    pub(crate) fn with(catalog: Catalog, profile: Arc<Profile>, on_connection: Option<ConnectionHandler>) -> Self {
        let (displays, reader) = (Displays::new(on_connection.is_some()).into(), Reader::new().into());
        let (secrets, keeps_last_frames) = Default::default();
        Self(Arc::new(Inner { catalog, displays, reader, secrets, keeps_last_frames, profile, on_connection }))
    }

    pub(crate) fn catalog(&self) -> Catalog {
        self.0.catalog
    }

    pub(crate) fn displays(&self) -> &Arc<Displays> {
        &self.0.displays
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.0.reader
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.0.secrets
    }

    /// Our own profile, the caller's and that of the display's opener together.
    pub(crate) fn policy(&self, caller: &Caller, display: Option<&OpenDisplay>) -> Policy {
        let opener = display.map(|display| display.profile.clone());
        Policy::of([self.0.profile.clone(), caller.profile.clone()].into_iter().chain(opener))
    }

    /// Makes displays that are opened from now on keep each window's last frame, for a report.
    pub fn keep_last_frames(&self) {
        self.0.keeps_last_frames.store(true, Ordering::Relaxed);
    }

    pub(crate) fn keeps_last_frames(&self) -> bool {
        self.0.keeps_last_frames.load(Ordering::Relaxed)
    }

    /// Lets calls reach a display that has started, here and through its control socket.
    pub(crate) fn publish(&self, display: OpenDisplay, listener: UnixListener) -> Arc<OpenDisplay> {
        let (display, supervisor) = (self.0.displays.insert(display), self.clone());
        tokio::spawn(display.closed().clone().run_until_cancelled_owned(async move {
            while let Some(on_connection) = &supervisor.0.on_connection {
                on_connection(supervisor.clone(), accept_connection(&listener).await);
            }
        }));
        display
    }

    /// Closes every display, and waits until all are cleaned up.
    pub async fn shut_down(&self) {
        self.0.displays.shut_down().await;
    }

    pub async fn wait_until_empty(&self) {
        self.0.displays.wait_until_empty().await;
    }
}
