//! Restores a window whose app has mapped it right after asking to iconify it.
//!
//! Qt does that for `showMinimized(); showNormal()`. The window is still mapped by then, so X11 drops the request and
//! sends us no event. RECORD has copies of both requests in their order, but its copies may reach us before or after
//! the event of the first. So each copy of a request to iconify is counted against its event.

use std::collections::HashMap;

use super::{Outcome, Wm};
use crate::xwayland::messages::{AppState, StateAction, WindowEvent, Xid};

/// A client can ask about any number of windows that do not exist.
const MAX_WINDOWS: usize = 1024;

pub type Restores = HashMap<Xid, Iconifying>;

/// What is known of a window that has been asked to be iconified.
#[derive(Default)]
pub struct Iconifying {
    /// How many more copies than events have come.
    copies_ahead: i64,
    /// Whether it was managed at the last event. Qt also sends one before it first maps a window that starts iconic.
    was_managed: bool,
    last_copy: Option<StateRequest>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StateRequest {
    Iconify,
    Map,
    Unmap,
}

impl Wm {
    pub(super) fn on_state_request_copy(&mut self, window: Xid, request: StateRequest) -> Outcome {
        if request == StateRequest::Iconify {
            self.iconifying(window).copies_ahead += 1;
        }
        // Mapping a withdrawn window starts it afresh, in the state that its hints give.
        let is_withdrawn = |it: &Iconifying| it.last_copy == Some(StateRequest::Unmap) && request == StateRequest::Map;
        if let Some(known) = self.restores.get_mut(&window).filter(|it| !is_withdrawn(it)) {
            known.last_copy = Some(request);
        }
        self.restore_if_mapped_again(window)
    }

    pub(super) fn on_iconify_event(&mut self, window: Xid) -> Outcome {
        self.report_window(window, WindowEvent::WantsState(AppState::Minimized, StateAction::On));
        let was_managed = self.managed.contains_key(&window);
        let known = self.iconifying(window);
        (known.copies_ahead, known.was_managed) = (known.copies_ahead - 1, was_managed);
        self.restore_if_mapped_again(window)
    }

    /// Another window may come to have this one's id.
    pub(super) fn cancel_restore(&mut self, window: Xid) {
        self.restores.entry(window).and_modify(|known| known.was_managed = false);
    }

    fn iconifying(&mut self, window: Xid) -> &mut Iconifying {
        if self.restores.len() >= MAX_WINDOWS {
            self.restores.retain(|window, _| self.managed.contains_key(window));
        }
        self.restores.entry(window).or_default()
    }

    fn restore_if_mapped_again(&mut self, window: Xid) -> Outcome {
        let is_decided = |it: &Iconifying| it.copies_ahead == 0 && it.last_copy != Some(StateRequest::Iconify);
        if self.restores.get(&window).is_some_and(is_decided)
            && let Some(Iconifying { was_managed: true, last_copy: Some(StateRequest::Map), .. }) =
                self.restores.remove(&window)
        {
            self.report_window(window, WindowEvent::WantsState(AppState::Minimized, StateAction::Off));
            // The two requests may cancel out before the window is unmapped, and Qt counts it as minimised until told.
            self.publish_states(window, None)?;
        }
        Ok(())
    }
}
