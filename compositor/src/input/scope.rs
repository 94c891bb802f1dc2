//! Which windows an input event may reach. It is checked here, as the event is sent, since windows open at any time.

use std::sync::Arc;

use diorama_geometry::Point;

use crate::display::State;
use crate::{Cursor, Error, Frame, Result, Window, WindowId, ancestry};

/// Returns the error's message if a window is blocked. It runs on the display's thread, so it must be quick.
type BlockCheck = Arc<dyn Fn(&Window) -> Option<String> + Send + Sync>;

/// Says whether a button may be pressed while the screen is as given. It runs on the display's thread too.
pub type PressCheck = Arc<dyn Fn(&Frame) -> bool + Send + Sync>;

/// Which windows a caller's input may reach. The default allows all.
#[derive(Clone, Default)]
pub struct InputScope {
    /// Presses and the wheel are refused unless they go to this window.
    pub window: Option<WindowId>,
    /// These windows and their dialogs get no input.
    pub blocked: Option<BlockCheck>,
    /// Send each character of a text only once the app has dealt with the one before. A toolkit passes the keys that
    /// it has queued to a modal dialog that it opens meanwhile, so only this keeps them all from a blocked one.
    pub single_keys: bool,
    pub press_check: Option<PressCheck>,
}

impl State {
    /// Refuses a press whose target has changed. No app can commit a frame between this and the press.
    pub fn check_press(&mut self, scope: &InputScope) -> Result<()> {
        match &scope.press_check {
            Some(allows) if !allows(&self.capture(Cursor::Hidden)?) => Err(Error::TargetChanged),
            _ => Ok(()),
        }
    }

    /// Refuses a press or a scroll that would reach a window other than the scope's, or a blocked one.
    pub fn check_target(&self, scope: &InputScope, target: Option<WindowId>) -> Result<()> {
        self.check_intended(scope.window, target)?;
        self.check_not_blocked(scope, target)
    }

    pub fn check_intended(&self, intended: Option<WindowId>, target: Option<WindowId>) -> Result<()> {
        match intended {
            Some(intended) if target != Some(intended) => {
                self.window(intended).and(Err(Error::Covered { intended, by: target }))
            }
            _ => Ok(()),
        }
    }

    /// Refuses to bring the pointer over a blocked window, which would see it move and could take a drop.
    pub fn check_motion(&self, scope: &InputScope, to: Point) -> Result<()> {
        self.check_not_blocked(scope, self.window_under_x11_drag(to).or_else(|| self.window_at(to)))
    }

    fn check_not_blocked(&self, scope: &InputScope, target: Option<WindowId>) -> Result<()> {
        self.refuse_if_blocked(scope, |window| Some(window.id) == target)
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
        let Some(refusal) = &scope.blocked else { return Ok(()) };
        let windows: Vec<_> = self.windows.stack.entries().iter().filter_map(|entry| self.describe(entry)).collect();
        let mut reached = windows.iter().filter(|it| gets_input(it)).flat_map(|it| ancestry(&windows, it));
        reached.find_map(refusal.as_ref()).map_or(Ok(()), |message| Err(Error::Blocked(message)))
    }
}
