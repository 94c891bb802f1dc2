//! Changes the keymap when it lacks the next keys.

use std::time::Duration;

use crate::display::State;
use crate::input::unread::NextLayout;
use crate::{Compositor, Error, Key, Result};

/// For X11 apps to look up the keys that they got in the old keymap. After it, those keys are left as they are.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
/// For the same, if no other key is free.
const LAST_READ_TIMEOUT: Duration = Duration::from_secs(5);

impl Compositor {
    /// Ensures that X11 has caught up with the focus, and that the keymap has the first of `upcoming`.
    /// `max_stall` is how long the caller lets an app stall.
    pub(super) async fn ready_for_keys(&self, upcoming: Vec<Key>, max_stall: Duration) -> Result<()> {
        let first = upcoming.first().copied();
        let is_needed = move |state: &mut State| Ok(first.is_some_and(|key| state.needs_layout_for(key)));
        if !self.send_input(|state| Ok(state.windows.stack.focus()), is_needed).await? {
            return Ok(());
        }
        let plan = |timeout, upcoming: Vec<Key>| self.wait(timeout, move |state| Ok(NextLayout::new(state, upcoming)));
        let layout = match plan(READ_TIMEOUT, upcoming.clone()).await {
            Err(Error::Unresponsive(_)) => plan(LAST_READ_TIMEOUT.max(max_stall), upcoming).await?,
            outcome => outcome?,
        };
        self.call(|state| state.set_layout(layout)).await
    }
}
