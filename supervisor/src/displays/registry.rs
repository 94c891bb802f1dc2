//! Displays by id: starting, finding and closing them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use diorama_display::{Display, DisplayConfig};
use diorama_error::{Code, OrFail, Result};
use diorama_process::descriptors::{self, Consumer};
use diorama_process::off_thread;
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::net::UnixListener;
use tokio::sync::{Semaphore, watch};
use tokio_util::task::TaskTracker;

use super::OpenDisplay;
use crate::directory::{Claim, Directory};
use crate::policy::{Policy, Profile};
use crate::trace::Trace;

const MAX_DISPLAYS: usize = 512;

pub(crate) struct OpenOptions {
    pub id: Option<String>,
    pub title: Option<String>,
    pub config: DisplayConfig,
    pub profile: Arc<Profile>,
    /// Restricts what the trace records.
    pub policy: Policy,
    pub keeps_last_frames: bool,
}

pub(crate) struct Displays {
    open: watch::Sender<Vec<Arc<OpenDisplay>>>,
    permits: Arc<Semaphore>,
    /// Ids are not used twice, so that a stale one never reaches another display.
    last_number: AtomicU32,
    closing: TaskTracker,
    /// Whether other processes can find them.
    are_listed: bool,
}

impl Displays {
    pub fn new(are_listed: bool) -> Self {
        let (open, last_number, closing) = Default::default();
        Self { open, permits: Arc::new(Semaphore::new(MAX_DISPLAYS)), last_number, closing, are_listed }
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Arc<OpenDisplay>> {
        self.open.borrow().clone()
    }

    /// The display with this id or, with none, the only one.
    pub fn find(&self, id: Option<&str>) -> Result<Arc<OpenDisplay>> {
        let displays = self.all();
        let ids = displays.iter().map(|display| display.id()).collect::<Vec<_>>();
        let found = match (id, displays.as_slice()) {
            (None, [] | [_]) => displays.first(),
            (None, _) => {
                let message = format!("Several displays are open: {}. Say which with `id`.", ids.join(", "));
                return Err(Code::Ambiguous.because(message).with("displays", ids));
            }
            (Some(id), _) => displays.iter().find(|display| display.id() == id),
        };
        found.cloned().ok_or_else(|| {
            let missing = id.map_or("No display is open.".to_owned(), |id| format!("There is no display {id:?}."));
            match ids.is_empty() {
                true => Code::NoDisplay.because(missing).and("Open one with display_open."),
                false => Code::NoDisplay.because(missing).and(format_args!("These are open: {}.", ids.join(", "))),
            }
        })
    }

    /// Starts a display, and binds its control socket. Calls reach it once it is [inserted](Self::insert).
    pub async fn start(self: &Arc<Self>, options: OpenOptions) -> Result<(OpenDisplay, UnixListener)> {
        let OpenOptions { id, title, mut config, profile, policy, keeps_last_frames } = options;
        descriptors::check_capacity(Consumer::Display)?;
        let permit = self.permits.clone().try_acquire_owned().map_err(|_| {
            Code::Limit.because(format!("{MAX_DISPLAYS} displays are open, which is the limit. Close one first."))
        })?;
        let displays = self.clone();
        let Claim { id, listener, socket } = off_thread(move || displays.claim(id)).await??;
        let listener = UnixListener::from_std(listener).or_fail(Code::Internal, "Cannot watch the control socket")?;
        let title = title.unwrap_or_else(|| format!("Diorama {id}"));
        config.setup.display = id;
        config.setup.also_remove.push(socket.to_path_buf());
        let display = Arc::new(Display::start(config).await?);
        let (trace, claims) =
            (Trace::new(display.clone(), policy, keeps_last_frames), Mutex::new(Some((socket, permit))));
        let (encoder, rules, control, viewer) = Default::default();
        Ok((OpenDisplay { display, title, profile, encoder, trace, rules, control, viewer, claims }, listener))
    }

    fn claim(&self, id: Option<String>) -> Result<Claim> {
        let directory = Directory::open()?;
        let next_id = || format!("d{}", self.last_number.fetch_add(1, Ordering::Relaxed) + 1);
        let claim = match &id {
            _ if !self.are_listed => return directory.claim_unlisted("doctor"),
            Some(id) => directory.claim([id.clone()]),
            None => directory.claim(std::iter::repeat_with(next_id)),
        };
        claim?.ok_or_else(|| {
            let id = id.unwrap_or_default();
            Code::InvalidArgument
                .because(format!("A display with the id {id:?} is already open. Choose another, or close it."))
        })
    }

    /// Lists a display, and starts its trace.
    pub fn insert(&self, display: OpenDisplay) -> Arc<OpenDisplay> {
        let display = Arc::new(display);
        self.open.send_modify(|open| open.push(display.clone()));
        let running = display.clone();
        tokio::spawn(async move {
            let (keeper, owners) = (running.stop_if_keeper_dies(), running.watch_window_owners());
            running.while_open(async { tokio::join!(keeper, owners, running.trace.record()) }).await
        });
        display
    }

    /// Closes displays concurrently. The closing continues even if the future is dropped.
    pub async fn close(&self, displays: Vec<Arc<OpenDisplay>>) {
        let tasks = displays.into_iter().map(|display| {
            let closing = display.clone();
            let task = self.closing.spawn(async move { closing.close().await });
            self.open.send_modify(|open| open.retain(|other| !Arc::ptr_eq(other, &display)));
            task
        });
        join_all(tasks).await;
    }

    pub async fn shut_down(&self) {
        self.permits.close();
        self.close(self.all()).await;
        self.closing.close();
        self.closing.wait().await;
    }

    /// Shuts other displays down in the background. Our own [`Self::shut_down`] waits for that.
    pub fn shut_down_later(&self, other: Arc<Self>) {
        self.closing.spawn(async move { other.shut_down().await });
    }

    pub async fn wait_until_empty(&self) {
        // The sender is ours, so the channel cannot close.
        let _ = self.open.subscribe().wait_for(Vec::is_empty).await;
    }
}
