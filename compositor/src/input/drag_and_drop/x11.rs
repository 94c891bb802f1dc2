//! What X11 apps do in a drag, as the window manager's thread reports it.

use wayland_server::protocol::wl_data_device_manager::DndAction;

use super::source::Source;
use super::target::Target;
use super::{DataDrag, DragPhase};
use crate::display::State;
use crate::xwayland::messages::{Command, SelectionRequest};
use crate::xwayland::xdnd_messages::{XdndCommand, XdndEvent};
use crate::{Result, Shell};

impl State {
    pub fn handle_xdnd_event(&mut self, event: XdndEvent) {
        let phase = self.drag_from_x11().map(|drag| drag.phase);
        match event {
            XdndEvent::Began => self.drag_and_drop.press.is_x11_drag = self.is_x11_pressed(),
            XdndEvent::Entered(types) if self.is_x11_pressed() => {
                self.drag_and_drop.press.is_x11_drag = true;
                self.begin_data_drag(Source::X11 { crashes: self.xwayland_crashes() }, types, DndAction::None);
            }
            XdndEvent::Moved(actions) if phase.is_some_and(|phase| phase != DragPhase::Dropped) => {
                self.drag_from_x11().into_iter().for_each(|drag| drag.actions = actions);
                self.agree_on_action();
                // From then on the target follows our pointer, which is ahead of what the source has seen.
                if self.drag_from_x11().is_some_and(|drag| drag.target.is_none()) {
                    self.update_target();
                }
            }
            XdndEvent::Left if phase.is_some_and(|phase| phase != DragPhase::Dropped) => self.end_data_drag(false),
            XdndEvent::Dropped if phase.is_some() => self.drop_data(),
            XdndEvent::Dropped => self.command_xdnd(XdndCommand::Finish(DndAction::None)),
            XdndEvent::SourceGone => {
                self.drag_and_drop.press.is_x11_drag = false;
                phase.into_iter().for_each(|_| self.end_data_drag(false));
            }
            XdndEvent::Fetched { pipe, bytes } => {
                let bytes = self.admit_transfers(1).and(bytes);
                let bytes = self.unless_too_large(bytes).filter(|bytes| !bytes.is_empty());
                self.drag_from_x11().into_iter().for_each(|drag| drag.has_lost_data = bytes.is_none());
                bytes.into_iter().zip([pipe]).for_each(|(bytes, pipe)| self.fill_pipe(pipe, bytes.into(), |_| {}));
            }
            XdndEvent::Answered { number, action } => self.take_x11_answer(number, action),
            XdndEvent::Wanted { mime, request } => self.answer_x11_target(mime, request),
            XdndEvent::Finished(action) => self.take_x11_result(action),
            XdndEvent::Entered(_) | XdndEvent::Moved(_) | XdndEvent::Left => {}
        }
    }

    /// Whether an X11 source knows whether the pointer is over a Wayland window or not.
    pub fn has_x11_source_followed(&self) -> bool {
        let state = &self.drag_and_drop;
        let has_entered = state.moving().is_some_and(|drag| !drag.actions.is_empty());
        !state.press.is_x11_drag || has_entered == state.is_x11_covered
    }

    /// X11 knows nothing of Wayland windows, and a source would drop on whichever X11 window lies beneath. So while a
    /// press in an X11 window is over a Wayland one, a window of ours covers them all. That does not wait for a drag
    /// to begin, since the source looks for its target at once.
    pub(super) fn refresh_x11_cover(&mut self) {
        let is_needed =
            self.is_x11_pressed() || self.drag_from_x11().is_some_and(|drag| drag.phase == DragPhase::Released);
        let is_covered =
            is_needed && self.drop_site(self.pointer.position).is_some_and(|it| it.shell == Shell::Wayland);
        if std::mem::replace(&mut self.drag_and_drop.is_x11_covered, is_covered) != is_covered {
            self.command_xdnd(XdndCommand::Cover(is_covered));
        }
    }

    pub(super) fn command_xdnd(&mut self, command: XdndCommand) {
        self.command_x11(Command::Xdnd(command));
    }

    fn unless_too_large(&mut self, bytes: Result<Vec<u8>>) -> Option<Vec<u8>> {
        self.drag_and_drop.is_too_large |= bytes.is_err();
        bytes.ok()
    }

    fn is_x11_pressed(&self) -> bool {
        self.pressed_stacked().is_some_and(|pressed| pressed.shell == Shell::X11)
    }

    fn drag_from_x11(&mut self) -> Option<&mut DataDrag> {
        self.drag_and_drop.drag.as_mut().filter(|drag| matches!(drag.source, Source::X11 { .. }))
    }

    pub(super) fn drag_to_x11(&mut self) -> Option<&mut DataDrag> {
        self.drag_and_drop.drag.as_mut().filter(|drag| matches!(drag.target, Some(Target::X11 { .. })))
    }

    fn take_x11_answer(&mut self, number: u64, action: DndAction) {
        let is_latest = number == self.drag_and_drop.last_number;
        let Some(drag) = self.drag_to_x11().filter(|drag| drag.phase == DragPhase::Moving) else { return };
        if let Some(Target::X11 { owes_answer, .. }) = &mut drag.target {
            *owes_answer &= !is_latest;
        }
        self.adopt_x11_action(action);
    }

    /// `None` is from a target that does not say what it has done.
    fn take_x11_result(&mut self, action: Option<DndAction>) {
        if self.drag_to_x11().is_some_and(|drag| drag.phase == DragPhase::Dropped) {
            action.into_iter().for_each(|action| self.adopt_x11_action(action));
            self.delete_moved_data_and_end();
        }
    }

    /// XDND lets a target copy whatever was asked of it, and does not say which type it will take.
    fn adopt_x11_action(&mut self, action: DndAction) {
        let Some(drag) = self.drag_to_x11() else { return };
        let (is_allowed, mime) = (drag.actions.contains(action), drag.types.first().cloned());
        self.set_drop_action(if is_allowed { action } else { DndAction::Copy }, mime);
    }

    fn answer_x11_target(&mut self, mime: String, request: SelectionRequest) {
        if self.drag_to_x11().is_none() {
            self.command_x11(Command::AnswerSelection(request, None));
            return;
        }
        let answer = move |state: &mut Self, bytes: Result<Vec<u8>>| {
            // A source that has died has closed the pipe too, perhaps half way.
            let is_alive = state.drag_and_drop.drag.as_ref().is_some_and(|drag| state.is_source_alive(&drag.source));
            let bytes = state.unless_too_large(bytes).filter(|_| is_alive);
            state.drag_to_x11().into_iter().for_each(|drag| drag.has_lost_data = bytes.is_none());
            state.command_x11(Command::AnswerSelection(request, bytes));
        };
        if let Some(pipe) = self.collect_from_pipe(answer) {
            self.write_dragged_data(mime, pipe);
        }
    }
}
