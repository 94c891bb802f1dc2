//! What the handle can read without a request to the display's thread.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use image::RgbImage;

use crate::render::RowVersions;
use crate::{Config, Scene, X11Server};

/// Why a display has ended, unless it has failed.
pub const CLOSED: &str = "it was closed";

pub struct Status {
    x11: Mutex<Option<X11Server>>,
    scene: Mutex<Arc<Scene>>,
    /// Those of the last capture.
    row_versions: Mutex<RowVersions>,
    /// Whether X11 clients are likely to send input themselves, so that ours must first wait to learn of theirs.
    pub expects_xtest: AtomicBool,
    end: Shared<oneshot::Receiver<String>>,
}

impl Status {
    /// `end` gets the reason when the display has ended.
    pub fn new(config: &Config, end: oneshot::Receiver<String>) -> Self {
        let scene = Scene { monitors: config.monitors.clone(), ..Scene::empty(config.monitors.screen(), config.scale) };
        Self {
            x11: Mutex::new(None),
            scene: Mutex::new(Arc::new(scene)),
            row_versions: Mutex::default(),
            expects_xtest: config.is_rootful().into(),
            end: end.shared(),
        }
    }

    pub fn x11(&self) -> Option<X11Server> {
        lock(&self.x11).clone()
    }

    pub fn set_x11(&self, server: X11Server) {
        *lock(&self.x11) = Some(server);
    }

    pub fn scene(&self) -> Arc<Scene> {
        lock(&self.scene).clone()
    }

    pub fn replace_scene(&self, scene: Arc<Scene>) -> Arc<Scene> {
        std::mem::replace(&mut lock(&self.scene), scene)
    }

    pub fn row_versions(&self, image: &Arc<RgbImage>) -> Option<Arc<Vec<u64>>> {
        lock(&self.row_versions).of(image)
    }

    pub fn set_row_versions(&self, versions: RowVersions) {
        *lock(&self.row_versions) = versions;
    }

    /// Waits until the display has ended and cleaned up, and returns why it ended.
    pub async fn ended(&self) -> String {
        self.end.clone().await.unwrap_or_else(|_| CLOSED.to_owned())
    }
}

/// Each value is replaced whole, so a panic cannot leave one half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
