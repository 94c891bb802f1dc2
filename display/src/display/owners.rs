//! Which app each window belongs to, and watching the processes behind windows for crashes.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use diorama_compositor::{Window, WindowId};
use diorama_process::tree::Process;
use diorama_process::{App, AppId, Processes};
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use lru::LruCache;
use parking_lot::Mutex;

use super::Display;
use crate::events::Event;

const CACHED_WINDOWS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();

pub(super) struct Owners {
    processes: Arc<Processes>,
    /// Cached, because every input event needs it and a lookup walks `/proc`.
    cache: Mutex<LruCache<WindowId, AppId>>,
}

impl Owners {
    pub fn new(processes: Arc<Processes>) -> Self {
        Self { processes, cache: Mutex::new(LruCache::new(CACHED_WINDOWS)) }
    }

    pub fn app_of(&self, window: &Window) -> Option<App> {
        let find = || window.pid.and_then(|pid| self.processes.app_of(pid)).ok_or(());
        self.processes.app(*self.cache.lock().try_get_or_insert(window.id, find).ok()?)
    }
}

impl Display {
    /// Has the process behind each new window watched for a crash, and handles Wine's crash dialogs. It never returns.
    pub async fn watch_window_owners(&self) {
        let mut events = self.subscribe(&[Event::Windows]);
        let (mut known, mut debuggers) = (BTreeSet::new(), BTreeSet::new());
        let mut dialogs = FuturesUnordered::new();
        loop {
            let windows = self.scene().await.map(|scene| scene.windows).unwrap_or_default();
            known.retain(|id| windows.iter().any(|window| window.id == *id));
            debuggers.retain(|&pid| Process::find(pid).is_some());
            for window in windows {
                let is_new = !known.contains(&window.id);
                let Some((app, pid)) = is_new.then(|| self.app_of(&window)).flatten().zip(window.pid) else { continue };
                known.insert(window.id);
                if !Process::find(pid).is_some_and(|process| process.is_wine_crash_debugger()) {
                    self.processes.watch_window_owner(app.id, pid);
                } else if debuggers.insert(pid) {
                    dialogs.push(async move { self.dismiss_crash_dialog(app.id, &window).await });
                }
            }
            tokio::select! {
                _ = events.next() => {}
                Some(()) = dialogs.next() => {}
            }
        }
    }
}
