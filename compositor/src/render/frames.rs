//! Sends frame callbacks. The clock ticks only after a commit, so an idle display costs nothing.

use std::time::{Duration, Instant};

use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use smithay::wayland::compositor::{SurfaceAttributes, with_states};
use wayland_server::protocol::wl_callback::WlCallback;
use wayland_server::protocol::wl_surface::WlSurface;

use crate::display::{State, timestamp};

pub const MILLIHERTZ: i32 = 60_000;
const INTERVAL: Duration = Duration::from_nanos(1_000_000_000_000 / MILLIHERTZ as u64);

pub struct FrameClock {
    waiting: Vec<WlCallback>,
    is_scheduled: bool,
    earliest_tick: Instant,
}

impl FrameClock {
    pub fn new() -> Self {
        Self { waiting: Vec::new(), is_scheduled: false, earliest_tick: Instant::now() }
    }

    fn tick(&mut self, due: Instant) {
        (self.earliest_tick, self.is_scheduled) = (due + INTERVAL, false);
        self.waiting.drain(..).for_each(|callback| callback.done(timestamp()));
    }
}

impl State {
    /// Sends the frame callbacks that are waiting, before they are due.
    pub fn end_frame_now(&mut self) {
        self.screen.clock.waiting.drain(..).for_each(|callback| callback.done(timestamp()));
    }

    /// Hidden surfaces get their callbacks too: some apps stop answering altogether while they wait for one.
    pub fn schedule_frame(&mut self, surface: &WlSurface) {
        let clock = &mut self.screen.clock;
        with_states(surface, |states| {
            clock.waiting.append(&mut states.cached_state.get::<SurfaceAttributes>().current().frame_callbacks);
        });
        if clock.waiting.is_empty() || std::mem::replace(&mut clock.is_scheduled, true) {
            return;
        }
        let timer = Timer::from_deadline(clock.earliest_tick.max(Instant::now()));
        let armed = self.event_loop.insert_source(timer, |due, (), state| {
            state.screen.clock.tick(due);
            TimeoutAction::Drop
        });
        if armed.is_err() {
            clock.tick(Instant::now());
        }
    }
}
