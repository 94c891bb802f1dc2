//! The frames of a trace. Calls request them without waiting, and one task encodes them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_compositor::{Cursor, Frame, Scene};
use diorama_display::{Event, change_beyond_caret};
use diorama_geometry::{Rect, Size};
use diorama_process::off_thread;
use diorama_vision::{Encoder, Format};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{BoxFuture, Shared, maybe_done};
use image::RgbImage;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::Trace;

const MAX_FRAMES: usize = 600;
const MAX_BYTES: usize = 16 << 20;
/// The limit on pixels queued for encoding. Beyond it a call gets no frame, and is not delayed.
const MAX_QUEUED_PIXELS: u64 = 12_000_000;
/// Between calls, frames are this far apart, or further if recording them would take over a twentieth of a core.
const INTERVAL: Duration = Duration::from_millis(250);
const PAUSE_FACTOR: u32 = 20;
/// Such a frame follows a change by this much, so that it delays no call which made the change or waits for it.
const DELAY: Duration = Duration::from_millis(16);

pub(crate) struct RecordedFrame {
    /// Since the display opened.
    pub at: Duration,
    pub png: Vec<u8>,
    pub scene: Scene,
}

/// A frame that a call has asked for. Such frames are the last to be dropped.
#[derive(Clone)]
pub(crate) struct FrameHandle(Shared<oneshot::Receiver<Weak<RecordedFrame>>>);

impl FrameHandle {
    pub(super) async fn frame(&self) -> Option<Arc<RecordedFrame>> {
        self.0.clone().await.ok()?.upgrade()
    }
}

struct Job {
    at: Duration,
    frame: BoxFuture<'static, Option<Frame>>,
    done: oneshot::Sender<Weak<RecordedFrame>>,
}

pub(super) struct Screencast {
    frames: Mutex<Vec<Arc<RecordedFrame>>>,
    jobs: mpsc::Sender<Job>,
    /// `None` once the recording task has taken it.
    queue: Mutex<Option<mpsc::Receiver<Job>>>,
}

impl Screencast {
    pub fn new(screen: Size) -> Self {
        let (jobs, queue) = mpsc::channel((MAX_QUEUED_PIXELS / Rect::from(screen).area().max(1)).clamp(2, 16) as usize);
        Self { frames: Mutex::default(), jobs, queue: Mutex::new(Some(queue)) }
    }

    /// Makes room by thinning out the frames between calls, and only then by dropping the oldest.
    fn push(&self, frame: Arc<RecordedFrame>) {
        let mut frames = self.frames.lock();
        frames.push(frame);
        let is_over = |frames: &[Arc<RecordedFrame>]| {
            frames.len() > MAX_FRAMES || frames.iter().map(|it| it.png.len()).sum::<usize>() > MAX_BYTES
        };
        while frames.len() > 1 && is_over(&frames) {
            let between_calls = (1..frames.len() - 1).filter(|&index| Arc::weak_count(&frames[index]) == 0);
            let densest = between_calls.min_by_key(|&index| frames[index + 1].at.saturating_sub(frames[index - 1].at));
            frames.remove(densest.unwrap_or(0));
        }
    }
}

impl Trace {
    /// Requests a frame of the current screen, without waiting for it.
    pub(super) fn request_frame(&self) -> Option<FrameHandle> {
        self.screencast.jobs.try_reserve().ok().map(|permit| self.enqueue(permit))
    }

    /// All frames, ending with the screen as it is now.
    pub(super) async fn frames_until_now(&self) -> Vec<Arc<RecordedFrame>> {
        if let Ok(permit) = self.screencast.jobs.reserve().await {
            self.enqueue(permit).frame().await;
        }
        self.screencast.frames.lock().clone()
    }

    fn enqueue(&self, permit: mpsc::Permit<'_, Job>) -> FrameHandle {
        let (display, filter) = (self.display.clone(), self.filter.clone());
        let mut capture = Box::pin(maybe_done(async move { display.view(&filter).frame(Cursor::Hidden).await.ok() }));
        // The first poll sends the request, which puts it ahead of whatever input the call sends next.
        capture.as_mut().now_or_never();
        let frame = async move {
            capture.as_mut().await;
            capture.as_mut().take_output().flatten()
        };
        let (done, recorded) = oneshot::channel();
        permit.send(Job { at: self.started.elapsed(), frame: frame.boxed(), done });
        FrameHandle(recorded.shared())
    }

