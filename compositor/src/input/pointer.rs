//! The seat's pointer, and its motion.

mod buttons;
mod wheel;

use diorama_geometry::{Point, Rect};
use smithay::input::Seat;
use smithay::input::pointer::{MotionEvent, PointerHandle, RelativeMotionEvent};
use smithay::utils::{Clock, Monotonic, SERIAL_COUNTER};
use wayland_server::protocol::wl_surface::WlSurface;

pub use self::wheel::Notches;
use super::drag::Drag;
use crate::display::State;
use crate::protocols::scale::scale_of;
use crate::protocols::surface::to_logical_point;
use crate::windows::surface_stack::{Hit, StackedSurface};
use crate::{Button, Config, Error, InputScope, LayerKind, PointerHold, Result, Scale, Shell, WindowId};

/// The pointer's offset within its pixel for a scaled app, which then gets that pixel whether it rounds or truncates.
const WITHIN_PIXEL: f64 = 0.25;

pub struct Pointer {
    pub(super) handle: PointerHandle<State>,
    /// It starts in the corner, where it hovers over nothing and so raises no tooltip. On a rootful display it starts in
    /// the middle, as Xvfb's does: PyAutoGUI takes a corner for the user's signal to stop.
    pub position: Point,
    /// X11 has put it there, and may move it on at any moment, so telling X11 could move it back.
    pub is_moved_by_x11: bool,
    held: Vec<Button>,
    /// Those of `held` that X11 clients have pressed through XTEST.
    xtest_held: Vec<Button>,
    pub(super) grab: Option<ImplicitGrab>,
    /// The surface that last got the pointer's position, and its origin at the time.
    hovered: Option<(WlSurface, Point)>,
    /// What got the last press.
    pressed: Option<StackedSurface>,
    /// The surface whose lock or confinement is active.
    pub(super) constrained: Option<WlSurface>,
}

/// Lasts from the first press to the last release.
pub(super) struct ImplicitGrab {
    pub began_at: Point,
    /// What was pressed, which gets all pointer events until the release.
    pub stacked: Option<StackedSurface>,
    /// Set if the app has handed the press over to us, to move or resize its window.
    pub drag: Option<Drag>,
}

impl Pointer {
    pub fn new(seat: &mut Seat<State>, config: &Config) -> Self {
        let is_rootful = config.is_rootful();
        Self {
            handle: seat.add_pointer(),
            position: if is_rootful { config.monitors.primary().center() } else { Point::default() },
            is_moved_by_x11: is_rootful,
            held: Vec::new(),
            xtest_held: Vec::new(),
            grab: None,
            hovered: None,
            pressed: None,
            constrained: None,
        }
    }

    pub fn is_pressed(&self) -> bool {
        self.grab.is_some()
    }

    pub(super) fn has_own_press(&self) -> bool {
        self.held.len() > self.xtest_held.len()
    }
}

impl State {
    /// Updates the pointer focus, since windows open, close and move under a stationary pointer.
    pub fn refresh_pointer(&mut self) {
        self.pointer.position = clamped(self.pointer.position, self.windows.stack.screen().into());
        self.refresh_constraint();
        let hovered = self.pointer_target();
        let is_free = self.pointer.grab.is_none() && self.pointer_hold() != Some(PointerHold::Locked);
        if is_free && !self.pointer.is_moved_by_x11 && hovered != self.pointer.hovered {
            self.send_position();
            self.send_relative_motion(0, 0);
            self.end_pointer_frame();
        }
    }

    pub fn move_pointer_to(&mut self, to: Point, scope: &InputScope) -> Result<Point> {
        if !self.windows.stack.monitors().show(Rect::new(to.x, to.y, 1, 1)) {
            return Err(Error::OffScreen(to));
        }
        if self.pointer_hold() == Some(PointerHold::Locked) {
            return Err(Error::PointerLocked);
        }
        self.move_pointer_by(to.x - self.pointer.position.x, to.y - self.pointer.position.y, scope)
    }

    pub fn move_pointer_by(&mut self, dx: i32, dy: i32, scope: &InputScope) -> Result<Point> {
        let (from, is_locked) = (self.pointer.position, self.pointer_hold() == Some(PointerHold::Locked));
        let wanted = Point::new(from.x.saturating_add(dx), from.y.saturating_add(dy));
        let to = if is_locked { from } else { clamped(wanted, self.pointer_bounds()) };
        self.check_motion(scope, to)?;
        if !is_locked {
            self.pointer.position = to;
            if self.continue_drag() {
                return Ok(self.pointer.position);
            }
            self.send_position();
            self.move_dragged_data();
        }
        self.send_relative_motion(dx, dy);
        self.end_pointer_input();
        Ok(self.pointer.position)
    }

    /// A press or the wheel goes to the surface that last got the position.
    fn send_position_if_moved(&mut self) {
        if self.pointer.is_moved_by_x11 {
            self.send_position();
            self.send_relative_motion(0, 0);
            self.end_pointer_frame();
        }
    }

