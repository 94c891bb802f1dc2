//! How each window looked last. An app that fails takes its windows with it, and leaves an empty screen.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Window, WindowId};
use diorama_geometry::Size;
use diorama_vision::{Encoder, Format};
use tokio::time::Instant;

use crate::aim::{Sight, is_hidden};
use crate::display::Display;
use crate::off_thread;

const PACE: Duration = Duration::from_millis(20);
/// A covered window has to be drawn by itself, which costs more.
const COVERED_PACE: Duration = Duration::from_millis(500);
const MAX_OPEN: usize = 16;
const MAX_CLOSED: usize = 50;
const MAX_CLOSED_BYTES: usize = 8 << 20;

pub(super) struct Portrait {
    pub window: Window,
    /// Since the display opened. `None` for a window that is still there.
    pub closed: Option<Duration>,
    pub png: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Portraits {
    open: BTreeMap<WindowId, Sitter>,
    closed: VecDeque<Arc<Portrait>>,
}

#[derive(Clone)]
struct Sitter {
    window: Window,
    sight: Sight,
    seen: Instant,
}

pub(super) async fn run(display: &Display) {
    let Some(portraits) = &display.trace.portraits else { return };
    let mut activity = display.activity();
    loop {
        let is_behind = portraits.lock().await.refresh(display).await;
        tokio::time::sleep(PACE).await;
        tokio::select! {
            Ok(()) = activity.changed() => {}
            () = tokio::time::sleep(COVERED_PACE), if is_behind => {}
            else => return,
        }
    }
}

impl Portraits {
    /// The closed windows in the order of their closing, and then the open ones.
    pub async fn all(&mut self, display: &Display) -> Vec<Arc<Portrait>> {
        self.refresh(display).await;
        let mut all = Vec::from(self.closed.clone());
        for sitter in self.open.values() {
            all.extend(sitter.clone().paint(None).await);
        }
        all
    }

    /// Answers whether a covered window was passed over, and so needs another look.
    async fn refresh(&mut self, display: &Display) -> bool {
        let Ok(screen) = display.frame().await else { return false };
        let is_gone = |id: &WindowId, _: &mut Sitter| !screen.scene.windows.iter().any(|window| window.id == *id);
        for (_, sitter) in self.open.extract_if(.., is_gone).collect::<Vec<_>>() {
            self.closed.extend(sitter.paint(Some(display.trace.started.elapsed())).await);
        }
        while self.closed.len() > MAX_CLOSED
            || self.closed.iter().map(|it| it.png.len()).sum::<usize>() > MAX_CLOSED_BYTES
        {
            self.closed.pop_front();
        }

        let mut is_behind = false;
        for window in &screen.scene.windows {
            let frame = match self.open.get(&window.id) {
                None if self.open.len() == MAX_OPEN => continue,
                _ if !is_hidden(&screen.scene, window.id) => Ok(screen.clone()),
                Some(sitter) if sitter.seen.elapsed() < COVERED_PACE => {
                    is_behind = true;
                    continue;
                }
                _ => display.ask(display.compositor.capture_window(window.id)).await,
            };
            let Ok(frame) = frame.map(|frame| display.trace.policy.blank(display, frame)) else { continue };
            let area = Size::from(frame.image.dimensions()).into();
            if let Some(sight) = (Sight { image: frame.image, scene: Some(frame.scene), area }).narrowed_to(window.id) {
                self.open.insert(window.id, Sitter { window: window.clone(), sight, seen: Instant::now() });
            }
        }
        is_behind
    }
}

impl Sitter {
    async fn paint(self, closed: Option<Duration>) -> Option<Arc<Portrait>> {
        let Self { window, sight, .. } = self;
        let encode = move || Encoder::default().encode(&diorama_vision::crop(&sight.image, sight.area), Format::Png);
        Some(Arc::new(Portrait { window, closed, png: off_thread(encode).await.ok()?.ok()? }))
    }
}
