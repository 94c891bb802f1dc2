//! Follows what X11 clients do to the pointer and the keys through XTEST or by warping, as xdotool does.
//!
//! X11 has delivered that input itself, so the seat only takes note of it. Title bars and the focus are ours, and
//! react to it as to our own.

use diorama_geometry::Point;
use smithay::input::keyboard::Keycode;

use crate::display::State;
use crate::xwayland::messages::{Command, WindowEvent, Xid, XtestControl, XtestEvent};
use crate::{Button, PointerHold};

/// X11's numbers of the buttons. Those in between are the wheel's.
const BUTTONS: [(u8, Button); 5] =
    [(1, Button::Left), (2, Button::Middle), (3, Button::Right), (8, Button::Back), (9, Button::Forward)];

impl State {
    pub fn follow_xtest(&mut self, event: XtestEvent) {
        match event {
            XtestEvent::Moved(position) => self.follow_x11_pointer(position),
            XtestEvent::Changed(XtestControl::Key(code), is_down) => {
                self.follow_xtest_key(Keycode::new(code.into()), is_down)
            }
            XtestEvent::Changed(XtestControl::Button(number), is_down) => {
                let button = BUTTONS.iter().find(|(known, _)| *known == number);
                button.into_iter().for_each(|&(_, button)| self.follow_xtest_button(button, is_down));
            }
        }
    }

    /// X11 holds back a press on a window without the focus, and the keys after it, until the focus has been decided.
    pub fn decide_x11_press(&mut self, xid: Xid, position: Point, from: Option<Xid>) {
        // A rootless Xwayland knows no title bars, and names the window beneath one.
        let decorated = self.decoration_at(position).filter(|_| !self.is_rootful() && !self.pointer.has_own_press());
        let decorated = decorated.and_then(|(id, _)| Some(self.windows.x11_window(id)?.xid));
        // Our own press has set the focus already, and the app may have moved the focus on since.
        if !self.pointer.has_own_press() {
            self.windows.apply_x11_event(decorated.unwrap_or(xid), WindowEvent::WantsFocus { from });
        }
        self.refresh();
        self.command_x11(Command::EndPress { reaches_app: decorated.is_none() });
    }

    /// Only XTEST can release what XTEST has pressed.
    pub(super) fn release_xtest_button(&mut self, button: Button) {
        for &(number, _) in BUTTONS.iter().filter(|(_, known)| *known == button) {
            self.command_x11(Command::ReleaseXtest(XtestControl::Button(number)));
        }
    }

    /// An app that has locked the pointer warps it all the time, and Xwayland tells us the result.
    fn follow_x11_pointer(&mut self, position: Point) {
        if self.pointer_hold() == Some(PointerHold::Locked) {
            return;
        }
        let stack = &self.windows.stack;
        let focused = stack.focus().and_then(|id| stack.get(id));
        let position = focused.map(|entry| stack.stretch(entry)).unwrap_or_default().point_to_screen(position);
        if position != self.pointer.position {
            (self.pointer.position, self.pointer.is_moved_by_x11) = (position, true);
            self.continue_drag();
        }
    }
}
