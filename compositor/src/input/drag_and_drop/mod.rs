//! Drag and drop, from a source on either shell to a target on either.
//!
//! Smithay's drags know only Wayland targets, so we run them all here. Between two X11 apps we have no part: they talk
//! XDND to each other.

mod cancel;
mod deletion;
mod lifetime;
mod pointer;
mod source;
mod target;
mod wayland_target;
mod x11;

use futures::channel::oneshot;
use smithay::reexports::calloop::RegistrationToken;
use wayland_server::protocol::wl_data_device_manager::DndAction;

pub use self::cancel::{CANCEL_TIMEOUT, CancelledRelease};
use self::source::Source;
use self::target::Target;
use crate::{Result, WindowId};

#[derive(Default)]
pub struct DragAndDrop {
    drag: Option<DataDrag>,
    press: PressState,
    /// Whether X11 has been told to cover its windows, since a Wayland window is under the pointer.
    is_x11_covered: bool,
    /// Some data of the latest drag was over a limit on what crosses between the shells, so its source must keep it.
    pub is_too_large: bool,
    /// Numbers the positions that X11 targets get, so that a late answer to an earlier one is recognised.
    last_number: u64,
    /// Keeps alive the wait of a release that nobody waits for.
    pending_release: Option<oneshot::Receiver<Result<()>>>,
}

/// What is known of the current press. It is forgotten at the release.
#[derive(Default)]
struct PressState {
    /// The window under the pointer at its last motion. One that has opened there since has not been checked against
    /// the caller's scope, and must get no data.
    reached: Option<WindowId>,
    /// A Wayland app has begun a drag, so no app gets pointer events until the release.
    has_taken_pointer: bool,
    /// An X11 app has begun a drag.
    is_x11_drag: bool,
}

struct DataDrag {
    source: Source,
    /// The window that was pressed.
    origin: Option<WindowId>,
    /// MIME types.
    types: Vec<String>,
    actions: DndAction,
    target: Option<Target>,
    /// What the target would do with a drop. It is empty if the target refuses.
    action: DndAction,
    phase: DragPhase,
    /// Ends a phase in which we wait for an app.
    timer: Option<RegistrationToken>,
    /// The data that the target last asked for could not be taken across the shells.
    has_lost_data: bool,
    /// Keeps alive the wait for the source to delete what was moved, for as long as this drag lasts.
    pending_deletion: Option<oneshot::Receiver<Result<()>>>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum DragPhase {
    Moving,
    /// The button is up, and an X11 source has yet to say whether it drops.
    Released,
    /// The target has yet to say that it has finished.
    Dropped,
}

impl DragAndDrop {
    pub fn forget_ended_drag(&mut self) {
        self.is_too_large &= self.drag.is_some();
    }

    pub fn has_taken_pointer(&self) -> bool {
        self.press.has_taken_pointer
    }

    /// Whether the release of the button would end a drag in which we have a part.
    pub fn is_under_way(&self) -> bool {
        self.moving().is_some() || self.press.is_x11_drag && self.is_x11_covered
    }

    /// Whether the target has answered all that it was told. Only an X11 target must answer.
    pub fn is_answered(&self) -> bool {
        !matches!(self.moving().and_then(|drag| drag.target.as_ref()), Some(Target::X11 { owes_answer: true, .. }))
    }

    pub fn is_refused(&self) -> bool {
        self.moving().is_some_and(|drag| drag.target.is_some() && drag.action.is_empty())
    }

    /// Whether a drop has yet to be finished. A target that asks the user what to do is not waited for.
    pub fn is_drop_pending(&self) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.phase != DragPhase::Moving && drag.action != DndAction::Ask)
    }

    fn moving(&self) -> Option<&DataDrag> {
        self.drag.as_ref().filter(|drag| drag.phase == DragPhase::Moving)
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

/// The action that is wanted if it is possible, or else the first possible one of copy, move and ask.
fn choose_action(possible: DndAction, wanted: Option<DndAction>) -> DndAction {
    let mut candidates = wanted.into_iter().chain([DndAction::Copy, DndAction::Move, DndAction::Ask]);
    candidates.find(|&it| it.bits().is_power_of_two() && possible.contains(it)).unwrap_or(DndAction::None)
}
