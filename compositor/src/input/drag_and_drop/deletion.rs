//! A GTK 3 source on Wayland gives up what was moved only if it is asked for the type `DELETE` before the drag ends.

use std::io::PipeReader;
use std::time::Duration;

use futures::channel::oneshot;
use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use wayland_server::protocol::wl_data_device_manager::DndAction;

use super::DataDrag;
use crate::Result;
use crate::display::{State, Wait};
use crate::input::acknowledgment::{DoubleAcknowledgment, Level};

const DELETE: &str = "DELETE";
const DELETION_TIMEOUT: Duration = Duration::from_secs(5);

/// Ends the drag once the source has handled the request. GTK never closes the pipe, so two pings in turn show that.
struct Deletion {
    acknowledgment: DoubleAcknowledgment,
    _pipe: PipeReader,
}

impl State {
    /// Ends a drag that an X11 target has finished.
    pub(super) fn delete_moved_data_and_end(&mut self) {
        let is_whole = !self.drag_and_drop.is_too_large;
        let is_moved = |drag: &&mut DataDrag| drag.action == DndAction::Move && is_whole && !drag.has_lost_data;
        let must_ask = self.drag_to_x11().filter(is_moved).is_some_and(|drag| drag.types.iter().any(|it| it == DELETE));
        let Some(Ok((reader, writer))) = must_ask.then(std::io::pipe) else { return self.end_data_drag(true) };
        self.write_dragged_data(DELETE.to_owned(), writer.into());
        let Some(drag) = self.drag_to_x11() else { return };
        let (reply, pending) = oneshot::channel();
        drag.pending_deletion = Some(pending);
        // The target has done its part, and may close its window.
        let (origin, target) = (drag.origin, drag.target.take());
        self.recipients.extend(target.and_then(|target| target.window()));
        let acknowledgment = DoubleAcknowledgment::new(self, origin, Level::Input);
        self.waits.add(Deletion { acknowledgment, _pipe: reader }, DELETION_TIMEOUT, reply);
    }
}

impl Wait for Deletion {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        self.acknowledgment.poll(state)?;
        Some(self.expire(state, Duration::ZERO))
    }

    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<()> {
        state.end_data_drag(true);
        // A wait for the end of the drag may have had its turn already, so the loop must go round once more.
        state.event_loop.insert_source(Timer::immediate(), |_, (), _| TimeoutAction::Drop).ok();
        Ok(())
    }
}
