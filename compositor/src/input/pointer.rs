//! The seat's pointer.

use diorama_geometry::{Point, Rect};
use smithay::backend::input::{Axis, AxisSource, ButtonState};
use smithay::input::Seat;
use smithay::input::pointer::{AxisFrame, ButtonEvent, MotionEvent, PointerHandle, RelativeMotionEvent};
use smithay::utils::{Clock, Monotonic, SERIAL_COUNTER};
use wayland_server::protocol::wl_surface::WlSurface;

use super::drag::Drag;
use crate::display::State;
use crate::protocols::scale::scale_of;
use crate::protocols::surface::to_logical_point;
use crate::windows::surface_stack::{Hit, StackedSurface};
use crate::{Button, Config, Error, InputScope, LayerKind, PointerHold, Result, Scale, Shell, WindowId};

const MAX_NOTCHES: u32 = 1000;
/// One notch of a wheel, as libinput reports it: in degrees, and in 120ths of a notch.
const NOTCH_DEGREES: f64 = 15.0;
const NOTCH_V120: i32 = 120;
/// Zero on the wire. Smithay leaves out a value that is exactly zero.
const ZERO_SCROLL: f64 = f64::EPSILON;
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

    /// Closes menus and activates the window before the app sees a click. One on the background leaves the focus alone.
    pub fn focus_under_pointer(&mut self, scope: &InputScope) -> Result<()> {
        self.check_target(scope, self.pointer_window())?;
        if self.pointer.grab.is_none() {
            let hit = self.hit(self.pointer.position);
            self.dismiss_menus_unless_clicked(hit.as_ref().map(|hit| &hit.surface));
            let content = self
                .stacked_at(self.pointer.position)
                .map(|stacked| stacked.layer)
                .filter(|layer| layer.kind == LayerKind::Content);
            content.and_then(|layer| layer.window).into_iter().for_each(|id| self.windows.stack.activate(id));
        }
        Ok(())
    }

    /// The X11 window under the pointer, unless the last press was on the same surface.
    pub fn newly_hovered_x11(&self) -> Option<WindowId> {
        let stacked = self.hit(self.pointer.position)?.stacked;
        let is_new = self.pointer.grab.is_none() && !self.pointer.pressed.as_ref().is_some_and(|it| it.is(&stacked));
        stacked.layer.window.filter(|_| is_new && stacked.shell == Shell::X11)
    }

    pub fn press_button(&mut self, button: Button, scope: &InputScope) -> Result<Option<WindowId>> {
        let window = self.pointer_window();
        self.check_press(scope)?;
        self.check_target(scope, window)?;
        if !self.pointer.held.contains(&button) {
            self.send_position_if_moved();
            self.age_menus();
            self.begin_press(button);
            self.send_button(button, ButtonState::Pressed);
        }
        Ok(window)
    }

    pub fn release_button(&mut self, button: Button) -> Option<WindowId> {
        let window = self.pointer_window();
        if self.pointer.xtest_held.contains(&button) {
            self.release_xtest_button(button);
            self.recipients.extend(window);
        } else if self.pointer.held.contains(&button) {
            self.send_button(button, ButtonState::Released);
        }
        self.end_press(button);
        window
    }

    /// X11 knows nothing of Wayland windows, so what it presses is the topmost of its own.
    pub(super) fn follow_xtest_button(&mut self, button: Button, is_down: bool) {
        let is_on_wayland = self.stacked_at(self.pointer.position).is_some_and(|it| it.shell == Shell::Wayland);
        match (is_down, self.pointer.held.contains(&button)) {
            (true, false) if !is_on_wayland => {
                let decorated = self.decoration_at(self.pointer.position).map(|(window, _)| window);
                decorated.into_iter().for_each(|id| self.windows.stack.activate(id));
                self.pointer.xtest_held.push(button);
                self.begin_press(button);
            }
            (false, true) if self.pointer.xtest_held.contains(&button) => self.end_press(button),
            (false, true) => drop(self.release_button(button)),
            _ => {}
        }
    }

    fn begin_press(&mut self, button: Button) {
        let stacked = self.hit(self.pointer.position).map(|hit| hit.stacked);
        self.pointer.pressed.clone_from(&stacked);
        self.pointer.grab.get_or_insert(ImplicitGrab { began_at: self.pointer.position, stacked, drag: None });
        self.pointer.held.push(button);
        if self.pointer.held == [Button::Left] {
            self.press_decoration();
        }
    }

    fn end_press(&mut self, button: Button) {
        if self.pointer.held == [button] {
            if button == Button::Left {
                self.release_window();
            }
            if self.pointer.grab.take().is_some_and(|grab| self.has_moved(&grab)) {
                self.pointer.hovered = None;
            }
        }
        self.pointer.held.retain(|held| *held != button);
        self.pointer.xtest_held.retain(|held| *held != button);
    }

    /// A press or the wheel goes to the surface that last got the position.
    fn send_position_if_moved(&mut self) {
        if self.pointer.is_moved_by_x11 {
            self.send_position();
            self.send_relative_motion(0, 0);
            self.end_pointer_frame();
        }
    }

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

    /// If the pointer has moved with a button down, sends its position again, and returns the windows involved.
    ///
    /// If a blocked window has opened under it, the pointer goes back to the press, so that nothing is dropped there.
    pub fn repeat_drag_motion(&mut self, scope: &InputScope) -> Result<Option<Vec<WindowId>>> {
        let Some(grab) = self.pointer.grab.as_ref().filter(|grab| self.has_moved(grab)) else { return Ok(None) };
        let began_at = grab.began_at;
        self.move_pointer_by(0, 0, scope).inspect_err(|_| drop(self.move_pointer_to(began_at, scope)))?;
        Ok(Some(self.pointer_window().into_iter().chain(self.window_at(self.pointer.position)).collect()))
    }

    /// Lets pointer events go to whatever is under the pointer, although a button is down.
    pub fn release_grab(&mut self) {
        if let Some(grab) = &mut self.pointer.grab {
            grab.stacked = None;
            // Smithay 0.7 goes back to the surface of the last motion, and after a relative one to none at all.
            self.send_position();
            let time = self.input_clock.now();
            self.pointer.handle.clone().unset_grab(self, SERIAL_COUNTER.next_serial(), time);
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

    fn send_wheel(&mut self, frame: AxisFrame) {
        self.pointer.handle.clone().axis(self, frame.source(AxisSource::Wheel));
        self.end_pointer_frame();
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

    fn has_moved(&self, grab: &ImplicitGrab) -> bool {
        grab.began_at != self.pointer.position
    }

    fn send_button(&mut self, button: Button, state: ButtonState) {
        let serial = SERIAL_COUNTER.next_serial();
        let event = ButtonEvent { serial, time: self.input_clock.now(), button: evdev_code(button), state };
        self.pointer.handle.clone().button(self, &event);
        self.end_pointer_input();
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

/// From linux/input-event-codes.h. Toolkits take `BTN_SIDE` and `BTN_EXTRA` for back and forward.
fn evdev_code(button: Button) -> u32 {
    match button {
        Button::Left => 0x110,
        Button::Right => 0x111,
        Button::Middle => 0x112,
        Button::Back => 0x113,
        Button::Forward => 0x114,
    }
}
