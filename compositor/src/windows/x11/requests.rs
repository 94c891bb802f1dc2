//! Grants what X11 apps ask for their windows.

use diorama_geometry::Rect;

use crate::windows::Windows;
use crate::windows::decorations::{Decorations, Gravity};
use crate::windows::placement;
use crate::windows::stack::{Arrival, Depth, Stack, Visibility};
use crate::xwayland::messages::{AppState, Properties, Restacking, StateAction, Xid};
use crate::{WindowChange, WindowId, WindowState};

impl Windows {
    /// `from` had X11's focus when the app asked. If that is a new window, it does not take the focus back once painted.
    pub(super) fn grant_x11_focus(&mut self, id: WindowId, from: Option<Xid>) {
        if let Some(from) = from.and_then(|xid| self.with_xid(xid)) {
            self.stack.change_arrival(from, |_| Arrival::IN_PLACE);
        }
        self.stack.change_arrival(id, |_| Arrival::IN_FRONT);
        self.stack.activate(id);
    }

    pub(super) fn grant_x11_depth(&mut self, id: WindowId, Restacking { is_above, sibling }: Restacking) {
        let depth = match (is_above, sibling.and_then(|xid| self.with_xid(xid))) {
            (true, None) => Depth::Top,
            (false, None) => Depth::Bottom,
            (true, Some(sibling)) => Depth::Above(sibling),
            (false, Some(sibling)) => Depth::Below(sibling),
        };
        self.stack.move_to_depth(id, depth);
        for other in self.x11_ids() {
            self.stack.change_arrival(other, |arrival| Arrival { raises: false, ..arrival });
        }
    }

    /// `gravity` is the request's own, if it has one.
    pub(super) fn grant_x11_place(&mut self, id: WindowId, change: WindowChange, gravity: Option<Gravity>) {
        self.force_configure(id);
        let Some((entry, window)) = self.stack.get(id).filter(|entry| entry.is_floating()).zip(self.x11_window(id))
        else {
            return;
        };
        let (stretch, hints, now) = (self.stack.stretch(entry), entry.hints, self.stack.rect(entry));
        let gravity = gravity.unwrap_or(window.properties.gravity);
        let wanted = stretch.to_screen(placement::changed(stretch.to_app(now), change));
        let size = if wanted.size() == now.size() { now.size() } else { hints.limits.nearest(wanted.size()) };
        let kept = gravity.resized(now, size);
        if change.x.is_some() || change.y.is_some() || kept.origin() != now.origin() {
            let asked = gravity.content(wanted, self.x11_decorations(&window.properties));
            let (x, y) = (change.x.map_or(kept.x, |_| asked.x), change.y.map_or(kept.y, |_| asked.y));
            let reshape = if self.is_rootful { Stack::reshape_freely } else { Stack::reshape };
            reshape(&mut self.stack, id, Rect { x, y, ..wanted });
        } else if change.width.is_some() || change.height.is_some() {
            self.stack.resized(id, hints.limits.nearest(wanted.size()));
        }
        // As when it opened, Wine 8 may have chosen a place beyond the resolution that it has switched to.
        if hints.mode.is_some() {
            self.stack.push_onto_screen(id);
        }
    }

    pub(super) fn grant_x11_state(&mut self, id: WindowId, state: AppState, action: StateAction) {
        let Some(entry) = self.stack.get(id) else { return };
        let on = action.applied_to(match state {
            AppState::Maximized(axes) => entry.maximized_axes().includes(axes),
            AppState::Fullscreen => entry.fullscreen,
            AppState::Minimized => entry.visibility == Visibility::Minimized,
        });
        match (state, on) {
            (AppState::Maximized(axes), _) => self.stack.maximize_along(id, axes, on),
            (AppState::Fullscreen, true) => self.stack.enter_state(id, WindowState::Fullscreen),
            (AppState::Fullscreen, false) => self.stack.leave_state(id, WindowState::Fullscreen),
            (AppState::Minimized, true) => self.stack.minimize(id),
            (AppState::Minimized, false) => self.stack.leave_state(id, WindowState::Minimized),
        }
    }

    /// Those that it has while it floats.
    pub(super) fn x11_decorations(&self, properties: &Properties) -> Decorations {
        Decorations::if_framed(properties.framed, self.stack.scale())
    }
}
