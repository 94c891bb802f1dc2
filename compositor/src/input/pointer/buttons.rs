//! The pointer's buttons, and the grab that lasts while one is down.

use smithay::backend::input::ButtonState;
use smithay::input::pointer::ButtonEvent;
use smithay::utils::SERIAL_COUNTER;

use super::ImplicitGrab;
use crate::display::State;
use crate::{Button, InputScope, LayerKind, Result, Shell, WindowId};

impl State {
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
    pub(in crate::input) fn follow_xtest_button(&mut self, button: Button, is_down: bool) {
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

    fn has_moved(&self, grab: &ImplicitGrab) -> bool {
        grab.began_at != self.pointer.position
    }

    fn send_button(&mut self, button: Button, state: ButtonState) {
        let serial = SERIAL_COUNTER.next_serial();
        let event = ButtonEvent { serial, time: self.input_clock.now(), button: evdev_code(button), state };
        self.pointer.handle.clone().button(self, &event);
        self.end_pointer_input();
    }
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
