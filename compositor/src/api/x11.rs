//! The handle's requests that concern X11 alone.

use std::time::Duration;

use diorama_geometry::Point;
use futures::channel::oneshot;

use crate::display::{State, Then};
use crate::input::acknowledgment::Acknowledgment;
use crate::windows::stack::Visibility;
use crate::xwayland::CaughtUp;
use crate::xwayland::messages::{Command, Picture};
use crate::{Compositor, Key, Result, WindowId, X11Mode};

/// An app that has grabbed the X server still gets input, and may be waiting for some.
const CATCH_UP_TIMEOUT: Duration = Duration::from_millis(200);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);

impl Compositor {
    /// An X11 client may have moved the pointer so lately that the window manager has not told us yet.
    pub(super) async fn learn_of_xtest(&self) {
        if self.expects_xtest() {
            self.wait(CATCH_UP_TIMEOUT, |state| Ok(CaughtUp::new(state))).await.ok();
        }
    }

    /// An X11 client may have changed the keymap, or opened a window, so lately that the window manager has not told us.
    pub async fn catch_up_with_x11(&self) {
        let catch_up = |state: &mut State| {
            let is_x11 = state.windows.stack.focus().is_some_and(|id| state.windows.is_x11(id));
            Ok(if is_x11 { CaughtUp::new(state) } else { CaughtUp::default() })
        };
        self.wait(CATCH_UP_TIMEOUT, catch_up).await.ok();
    }

    /// Where the pointer is after a move to `position`, which X11 may have cut short.
    pub(super) async fn position_within_x11_bounds(&self, position: Point) -> Result<Point> {
        if self.last_scene().pointer_hold.is_none() || !self.call(|state| Ok(state.is_confined_by_x11())).await? {
            return Ok(position);
        }
        self.wait(ANSWER_TIMEOUT, |state| Ok(Acknowledgment::of_xwayland(state))).await?;
        self.wait(ANSWER_TIMEOUT, |state| {
            state.command_x11(Command::LocatePointer);
            Ok(Then::new(CaughtUp::new(state), |state: &mut State| Ok(state.pointer.position)))
        })
        .await
    }

    /// Makes the modifiers that XTEST holds ours, since we can suspend only those while a text is typed.
    pub(super) async fn take_over_xtest_modifiers(&self) -> Result<()> {
        self.wait(ANSWER_TIMEOUT, |state| {
            let released = state.release_xtest_modifiers();
            let caught_up = if released.is_empty() { CaughtUp::default() } else { CaughtUp::new(state) };
            Ok(Then::new(caught_up, move |state: &mut State| {
                released.into_iter().for_each(|(key, code)| state.hold_key(key, code));
                Ok(())
            }))
        })
        .await
    }

    /// Whether no window has the focus, and an X11 app has registered this key, with the modifiers that are down, as a
    /// global hotkey.
    pub(super) async fn is_hotkey(&self, key: Key) -> Result<bool> {
        let ask = move |state: &State, answer| {
            let (code, modifiers) = state.keyboard.x11_chord(key).filter(|_| state.windows.stack.focus().is_none())?;
            Some(Command::FindKeyGrab { code, modifiers, answer })
        };
        Ok(self.ask_x11(ask).await?.unwrap_or(false))
    }

    /// The content of an X11 window that has no surface of its own.
    pub(super) async fn x11_picture(&self, id: WindowId) -> Result<Option<Picture>> {
        self.ask_x11(move |state, answer| {
            let is_minimized = state.windows.stack.get(id)?.visibility == Visibility::Minimized;
            let xid = state.windows.x11_window(id)?.xid;
            let is_needed = is_minimized || state.x11_mode() != Some(X11Mode::Rootless);
            is_needed.then(|| Command::FetchPicture(xid, answer))
        })
        .await
    }

    /// `None` if `ask` gives no command, or if the window manager has no answer.
    async fn ask_x11<T: Send + 'static>(
        &self,
        ask: impl FnOnce(&State, oneshot::Sender<T>) -> Option<Command> + Send + 'static,
    ) -> Result<Option<T>> {
        let (answer, mut reply) = oneshot::channel();
        self.wait(ANSWER_TIMEOUT, move |state| {
            let Some(command) = ask(state, answer) else { return Ok(CaughtUp::default()) };
            state.command_x11(command);
            Ok(CaughtUp::new(state))
        })
        .await?;
        Ok(reply.try_recv().ok().flatten())
    }
}
