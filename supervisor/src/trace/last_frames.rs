//! The last frame of each window, for reports: after an app has crashed, the screen itself is empty.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Cursor, Window, WindowId};
use diorama_display::{Capture, Event, is_hidden};
use diorama_process::off_thread;
use diorama_vision::{Encoder, Format};
use tokio::time::{Instant, sleep};

use super::Trace;

const INTERVAL: Duration = Duration::from_millis(20);
/// A covered window has to be rendered by itself, which costs more.
const COVERED_INTERVAL: Duration = Duration::from_millis(500);
const MAX_OPEN: usize = 16;
const MAX_CLOSED: usize = 50;
const MAX_CLOSED_BYTES: usize = 8 << 20;

pub(crate) struct LastFrame {
    pub window: Window,
    /// Since the display opened. `None` for a window that is still there.
    pub closed: Option<Duration>,
    pub png: Vec<u8>,
}

#[derive(Default)]
pub(super) struct LastFrames {
    open: BTreeMap<WindowId, OpenWindow>,
    closed: VecDeque<Arc<LastFrame>>,
}

#[derive(Clone)]
struct OpenWindow {
    window: Window,
    capture: Capture,
    captured_at: Instant,
}

impl Trace {
    pub(super) async fn record_last_frames(&self) -> Option<()> {
        let last_frames = self.last_frames.as_ref()?;
        let mut events = self.display.subscribe(&[Event::Damage, Event::Windows]);
        loop {
            events.clear();
            let is_behind = last_frames.lock().await.update(self).await;
            sleep(INTERVAL).await;
            tokio::select! {
                _ = events.next() => {}
                () = sleep(COVERED_INTERVAL), if is_behind => {}
            }
        }
    }

    /// Captures the windows now. An action does that first, since it may close a window that opened or changed after
    /// the last capture: on a busy machine those can be seconds apart.
    pub async fn update_last_frames(&self) {
        if let Some(last_frames) = &self.last_frames {
            last_frames.lock().await.update(self).await;
        }
    }

    /// The closed windows in the order of their closing, and then the open ones.
    pub(super) async fn last_frames(&self) -> Vec<Arc<LastFrame>> {
        let Some(last_frames) = &self.last_frames else { return Vec::new() };
        let mut last_frames = last_frames.lock().await;
        last_frames.update(self).await;
        let mut all = Vec::from(last_frames.closed.clone());
        for open in last_frames.open.values() {
            all.extend(open.clone().encode(None).await);
        }
        all
    }
}

impl LastFrames {
    /// Returns whether a covered window was skipped, and so needs another update.
    async fn update(&mut self, trace: &Trace) -> bool {
        let Ok(screen) = trace.view().frame(Cursor::Hidden).await else { return false };
        for (_, gone) in self.open.extract_if(.., |id, _| screen.scene.window(*id).is_none()).collect::<Vec<_>>() {
            self.closed.extend(gone.encode(Some(trace.started.elapsed())).await);
        }
        while self.closed.len() > MAX_CLOSED
            || self.closed.iter().map(|it| it.png.len()).sum::<usize>() > MAX_CLOSED_BYTES
        {
            self.closed.pop_front();
        }

        // A rootful X server may have painted over a window before we hear that it has closed.
        trace.display.compositor.catch_up_with_x11().await;
        let (later, mut is_behind) = (trace.display.compositor.last_scene(), false);
        for window in &screen.scene.windows {
            let capture = match self.open.get(&window.id) {
                Some(_) if later.window(window.id).is_none() => continue,
                None if self.open.len() == MAX_OPEN => continue,
                _ if !is_hidden(&screen.scene, window.id) => Capture::from(screen.clone()).narrowed_to(window.id),
                Some(open) if open.captured_at.elapsed() < COVERED_INTERVAL => {
                    is_behind = true;
                    continue;
                }
                _ => trace.view().capture_window(window, Cursor::Hidden).await.ok(),
            };
            let open =
                |capture| (window.id, OpenWindow { window: window.clone(), capture, captured_at: Instant::now() });
            self.open.extend(capture.map(open));
        }
        is_behind
    }
}

impl OpenWindow {
    async fn encode(self, closed: Option<Duration>) -> Option<Arc<LastFrame>> {
        let Self { window, capture, .. } = self;
        let png = off_thread(move || Encoder::default().encode(&capture.cropped(), Format::Png)).await.ok()?.ok()?;
        Some(Arc::new(LastFrame { window, closed, png }))
    }
}
