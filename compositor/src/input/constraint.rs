//! Pointer locks and confinement. One is active for as long as its window has the focus.

use diorama_geometry::{Point, Rect};
use smithay::utils::Logical;
use smithay::wayland::pointer_constraints::{PointerConstraint, PointerConstraintRef, with_pointer_constraint};
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use crate::PointerHold;
use crate::display::State;
use crate::windows::surface_stack::StackedSurface;

impl State {
    pub fn pointer_hold(&self) -> Option<PointerHold> {
        self.with_constraint(self.pointer.constrained.as_ref()?, |constraint| match *constraint {
            _ if !constraint.is_active() => None,
            PointerConstraint::Locked(_) => Some(PointerHold::Locked),
            PointerConstraint::Confined(_) => Some(PointerHold::Confined),
        })?
    }

    /// Moves our pointer to where the app that locked it draws its own, so that it is there after the lock.
    pub fn follow_position_hint(&mut self, surface: &WlSurface, hint: smithay::utils::Point<i32, Logical>) {
        if let Some(stacked) = self.constrained_surface().filter(|stacked| stacked.surface == *surface) {
            let hint = stacked.stretch.point_to_screen(Point::new(hint.x, hint.y));
            self.pointer.position =
                Point::new(stacked.origin.x.saturating_add(hint.x), stacked.origin.y.saturating_add(hint.y));
        }
    }

    pub(super) fn refresh_constraint(&mut self) {
        let stack = &self.windows.stack;
        let focused = stack.focus().and_then(|id| self.stacked_window(stack.get(id)?));
        let surface = focused.as_ref().map(|stacked| &stacked.surface);
        if let Some(former) = self.pointer.constrained.take_if(|constrained| Some(&*constrained) != surface) {
            self.with_constraint(&former, |constraint| constraint.is_active().then(|| constraint.deactivate()));
        }
        let is_waiting =
            |stacked: &StackedSurface| self.with_constraint(&stacked.surface, |held| !held.is_active()) == Some(true);
        if let Some(stacked) = focused.filter(is_waiting) {
            self.activate_constraint(stacked);
        }
    }

    pub(super) fn pointer_bounds(&self) -> Rect {
        let screen = Rect::from(self.windows.stack.screen());
        let window = self.constrained_surface().filter(|stacked| !stacked.is_in_root);
        window.and_then(|stacked| stacked.layer.rect.intersection(screen)).unwrap_or(screen)
    }

    /// A rootful Xwayland does not say to which of its windows, and holds the pointer there itself.
    pub fn is_confined_by_x11(&self) -> bool {
        self.pointer_hold() == Some(PointerHold::Confined) && self.constrained_surface().is_some_and(|it| it.is_in_root)
    }

    /// A constraint needs the pointer on its surface. No person is there to move it in, so this warps it there.
    fn activate_constraint(&mut self, stacked: StackedSurface) {
        let visible = stacked.layer.rect.intersection(self.windows.stack.screen().into());
        let mut places = [self.pointer.position].into_iter().chain(visible.map(Rect::center));
        let Some(place) = places.find(|&place| self.hit(place).is_some_and(|hit| hit.surface == stacked.surface))
        else {
            return;
        };
        if self.pointer.handle.current_focus().as_ref() != Some(&stacked.surface) {
            if self.pointer.grab.is_some() {
                return;
            }
            self.pointer.position = place;
            self.send_position();
            self.end_pointer_frame();
        }
        self.with_constraint(&stacked.surface, |constraint| constraint.activate());
        self.pointer.constrained = Some(stacked.surface);
    }

    fn constrained_surface(&self) -> Option<StackedSurface> {
        self.pointer_hold()?;
        let focused = self.stacked_window(self.windows.stack.get(self.windows.stack.focus()?)?)?;
        (Some(&focused.surface) == self.pointer.constrained.as_ref()).then_some(focused)
    }

    fn with_constraint<T>(
        &self,
        surface: &WlSurface,
        act: impl FnOnce(PointerConstraintRef<'_, Self>) -> T,
    ) -> Option<T> {
        surface.is_alive().then(|| with_pointer_constraint(surface, &self.pointer.handle, |held| held.map(act)))?
    }
}