    pub(super) fn send_position(&mut self) {
        self.pointer.is_moved_by_x11 = false;
        let (hit, pressed) = (self.pointer_hit(), self.pressed_surface());
        let receiver = pressed.as_ref().map(|(stacked, _)| stacked).or(hit.as_ref().map(|hit| &hit.stacked));
        let position = receiver.map_or(self.pointer.position, |stacked| stacked.unstretched(self.pointer.position));
        let target = self.surface_for(hit);
        // Smithay counts from where the pressed surface was at the press, so its movement since then is subtracted.
        let drift = pressed.map(|(_, drift)| drift).unwrap_or_default();
        let scale = target.as_ref().map(|(surface, _)| scale_of(surface)).unwrap_or_default();
        let logical = |point: Point| (to_logical_point(point) - to_logical_point(drift)).to_f64();
        let target = target.filter(|_| !self.drag_and_drop.has_taken_pointer());
        let focus = target.clone().map(|(surface, origin)| (surface, logical(origin)));
        let inset = if scale == Scale::ONE { 0.0 } else { WITHIN_PIXEL };
        let location = logical(position) + smithay::utils::Point::from((inset, inset));
        let motion = MotionEvent { location, serial: SERIAL_COUNTER.next_serial(), time: self.input_clock.now() };

        let handle = self.pointer.handle.clone();
        let former = handle.current_focus();
        handle.motion(self, focus.clone(), &motion);
        // Entering a surface is no motion, and menus highlight an item only on motion.
        if handle.current_focus() != former {
            handle.frame(self);
            handle.motion(self, focus, &motion);
        }
        self.pointer.hovered = target;
    }

    /// Sent with every motion, as a mouse does. Xwayland attributes a motion without it to another device, and Qt 5
    /// drops the first scroll event after each change of device.
    pub(super) fn send_relative_motion(&mut self, dx: i32, dy: i32) {
        let delta = (f64::from(dx), f64::from(dy)).into();
        let utime = Clock::<Monotonic>::new().now().as_micros();
        let motion = RelativeMotionEvent { delta, delta_unaccel: delta, utime };
        self.pointer.handle.clone().relative_motion(self, None, &motion);
    }

    pub(super) fn end_pointer_frame(&mut self) {
        self.pointer.handle.clone().frame(self);
    }

    pub fn pointer_window(&self) -> Option<WindowId> {
        match self.pointer.grab.as_ref().and_then(|grab| grab.stacked.as_ref()) {
            Some(pressed) => pressed.layer.window,
            None => self.window_at(self.pointer.position),
        }
    }

    /// The surface that gets the pointer's position, and its origin.
    fn pointer_target(&self) -> Option<(WlSurface, Point)> {
        self.surface_for(self.pointer_hit())
    }

    /// The X11 root, if it has a surface, gets what no window takes, unless that is on a Wayland window's title bar.
    fn surface_for(&self, hit: Option<Hit>) -> Option<(WlSurface, Point)> {
        let is_on_wayland = || self.stacked_at(self.pointer.position).is_some_and(|it| it.shell == Shell::Wayland);
        let root = || Some((self.x11_root().filter(|_| !is_on_wayland())?, Point::default()));
        hit.map(|hit| (hit.surface, hit.origin)).or_else(root)
    }

    /// A rootless X11 sees the pointer only through its windows. So that a click on the background closes an open X11
    /// menu, that menu stands in for the background.
    fn pointer_hit(&self) -> Option<Hit> {
        self.hit(self.pointer.position).or_else(|| {
            let stacked = self.surface_stack().into_iter().next().filter(|stacked| !stacked.is_in_root)?;
            let is_x11_menu = stacked.shell == Shell::X11 && stacked.layer.kind == LayerKind::Popup;
            is_x11_menu.then(|| Hit { surface: stacked.surface.clone(), origin: stacked.origin, stacked })
        })
    }

    /// What was pressed, as it is now, and how far it has moved since.
    fn pressed_surface(&self) -> Option<(StackedSurface, Point)> {
        let then = self.pointer.grab.as_ref()?.stacked.as_ref()?;
        let now = self.surface_stack().into_iter().find(|stacked| stacked.is(then))?;
        let drift = Point::new(now.origin.x.saturating_sub(then.origin.x), now.origin.y.saturating_sub(then.origin.y));
        Some((now, drift))
    }

    fn end_pointer_input(&mut self) {
        self.end_pointer_frame();
        let hovered = self.pointer_hit().and_then(|hit| hit.stacked.layer.window);
        self.recipients.extend(self.pointer_window().into_iter().chain(hovered));
    }
}

fn clamped(point: Point, bounds: Rect) -> Point {
    Point::new(point.x.min(bounds.right() - 1).max(bounds.x), point.y.min(bounds.bottom() - 1).max(bounds.y))
}