    pub(super) async fn record_screencast(&self) {
        let Some(mut queue) = self.screencast.queue.lock().take() else { return };
        let mut encoder = FrameEncoder { screencast: &self.screencast, encoder: Encoder::default(), last: None };
        let mut frames = self.view().frames(Cursor::Hidden);
        let mut events = self.display.subscribe(&[Event::Damage, Event::Windows]);
        loop {
            // The first capture costs the memory of two screens, which a display that was never used can save.
            let is_unused = encoder.last.is_none() && self.display.compositor.last_scene().layers.is_empty();
            tokio::select! {
                biased;
                Some(Job { at, frame, done }) = queue.recv() => {
                    let Some(frame) = frame.await else { continue };
                    if let Some(recorded) = encoder.record(frame, at, RgbImage::ne).await {
                        let _ = done.send(Arc::downgrade(&recorded));
                    }
                }
                _ = events.next(), if is_unused => {}
                () = frames.changed().then(|()| tokio::time::sleep(DELAY)), if !is_unused => {
                    let began = Instant::now();
                    if let Ok(frame) = frames.next().await {
                        encoder.record(frame, began - self.started, |a, b| change_beyond_caret(a, b).is_some()).await;
                    }
                    let pause = (began.elapsed() * PAUSE_FACTOR).clamp(INTERVAL, INTERVAL * PAUSE_FACTOR);
                    frames.pause_until(Instant::now() + pause);
                }
            }
        }
    }
}

struct FrameEncoder<'a> {
    screencast: &'a Screencast,
    encoder: Encoder,
    last: Option<(Arc<RgbImage>, Arc<RecordedFrame>)>,
}

impl FrameEncoder<'_> {
    /// Returns the recorded frame that shows `frame`: a new one if it `differs` from the last.
    async fn record(
        &mut self,
        Frame { image, scene }: Frame,
        at: Duration,
        differs: fn(&RgbImage, &RgbImage) -> bool,
    ) -> Option<Arc<RecordedFrame>> {
        if let Some((_, recorded)) = self.last.as_ref().filter(|(last, _)| Arc::ptr_eq(last, &image)) {
            return Some(recorded.clone());
        }
        let (mut encoder, last, pixels) = (std::mem::take(&mut self.encoder), self.last.clone(), image.clone());
        let encode = move || {
            let is_new = last.is_none_or(|(last, _)| differs(&last, &pixels));
            (is_new.then(|| encoder.encode(&pixels, Format::Png)), encoder)
        };
        let png;
        (png, self.encoder) = off_thread(encode).await.ok()?;
        if let Some(png) = png {
            let recorded = Arc::new(RecordedFrame { at, png: png.ok()?, scene });
            self.screencast.push(recorded.clone());
            self.last = Some((image, recorded));
        }
        self.last.as_ref().map(|(_, recorded)| recorded.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_screencast_is_thinned_evenly_and_keeps_the_frames_of_calls() {
        let size = Size::new(64, 64);
        let (scene, png) = (Scene::empty(size, diorama_compositor::Scale::ONE), vec![0; MAX_BYTES / 50]);
        let frame = |second| RecordedFrame { at: Duration::from_secs(second), png: png.clone(), scene: scene.clone() };
        let screencast = Screencast::new(size);
        let mut claims = Vec::new();
        for frame in (0..1000).map(frame).map(Arc::new) {
            claims.extend((frame.at.as_secs() % 100 == 7).then(|| Arc::downgrade(&frame)));
            screencast.push(frame);
        }
        let frames = screencast.frames.lock();
        assert_eq!(frames.len(), 50);
        assert!(claims.iter().all(|claim| claim.upgrade().is_some()));
        assert!(frames.windows(2).all(|pair| pair[1].at - pair[0].at < Duration::from_secs(60)));
    }
}
