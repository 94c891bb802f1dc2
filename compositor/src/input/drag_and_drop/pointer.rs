//! What the pointer and the modifiers do to a drag.

use diorama_geometry::Point;
use smithay::utils::SERIAL_COUNTER;
use wayland_server::protocol::wl_data_device_manager::DndAction;

use crate::display::State;
use crate::windows::surface_stack::StackedSurface;
use crate::{LayerKind, Shell, WindowId};

/// Enough to be a motion at any scale.
const NUDGE_PIXELS: i32 = 4;

impl State {
    /// Called after each motion of the pointer.
    pub(in crate::input) fn move_dragged_data(&mut self) {
        if self.pointer.is_pressed() {
            self.drag_and_drop.press.reached = self.drop_site(self.pointer.position).and_then(|it| it.layer.window);
            self.update_target();
        }
    }

    /// The window that an X11 app's drag would reach at a point, although its icon may be in the way.
    pub(in crate::input) fn window_under_x11_drag(&self, point: Point) -> Option<WindowId> {
        self.drag_and_drop.press.is_x11_drag.then(|| self.drop_site(point)?.layer.window)?
    }

    /// The windows of the source and of the target.
    pub fn drag_parties(&self) -> Vec<WindowId> {
        let source = self.pressed_stacked().and_then(|pressed| pressed.layer.window);
        source.into_iter().chain(self.drag_and_drop.press.reached).collect()
    }

    /// An X11 source looks for its target only when the pointer moves, and Qt ignores a motion that ends where it
    /// began. So one that saw the last motion before the cover changed is shown another position, until the next one.
    pub fn nudge_x11_source(&mut self) -> bool {
        if self.has_x11_source_followed() {
            return false;
        }
        let position = self.pointer.position;
        let dx = if position.x < NUDGE_PIXELS { NUDGE_PIXELS } else { -NUDGE_PIXELS };
        self.pointer.position.x += dx;
        self.send_position();
        self.send_relative_motion(dx, 0);
        self.end_pointer_frame();
        self.pointer.position = position;
        true
    }

    /// Ends the pressed surface's pointer focus.
    pub(super) fn take_pointer(&mut self) {
        self.drag_and_drop.press.has_taken_pointer = true;
        // Smithay gives the focus to the surface of the last motion when a grab ends, and now that is none.
        self.send_position();
        let time = self.input_clock.now();
        self.pointer.handle.clone().unset_grab(self, SERIAL_COUNTER.next_serial(), time);
    }

    /// What was pressed, unless the press moves or resizes a window, or is XTEST's and so stays within X11.
    pub(super) fn pressed_stacked(&self) -> Option<&StackedSurface> {
        self.pointer.grab.as_ref().filter(|grab| grab.drag.is_none() && self.pointer.has_own_press())?.stacked.as_ref()
    }

    /// What is at a point. An X11 source's icon is a popup there like any other, so its drag looks through X11 popups.
    pub(super) fn drop_site(&self, point: Point) -> Option<StackedSurface> {
        let is_from_x11 = self.pressed_stacked().is_none_or(|pressed| pressed.shell == Shell::X11);
        let may_be_icon =
            |it: &StackedSurface| is_from_x11 && it.shell == Shell::X11 && it.layer.kind == LayerKind::Popup;
        let mut stack = self.surface_stack().into_iter().filter(|stacked| !may_be_icon(stacked));
        stack.find(|stacked| stacked.takes_pointer_at(point))
    }

    /// The action that the modifiers ask for, if any.
    pub(super) fn action_of_modifiers(&self) -> Option<DndAction> {
        let modifiers = self.protocols.seat.get_keyboard()?.modifier_state();
        modifiers.ctrl.then_some(DndAction::Copy).or(modifiers.shift.then_some(DndAction::Move))
    }
}
