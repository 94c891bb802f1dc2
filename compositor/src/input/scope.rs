//! Which windows an input event may reach. It is checked here, as the event is sent, since windows open at any time.

use std::sync::Arc;

use diorama_geometry::Point;

use crate::display::State;
use crate::{Error, Result, Window, WindowId, ancestry};

/// Says whether a window is blocked. It runs on the display's thread, so it must be quick.
pub type WindowFilter = Arc<dyn Fn(&Window) -> bool + Send + Sync>;

/// Where a caller's input may land. The default allows every window.
#[derive(Clone, Default)]
pub struct InputScope {
    /// Presses and the wheel are refused unless they go to this window.
    pub window: Option<WindowId>,
    /// These windows and their dialogs get no input.
    pub blocked: Option<WindowFilter>,
    /// Send each character of a text only once the app has dealt with the one before. A toolkit passes the keys that
    /// it has queued to a modal dialog that it opens meanwhile, so only this keeps them all from a blocked one.
    pub single_keys: bool,
}

impl State {
    /// Refuses a press or a turn of the wheel that would land on another window than the scope's, or on a blocked one.
    pub fn check_target(&self, scope: &InputScope, landing: Option<WindowId>) -> Result<()> {
        self.check_intended(scope.window, landing)?;
        self.check_not_blocked(scope, landing)
    }

    pub fn check_intended(&self, intended: Option<WindowId>, landing: Option<WindowId>) -> Result<()> {
        match intended {
            Some(aim) if landing != Some(aim) => self.window(aim).and(Err(Error::Covered { aim, by: landing })),
            _ => Ok(()),
        }
    }

    /// Refuses to bring the pointer over a blocked window, which would see it move and could take a drop.
    pub fn check_motion(&self, scope: &InputScope, to: Point) -> Result<()> {
        self.check_not_blocked(scope, self.window_at(to))
    }

    fn check_not_blocked(&self, scope: &InputScope, landing: Option<WindowId>) -> Result<()> {
        self.refuse_if_blocked(scope, |window| Some(window.id) == landing)
    }

    /// Refuses keys for `focus` that a blocked window would get. Besides the window itself, that can be a dialog of
    /// it, or a window that its app has just opened and not yet painted: toolkits pass keys on to modal ones.
    pub fn check_keys_not_blocked(&self, scope: &InputScope, focus: WindowId) -> Result<()> {
        let pid = self.window(focus)?.pid;
        self.refuse_if_blocked(scope, |window| {
            window.id == focus || window.parent == Some(focus) || window.pid == pid && !self.has_painted(window.id)
        })
    }

    fn refuse_if_blocked(&self, scope: &InputScope, gets_input: impl Fn(&Window) -> bool) -> Result<()> {
        let Some(is_blocked) = &scope.blocked else { return Ok(()) };
        let windows: Vec<_> = self.windows.stack.entries().iter().filter_map(|entry| self.describe(entry)).collect();
        let refused = windows.iter().find(|it| gets_input(it) && ancestry(&windows, it).any(is_blocked.as_ref()));
        refused.map_or(Ok(()), |window| Err(Error::Blocked(Box::new(window.clone()))))
    }
}
