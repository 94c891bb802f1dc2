//! Pointer locks and confinement. One is in force for as long as its window has the focus.

use diorama_geometry::{Point, Rect};
use smithay::utils::Logical;
use smithay::wayland::pointer_constraints::{PointerConstraint, PointerConstraintRef, with_pointer_constraint};
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use crate::PointerHold;
use crate::display::State;
use crate::windows::sheets::Sheet;

impl State {
    pub fn pointer_hold(&self) -> Option<PointerHold> {
        self.with_constraint(self.pointer.constrained.as_ref()?, |constraint| match *constraint {
            _ if !constraint.is_active() => None,
            PointerConstraint::Locked(_) => Some(PointerHold::Locked),
            PointerConstraint::Confined(_) => Some(PointerHold::Confined),
        })?
    }

    /// An app that has locked the pointer says where it draws its own, so that ours is there after the lock.
    pub fn follow_position_hint(&mut self, surface: &WlSurface, hint: smithay::utils::Point<i32, Logical>) {
        if let Some(sheet) = self.constrained_sheet().filter(|sheet| sheet.surface == *surface) {
            let hint = sheet.stretch.point_to_screen(Point::new(hint.x, hint.y));
            self.pointer.position =
                Point::new(sheet.origin.x.saturating_add(hint.x), sheet.origin.y.saturating_add(hint.y));
        }
    }

    pub(super) fn refresh_constraint(&mut self) {
        let stack = &self.windows.stack;
        let focused = stack.focus().and_then(|id| self.window_sheet(stack.get(id)?));
        let surface = focused.as_ref().map(|sheet| &sheet.surface);
        if let Some(former) = self.pointer.constrained.take_if(|constrained| Some(&*constrained) != surface) {
            self.with_constraint(&former, |constraint| constraint.is_active().then(|| constraint.deactivate()));
        }
        let is_waiting = |sheet: &Sheet| self.with_constraint(&sheet.surface, |held| !held.is_active()) == Some(true);
        if let Some(sheet) = focused.filter(is_waiting) {
            self.bring_constraint_into_force(sheet);
        }
    }

    /// Where the pointer may go.
    pub(super) fn pointer_bounds(&self) -> Rect {
        let screen = Rect::from(self.windows.stack.screen());
        self.constrained_sheet().and_then(|sheet| sheet.layer.rect.intersection(screen)).unwrap_or(screen)
    }

    /// A constraint needs the pointer on its surface. Nobody is there to move it in, so it is brought there.
    fn bring_constraint_into_force(&mut self, sheet: Sheet) {
        let visible = sheet.layer.rect.intersection(self.windows.stack.screen().into());
        let mut places = [self.pointer.position].into_iter().chain(visible.map(Rect::center));
        let Some(place) = places.find(|&place| self.hit(place).is_some_and(|hit| hit.surface == sheet.surface)) else {
            return;
        };
        if self.pointer.handle.current_focus().as_ref() != Some(&sheet.surface) {
            if self.pointer.hold.is_some() {
                return;
            }
            self.pointer.position = place;
            self.send_position();
            self.end_pointer_frame();
        }
        self.with_constraint(&sheet.surface, |constraint| constraint.activate());
        self.pointer.constrained = Some(sheet.surface);
    }

    fn constrained_sheet(&self) -> Option<Sheet> {
        self.pointer_hold()?;
        self.sheets().into_iter().find(|sheet| Some(&sheet.surface) == self.pointer.constrained.as_ref())
    }

    fn with_constraint<T>(
        &self,
        surface: &WlSurface,
        act: impl FnOnce(PointerConstraintRef<'_, Self>) -> T,
    ) -> Option<T> {
        surface.is_alive().then(|| with_pointer_constraint(surface, &self.pointer.handle, |held| held.map(act)))?
    }
}
