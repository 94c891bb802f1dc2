//! The window that the data is over.

use diorama_geometry::Point;
use wayland_server::Resource;
use wayland_server::protocol::wl_data_device_manager::DndAction;

use super::source::Source;
use super::wayland_target::WaylandTarget;
use super::{DragPhase, choose_action};
use crate::display::State;
use crate::windows::Backend;
use crate::windows::surface_stack::{Hit, StackedSurface};
use crate::xwayland::xdnd_messages::{Place, XdndCommand};
use crate::{LayerKind, Shell, WindowId};

pub enum Target {
    Wayland(WaylandTarget),
    X11 {
        /// `None` for a popup that belongs to no window.
        window: Option<WindowId>,
        /// The actions that it was offered.
        actions: DndAction,
        /// It has yet to answer the last position.
        owes_answer: bool,
    },
}

impl Target {
    pub fn window(&self) -> Option<WindowId> {
        match self {
            Self::Wayland(target) => target.window,
            Self::X11 { window, .. } => *window,
        }
    }
}

impl State {
    /// Tells the window under the pointer where the data is, and the one before that it has left.
    pub(super) fn update_target(&mut self) {
        self.follow_source_types();
        // An X11 source names its actions only with its first position.
        let Some(drag) = self.drag_and_drop.moving().filter(|drag| !drag.actions.is_empty()) else { return };
        let position = self.pointer.position;
        let hit = (self.drop_site(position))
            .filter(|site| site.layer.window == self.drag_and_drop.press.reached && site.part_at(position).is_none())
            .and_then(|site| site.hit(position));
        let may_get = |hit: &Hit| match &drag.source {
            Source::Wayland(_) => true,
            Source::Internal(origin) => origin.id().same_client_as(&hit.surface.id()),
            Source::X11 { .. } => hit.stacked.shell == Shell::Wayland,
        };
        let hit = hit.filter(may_get);
        let is_same = match (&drag.target, &hit) {
            (Some(Target::Wayland(target)), Some(hit)) => target.surface == hit.surface,
            (Some(Target::X11 { window, actions, .. }), Some(Hit { stacked, .. })) => {
                stacked.shell == Shell::X11 && *window == stacked.layer.window && *actions == self.offered_actions()
            }
            _ => false,
        };
        if !is_same {
            self.leave_target();
        }
        match hit {
            Some(hit) if hit.stacked.shell == Shell::Wayland => self.move_over_wayland(&hit),
            Some(hit) => self.move_over_x11(&hit.stacked),
            None => {}
        }
    }

    pub(super) fn leave_target(&mut self) {
        match self.drag_and_drop.drag.as_mut().and_then(|drag| drag.target.take()) {
            Some(Target::Wayland(target)) => target.leave(),
            Some(Target::X11 { .. }) => self.command_xdnd(XdndCommand::Leave),
            None => {}
        }
        self.set_drop_action(DndAction::None, None);
    }

    pub(super) fn drop_on_target(&mut self) {
        match self.drag_and_drop.drag.as_ref().and_then(|drag| drag.target.as_ref()) {
            Some(Target::Wayland(target)) => target.drop_data(),
            Some(Target::X11 { .. }) => self.command_xdnd(XdndCommand::Drop),
            None => {}
        }
    }

    /// A Wayland app may close its window at the drop and read the data afterwards.
    pub(super) fn is_target_alive(&self, target: &Target, phase: DragPhase) -> bool {
        match target {
            Target::Wayland(target) => phase == DragPhase::Dropped || target.surface.is_alive(),
            Target::X11 { window, .. } => window.is_none_or(|id| self.windows.is_x11(id)),
        }
    }

    fn move_over_x11(&mut self, stacked: &StackedSurface) {
        let (window, position, rect) = (stacked.layer.window, self.pointer.position, stacked.layer.rect);
        let place = match window.and_then(|id| self.windows.backend(id)) {
            Some(Backend::X11(client)) if stacked.layer.kind != LayerKind::Popup => {
                let within = Point::new(position.x.saturating_sub(rect.x), position.y.saturating_sub(rect.y));
                Place::Window(client.xid, stacked.stretch.point_to_app(within))
            }
            _ => Place::Popup(stacked.stretch.point_to_app(position)),
        };
        let (number, actions) = (self.drag_and_drop.next_number(), self.offered_actions());
        let Some(drag) = &mut self.drag_and_drop.drag else { return };
        if drag.target.replace(Target::X11 { window, actions, owes_answer: true }).is_none() {
            let offer = XdndCommand::Offer { types: drag.types.clone(), actions };
            self.command_xdnd(offer);
        }
        self.command_xdnd(XdndCommand::Move { number, place, action: choose_action(actions, None) });
    }

    /// Qt goes by the modifiers and not by the action that is asked of it, and does not see them while another app has
    /// the keyboard. So a target is offered only the action that they stand for.
    pub(super) fn offered_actions(&self) -> DndAction {
        let allowed = self.drag_and_drop.drag.as_ref().map_or(DndAction::None, |drag| drag.actions);
        self.action_of_modifiers().filter(|&action| allowed.contains(action)).unwrap_or(allowed)
    }
}
