//! How a drag begins, is dropped and ends.

use std::time::Duration;

use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use wayland_server::protocol::wl_data_device_manager::DndAction;

use super::source::Source;
use super::{DataDrag, DragPhase, PressState};
use crate::display::State;

/// For an X11 source to act on the release of the button.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(5);
/// For a target to finish, which may ask the user something first. GTK waits as long on X11.
const FINISH_TIMEOUT: Duration = Duration::from_secs(300);

impl State {
    pub(super) fn begin_data_drag(&mut self, source: Source, types: Vec<String>, actions: DndAction) {
        self.end_data_drag(false);
        self.drag_and_drop.drag = Some(DataDrag {
            source,
            origin: self.pressed_stacked().and_then(|pressed| pressed.layer.window),
            types,
            actions,
            target: None,
            action: DndAction::None,
            phase: DragPhase::Moving,
            timer: None,
            has_lost_data: false,
            pending_deletion: None,
        });
        self.drag_and_drop.is_too_large = false;
    }

    /// Acts on the release of the last button, and on a source or a target that has gone.
    pub fn refresh_drag_and_drop(&mut self) {
        if let Some(drag) = &self.drag_and_drop.drag {
            let has_lost_target = drag.target.as_ref().is_some_and(|target| !self.is_target_alive(target, drag.phase));
            if !self.is_source_alive(&drag.source) || has_lost_target && drag.phase != DragPhase::Moving {
                self.end_data_drag(false);
            } else if has_lost_target {
                self.leave_target();
            }
        }
        if !self.pointer.is_pressed() {
            self.drag_and_drop.press = PressState::default();
            match self.drag_and_drop.moving().map(|drag| &drag.source) {
                Some(Source::X11 { .. }) => self.enter_phase(DragPhase::Released, RELEASE_TIMEOUT),
                Some(_) => self.drop_data(),
                None => {}
            }
        }
        self.refresh_x11_cover();
    }

    pub(super) fn drop_data(&mut self) {
        let is_answered = self.drag_and_drop.is_answered();
        let Some(drag) = self.drag_and_drop.drag.as_ref().filter(|drag| drag.phase != DragPhase::Dropped) else {
            return;
        };
        let is_internal = matches!(drag.source, Source::Internal(_));
        if drag.target.is_none() || !is_answered || drag.action.is_empty() && !is_internal {
            return self.end_data_drag(false);
        }
        drag.source.tell_dropped();
        self.drop_on_target();
        self.hide_dragged_icon();
        self.enter_phase(DragPhase::Dropped, FINISH_TIMEOUT);
        if is_internal {
            self.end_data_drag(true);
        }
    }

    /// A source deletes what was moved, so it is told of success only if the data has arrived.
    pub(super) fn end_data_drag(&mut self, is_finished: bool) {
        if self.drag_and_drop.drag.as_ref().is_some_and(|drag| drag.phase != DragPhase::Dropped) {
            self.leave_target();
        }
        let Some(drag) = self.drag_and_drop.drag.take() else { return };
        drag.timer.into_iter().for_each(|timer| self.event_loop.remove(timer));
        if drag.phase == DragPhase::Dropped {
            self.recipients.extend(drag.origin.into_iter().chain(drag.target.and_then(|target| target.window())));
        }
        let has_arrived = is_finished && !drag.has_lost_data && !self.drag_and_drop.is_too_large;
        let performed = if has_arrived { drag.action } else { DndAction::None };
        self.tell_source_of_end(&drag.source, performed);
        self.hide_dragged_icon();
    }

    fn hide_dragged_icon(&mut self) {
        if self.screen.cursor.dragged_icon.take().is_some() {
            self.reporter.damage();
        }
    }

    fn enter_phase(&mut self, phase: DragPhase, timeout: Duration) {
        let Some(drag) = &mut self.drag_and_drop.drag else { return };
        drag.phase = phase;
        drag.timer.take().into_iter().for_each(|timer| self.event_loop.remove(timer));
        let timer = self.event_loop.insert_source(Timer::from_duration(timeout), |_, (), state| {
            state.drag_and_drop.drag.iter_mut().for_each(|drag| drag.timer = None);
            state.end_data_drag(false);
            TimeoutAction::Drop
        });
        drag.timer = timer.ok();
    }
}
