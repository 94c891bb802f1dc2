//! Apps whose window shows before their tree does, because they are still joining the accessibility bus.

use std::collections::HashMap;
use std::time::Duration;

use diorama_compositor::{Window, WindowId};
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::frames::apps_of;
use super::session::Session;

/// For an app to find a bus that runs. Nothing shows that it is trying to, and some apps never do.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(1500);
/// For the registry to start and answer an app that has connected.
pub(super) const REGISTER_TIMEOUT: Duration = Duration::from_secs(10);
/// For an app that has joined to list a window that shows.
const LIST_TIMEOUT: Duration = Duration::from_secs(3);

/// When each was first read. `None` once it has had a tree.
#[derive(Default)]
pub(super) struct JoiningApps(Mutex<HashMap<Joiner, Option<Instant>>>);

#[derive(Eq, Hash, PartialEq)]
enum Joiner {
    Process(u32),
    Window(WindowId),
}

impl Joiner {
    fn of(window: &Window) -> Option<Self> {
        match window.app_kind().quirks().lists_windows_late {
            true => Some(Self::Window(window.id)),
            false => window.pid.map(Self::Process),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Joining {
    /// It may have a tree by this time.
    Possibly(Instant),
    /// It is on the bus and has no windows there yet. It is given up at this time.
    Certainly(Instant),
}

impl JoiningApps {
    pub fn record_joined(&self, window: &Window) {
        self.0.lock().extend(Joiner::of(window).map(|joiner| (joiner, None)));
    }

    /// For a window that has no tree. `None` if there is no reason to expect one.
    pub async fn check(&self, session: &Session, window: &Window) -> Option<Joining> {
        let (pid, quirks) = (window.pid?, window.app_kind().quirks());
        let first_read = (*self.0.lock().entry(Joiner::of(window)?).or_insert(Some(Instant::now())))?;
        if quirks.lists_windows_late {
            return Some(Joining::Possibly(first_read + LIST_TIMEOUT));
        }
        let last_try = first_read + REGISTER_TIMEOUT;
        if quirks.waits_for_registry && Instant::now() < last_try {
            let apps = apps_of(session, pid).await?;
            let tops = join_all(apps.iter().map(|app| session.children(app))).await;
            if tops.iter().any(|windows| !windows.is_empty()) {
                // It may have registered since the read, which is therefore worth one more try.
                self.record_joined(window);
                return Some(Joining::Possibly(last_try));
            } else if !apps.is_empty() {
                return Some(Joining::Certainly(last_try));
            }
        }
        quirks.waits_for_bus.then_some(Joining::Possibly(first_read + CONNECT_TIMEOUT))
    }
}
