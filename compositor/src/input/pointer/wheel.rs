//! The pointer's wheel.

use smithay::backend::input::{Axis, AxisSource};
use smithay::input::pointer::AxisFrame;

use crate::display::State;
use crate::{Error, InputScope, Result, WindowId};

const MAX_NOTCHES: u32 = 1000;
/// One notch of a wheel, as libinput reports it: in degrees, and in 120ths of a notch.
const NOTCH_DEGREES: f64 = 15.0;
const NOTCH_V120: i32 = 120;
/// Zero on the wire. Smithay leaves out a value that is exactly zero.
const ZERO_SCROLL: f64 = f64::EPSILON;

#[derive(Clone, Copy)]
pub struct Notches {
    dx: i32,
    dy: i32,
}

impl Notches {
    pub fn new(dx: i32, dy: i32) -> Result<Self> {
        if dx.unsigned_abs().max(dy.unsigned_abs()) > MAX_NOTCHES {
            return Err(Error::Limit(format!("One scroll is at most {MAX_NOTCHES} notches of the wheel, not pixels.")));
        }
        Ok(Self { dx, dy })
    }
}

impl State {
    pub fn scroll(&mut self, notches: Notches, scope: &InputScope) -> Result<Option<WindowId>> {
        let window = self.pointer_window();
        self.check_target(scope, window)?;
        self.send_position_if_moved();
        let time = self.input_clock.now();
        for (axis, count) in [(Axis::Vertical, notches.dy), (Axis::Horizontal, notches.dx)] {
            // X11 reports a scroll position, not a delta, so GTK 3 uses the first report only as its starting point.
            if count != 0 && window.is_some_and(|id| self.windows.is_x11(id)) {
                self.send_wheel(AxisFrame::new(time).value(axis, ZERO_SCROLL));
            }
            let (degrees, v120) = (NOTCH_DEGREES * f64::from(count.signum()), NOTCH_V120 * count.signum());
            for _ in 0..count.unsigned_abs() {
                self.send_wheel(AxisFrame::new(time).value(axis, degrees).v120(axis, v120));
            }
        }
        self.recipients.extend(window);
        Ok(window)
    }

    fn send_wheel(&mut self, frame: AxisFrame) {
        self.pointer.handle.clone().axis(self, frame.source(AxisSource::Wheel));
        self.end_pointer_frame();
    }
}
