//! Which app each window belongs to.

use std::num::NonZeroUsize;
use std::sync::Arc;

use diorama_compositor::{Window, WindowId};
use diorama_process::{App, AppId, Processes};
use lru::LruCache;
use parking_lot::Mutex;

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
