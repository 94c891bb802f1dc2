//! The frames of a trace. Calls order them and go on; one task encodes them.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_compositor::{Frame, Scene};
use diorama_geometry::{Rect, Size};
use diorama_vision::{Encoder, Format};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{BoxFuture, Shared, maybe_done};
use image::RgbImage;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::display::{Display, caret};
use crate::off_thread;

const MAX_FRAMES: usize = 600;
const MAX_BYTES: usize = 16 << 20;
/// The pixels that may wait to be encoded. Beyond them a call goes without its picture, and is not held up.
const MAX_WAITING_PIXELS: u64 = 12_000_000;
/// Between calls, frames are this far apart, or as much further as keeps them to this share of a core.
const INTERVAL: Duration = Duration::from_millis(250);
const REST_PER_WORK: u32 = 20;

pub(super) struct Shot {
    /// Since the display opened.
    pub at: Duration,
    pub png: Vec<u8>,
    pub scene: Scene,
}

/// A call's claim on a frame. Claimed frames are the last to be dropped.
#[derive(Clone)]
pub(super) struct Still(Shared<oneshot::Receiver<Weak<Shot>>>);

impl Still {
    pub async fn shot(&self) -> Option<Arc<Shot>> {
        self.0.clone().await.ok()?.upgrade()
    }
}

struct Order {
    at: Duration,
    frame: BoxFuture<'static, Option<Frame>>,
    done: oneshot::Sender<Weak<Shot>>,
}

pub(super) struct Film {
    shots: Mutex<Vec<Arc<Shot>>>,
    orders: mpsc::Sender<Order>,
    /// Until the task takes it.
    inbox: Mutex<Option<mpsc::Receiver<Order>>>,
}

impl Film {
    pub fn new(screen: Size) -> Self {
        let (orders, inbox) =
            mpsc::channel((MAX_WAITING_PIXELS / Rect::from(screen).area().max(1)).clamp(2, 16) as usize);
        Self { shots: Mutex::default(), orders, inbox: Mutex::new(Some(inbox)) }
    }

    pub fn shots(&self) -> Vec<Arc<Shot>> {
        self.shots.lock().clone()
    }

    /// Makes room by thinning out the frames between calls, and only then by forgetting the oldest.
    fn push(&self, shot: Arc<Shot>) {
        let mut shots = self.shots.lock();
        shots.push(shot);
        let is_over = |shots: &[Arc<Shot>]| {
            shots.len() > MAX_FRAMES || shots.iter().map(|it| it.png.len()).sum::<usize>() > MAX_BYTES
        };
        while shots.len() > 1 && is_over(&shots) {
            let unclaimed = (1..shots.len() - 1).filter(|&index| Arc::weak_count(&shots[index]) == 0);
            let least_missed = unclaimed.min_by_key(|&index| shots[index + 1].at.saturating_sub(shots[index - 1].at));
            shots.remove(least_missed.unwrap_or(0));
        }
    }
}

/// Has the screen kept as it is now, without waiting for that.
pub(super) fn order_still(display: &Arc<Display>) -> Option<Still> {
    display.trace.film.orders.try_reserve().ok().map(|place| order(display, place))
}

/// Has the screen kept as it is now, and waits for that and for every earlier order.
pub(super) async fn catch_up(display: &Arc<Display>) {
    if let Ok(place) = display.trace.film.orders.reserve().await {
        order(display, place).shot().await;
    }
}

fn order(display: &Arc<Display>, place: mpsc::Permit<'_, Order>) -> Still {
    let subject = display.clone();
    let mut capture = Box::pin(maybe_done(async move { subject.frame().await.ok() }));
    // The first poll sends the request, which puts it ahead of whatever input the call sends next.
    capture.as_mut().now_or_never();
    let frame = async move {
        capture.as_mut().await;
        capture.as_mut().take_output().flatten()
    };
    let (done, still) = oneshot::channel();
    place.send(Order { at: display.trace.started.elapsed(), frame: frame.boxed(), done });
    Still(still.shared())
}

pub(super) async fn run(display: &Display) {
    let Some(mut inbox) = display.trace.film.inbox.lock().take() else { return };
    let mut camera = Camera { display, encoder: Encoder::default(), last: None };
    let mut activity = display.activity();
    activity.mark_changed();
    let mut next_look = Instant::now();
    loop {
        let change = async {
            sleep_until(next_look).await;
            activity.changed().await
        };
        tokio::select! {
            biased;
            Some(Order { at, frame, done }) = inbox.recv() => {
                let Some(frame) = frame.await else { continue };
                if let Some(shot) = camera.keep(frame, at, RgbImage::ne).await {
                    let _ = done.send(Arc::downgrade(&shot));
                }
            }
            Ok(()) = change => {
                let began = Instant::now();
                // The first capture costs the memory of two screens, which a display that was never used can save.
                if camera.last.is_none() && display.compositor.last_scene().layers.is_empty() {
                    next_look = began + INTERVAL;
                    continue;
                }
                if let Ok(frame) = display.frame().await {
                    camera.keep(frame, began - display.trace.started, |before, after| caret::change(before, after).is_some()).await;
                }
                next_look = Instant::now() + (began.elapsed() * REST_PER_WORK).clamp(INTERVAL, INTERVAL * REST_PER_WORK);
            }
            else => return,
        }
    }
}

struct Camera<'a> {
    display: &'a Display,
    encoder: Encoder,
    last: Option<(Arc<RgbImage>, Arc<Shot>)>,
}

impl Camera<'_> {
    /// The shot that shows `frame`: a new one if it `differs` from the last.
    async fn keep(
        &mut self,
        frame: Frame,
        at: Duration,
        differs: fn(&RgbImage, &RgbImage) -> bool,
    ) -> Option<Arc<Shot>> {
        let Frame { image, scene } = self.display.trace.policy.blank(self.display, frame);
        if let Some((_, shot)) = self.last.as_ref().filter(|(last, _)| Arc::ptr_eq(last, &image)) {
            return Some(shot.clone());
        }
        let (mut encoder, last, pixels) = (std::mem::take(&mut self.encoder), self.last.clone(), image.clone());
        let encode = move || {
            let is_new = last.is_none_or(|(last, _)| differs(&last, &pixels));
            (is_new.then(|| encoder.encode(&pixels, Format::Png)), encoder)
        };
        let png;
        (png, self.encoder) = off_thread(encode).await.ok()?;
        if let Some(png) = png {
            let shot = Arc::new(Shot { at, png: png.ok()?, scene });
            self.display.trace.film.push(shot.clone());
            self.last = Some((image, shot));
        }
        self.last.as_ref().map(|(_, shot)| shot.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_film_is_thinned_evenly_and_keeps_the_frames_of_calls() {
        let size = Size::new(64, 64);
        let scene = || Scene::empty(size, diorama_compositor::Scale::ONE);
        let shot =
            |second| Arc::new(Shot { at: Duration::from_secs(second), png: vec![0; MAX_BYTES / 50], scene: scene() });
        let film = Film::new(size);
        let mut claims = Vec::new();
        for shot in (0..1000).map(shot) {
            claims.extend((shot.at.as_secs() % 100 == 7).then(|| Arc::downgrade(&shot)));
            film.push(shot);
        }
        let shots = film.shots();
        assert_eq!(shots.len(), 50);
        assert!(claims.iter().all(|claim| claim.upgrade().is_some()));
        assert!(shots.windows(2).all(|pair| pair[1].at - pair[0].at < Duration::from_secs(60)));
    }
}
