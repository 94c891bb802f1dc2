//! The displays of one process, by id.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use diorama_vision::Reader;
use futures::future::join_all;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{Semaphore, watch};
use tokio_util::task::TaskTracker;

use crate::directory::{Claim, Directory, next_caller};
use crate::display::{Display, Opening};
use crate::processes::descriptors::{self, Newcomer};
use crate::trace::{self, Secrets};
use crate::{Code, OrFail, Profile, Result};

const MAX_DISPLAYS: usize = 128;

#[derive(Clone)]
pub struct Supervisor(Arc<Inner>);

struct Inner {
    displays: watch::Sender<Vec<Arc<Display>>>,
    places: Arc<Semaphore>,
    /// Ids are not used twice, so that a stale one never reaches another display.
    last_number: AtomicU32,
    closing: TaskTracker,
    reader: Reader,
    /// For all displays, since a call that opens one can hold a secret, and an app can pass one on.
    secrets: Secrets,
    keeps_closing_windows: AtomicBool,
    profile: Arc<Profile>,
    /// `None` for a supervisor whose displays no other process can find.
    door: Option<ControlHandler>,
}

type ControlHandler = Box<dyn Fn(Supervisor, UnixStream) + Send + Sync>;

impl Supervisor {
    /// Starts nothing until a display is opened. `profile` binds every call, whoever makes it, and `door` serves each
    /// connection to a display's control socket.
    pub fn new(profile: Arc<Profile>, door: impl Fn(Supervisor, UnixStream) + Send + Sync + 'static) -> Self {
        Self::with(profile, Some(Box::new(door)))
    }

    /// For `doctor`: its displays are not listed, take none of the user's ids, and serve no connection.
    pub(crate) fn unlisted() -> Self {
        Self::with(Arc::default(), None)
    }

    fn with(profile: Arc<Profile>, door: Option<ControlHandler>) -> Self {
        Self(Arc::new(Inner {
            displays: watch::Sender::default(),
            places: Arc::new(Semaphore::new(MAX_DISPLAYS)),
            last_number: AtomicU32::new(0),
            closing: TaskTracker::new(),
            reader: Reader::new(),
            secrets: Secrets::default(),
            keeps_closing_windows: AtomicBool::new(false),
            profile,
            door,
        }))
    }

    pub(crate) fn profile(&self) -> &Arc<Profile> {
        &self.0.profile
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.0.reader
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.0.secrets
    }

    /// Has the displays that are opened from now on keep each window's last look, for a report.
    pub fn keep_closing_windows(&self) {
        self.0.keeps_closing_windows.store(true, Ordering::Relaxed);
    }

    pub(crate) fn keeps_closing_windows(&self) -> bool {
        self.0.keeps_closing_windows.load(Ordering::Relaxed)
    }

    /// Oldest first.
    pub(crate) fn displays(&self) -> Vec<Arc<Display>> {
        self.0.displays.borrow().clone()
    }

    pub(crate) fn display(&self, id: Option<&str>) -> Result<Arc<Display>> {
        let displays = self.displays();
        let ids = displays.iter().map(|display| display.id.as_str()).collect::<Vec<_>>();
        let found = match (id, displays.as_slice()) {
            (None, [only]) => Some(only),
            (None, []) => None,
            (None, _) => {
                let message = format!("Several displays are open: {}. Say which with `id`.", ids.join(", "));
                return Err(Code::Ambiguous.because(message).with("displays", ids));
            }
            (Some(id), _) => displays.iter().find(|display| display.id == id),
        };
        found.cloned().ok_or_else(|| {
            let missing = id.map_or("No display is open.".to_owned(), |id| format!("There is no display {id:?}."));
            match ids.is_empty() {
                true => Code::NoDisplay.because(missing).and("Open one with display_open."),
                false => Code::NoDisplay.because(missing).and(format_args!("These are open: {}.", ids.join(", "))),
            }
        })
    }

    /// Starts a display. Calls reach it once it is [published](Self::publish).
    pub(crate) async fn start(&self, name: Option<String>, opening: Opening) -> Result<(Display, UnixListener)> {
        descriptors::check_room(Newcomer::Display)?;
        let place = self.0.places.clone().try_acquire_owned().map_err(|_| {
            Code::Limit.because(format!("{MAX_DISPLAYS} displays are open, which is the limit. Close one first."))
        })?;
        let supervisor = self.clone();
        let Claim { id, listener, socket } = crate::off_thread(move || supervisor.claim(name)).await??;
        let listener = UnixListener::from_std(listener).or_fail(Code::Internal, "Cannot watch the control socket")?;
        Ok((Display::start(id, opening, socket, place).await?, listener))
    }

    fn claim(&self, name: Option<String>) -> Result<Claim> {
        let directory = Directory::open()?;
        if self.0.door.is_none() {
            return directory.claim_unlisted("doctor");
        }
        let claim = match &name {
            Some(name) => directory.claim([name.clone()]),
            None => directory.claim(std::iter::repeat_with(|| {
                format!("d{}", self.0.last_number.fetch_add(1, Ordering::Relaxed) + 1)
            })),
        };
        claim?.ok_or_else(|| {
            let name = name.unwrap_or_default();
            Code::InvalidArgument
                .because(format!("A display with the id {name:?} is already open. Choose another, or close it."))
        })
    }

    pub(crate) fn publish(&self, display: Display, listener: UnixListener) -> Arc<Display> {
        let display = Arc::new(display);
        self.0.displays.send_modify(|displays| displays.push(display.clone()));
        let closed = display.closed.clone();
        tokio::spawn(closed.clone().run_until_cancelled_owned(display.clone().follow_keeper()));
        tokio::spawn(closed.clone().run_until_cancelled_owned(trace::record(display.clone())));
        tokio::spawn(closed.run_until_cancelled_owned(self.clone().answer(listener)));
        display
    }

    async fn answer(self, listener: UnixListener) {
        while let Some(door) = &self.0.door {
            door(self.clone(), next_caller(&listener).await);
        }
    }

    /// Closes displays side by side. The closing goes on even if the future is dropped.
    pub(crate) async fn close(&self, displays: Vec<Arc<Display>>) {
        let tasks = displays.into_iter().map(|display| {
            let id = display.id.clone();
            let task = self.0.closing.spawn(async move { display.close().await });
            self.0.displays.send_modify(|open| open.retain(|other| other.id != id));
            task
        });
        join_all(tasks).await;
    }

    /// Closes every display, and answers when nothing is left of any.
    pub async fn shut_down(&self) {
        self.0.places.close();
        self.close(self.displays()).await;
        self.0.closing.close();
        self.0.closing.wait().await;
    }

    /// Shuts another supervisor down in the background. Our own [`Self::shut_down`] waits for that.
    pub(crate) fn shut_down_later(&self, other: Self) {
        self.0.closing.spawn(async move { other.shut_down().await });
    }

    /// Answers once no display is open.
    pub async fn emptied(&self) {
        // The sender is ours, so the channel cannot close.
        let _ = self.0.displays.subscribe().wait_for(Vec::is_empty).await;
    }
}
