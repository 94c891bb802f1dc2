//! The handle's pointer and key input.

use std::ops::ControlFlow;
use std::time::Duration;

use diorama_geometry::Point;

use crate::display::State;
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::input::pointer::Notches;
use crate::input::recipient::Painted;
use crate::xwayland::CaughtUp;
use crate::xwayland::messages::Command;
use crate::{Button, Compositor, Error, InputScope, Key, Press, Result, WindowId};

/// How long input is delayed for an app that lags, before it is sent anyway.
const LAG_TIMEOUT: Duration = Duration::from_secs(2);
/// GTK treats a press of half a second as a long press, and closes a menu at its release.
const MAX_CLICK_TIME: Duration = Duration::from_millis(300);

/// What has become of an attempt to release a button.
enum Release {
    Sent(Option<WindowId>),
    /// These windows' apps must catch up first.
    After(Vec<WindowId>),
    OfDraggedData,
}

impl Compositor {
    /// Returns where the pointer ended up, which differs from `to` if an app confines it.
    pub async fn move_pointer(&self, to: Point, scope: InputScope) -> Result<Point> {
        self.learn_of_xtest().await;
        let target = move |state: &mut State| Ok(state.window_at(to));
        let position = self.send_input(target, move |state| state.move_pointer_to(to, &scope)).await?;
        self.position_within_x11_bounds(position).await
    }

    /// Refuses a point at which the pointer's input would not go to `intended`.
    pub async fn check_reach(&self, point: Point, intended: WindowId) -> Result<()> {
        self.call(move |state| match state.pointer.is_pressed() && state.pointer_window() == Some(intended) {
            true => Ok(()),
            false => state.check_intended(Some(intended), state.window_at(point)),
        })
        .await
    }

    /// Moves as a mouse does: an app that has locked the pointer still gets the motion.
    pub async fn move_pointer_by(&self, dx: i32, dy: i32, scope: InputScope) -> Result<Point> {
        self.learn_of_xtest().await;
        let position = self.send_input(under_pointer, move |state| state.move_pointer_by(dx, dy, &scope)).await?;
        self.position_within_x11_bounds(position).await
    }

    /// Returns the window that got the button.
    pub async fn button(&self, button: Button, press: Press, scope: InputScope) -> Result<Option<WindowId>> {
        self.learn_of_xtest().await;
        match press {
            Press::Down => self.press_button(button, scope).await,
            Press::Up => self.release_button(button, scope).await,
        }
    }

    /// Moves the pointer and presses a button: in one request, unless X11 or an app has to catch up in between.
    ///
    /// With `may_release`, that request also releases the button, unless a drag is under way. Returns the window that
    /// got the press, and whether the button is now up or down.
    pub async fn press_at(
        &self,
        to: Point,
        button: Button,
        may_release: bool,
        scope: InputScope,
    ) -> Result<(Option<WindowId>, Press)> {
        self.learn_of_xtest().await;
        let (expects_xtest, first_scope) = (self.expects_xtest(), scope.clone());
        let move_and_press = move |state: &mut State| {
            let position = state.run_and_refresh(|state| state.move_pointer_to(to, &first_scope))?;
            if expects_xtest || state.pointer_hold().is_some() || state.pointer.is_pressed() {
                return Ok(ControlFlow::Continue(position));
            }
            let target = state.run_and_refresh(|state| focus_under_pointer(state, &first_scope))?;
            if CaughtUp::is_needed_before_input(state, target) || state.newly_hovered_x11().is_some() {
                return Ok(ControlFlow::Continue(position));
            }
            let window = state.run_and_refresh(|state| state.press_button(button, &first_scope))?;
            if !may_release || state.drag_and_drop.is_under_way() {
                return Ok(ControlFlow::Break((window, Press::Down)));
            }
            state.release_button(button);
            Ok(ControlFlow::Break((window, Press::Up)))
        };
        match self.send_input(move |state| Ok(state.window_at(to)), move_and_press).await? {
            ControlFlow::Continue(position) => self.position_within_x11_bounds(position).await?,
            ControlFlow::Break(pressed) => return Ok(pressed),
        };
        Ok((self.button(button, Press::Down, scope).await?, Press::Down))
    }

    /// Turns the wheel by notches. Positive is right and down.
    pub async fn scroll(&self, dx: i32, dy: i32, scope: InputScope) -> Result<Option<WindowId>> {
        let notches = Notches::new(dx, dy)?;
        self.learn_of_xtest().await;
        self.send_input(under_pointer, |_| Ok(())).await?;
        // Qt 5 on X11 queries the scroll position when the pointer enters, and misses scrolling that comes before that.
        self.let_apps_catch_up(LAG_TIMEOUT, |state| state.pointer_window().filter(|&id| state.windows.is_x11(id)))
            .await?;
        self.call(move |state| state.scroll(notches, &scope)).await
    }

    /// Presses or releases any key, also one that the US layout lacks, and returns the window that got it.
    pub async fn key(&self, key: Key, press: Press, scope: InputScope) -> Result<Option<WindowId>> {
        if press == Press::Up {
            self.learn_of_xtest().await;
            return self.call(move |state| Ok(state.release_key(key))).await;
        }
        self.send(|state| state.command_x11(Command::RestoreFocus));
        self.catch_up_with_x11().await;
        self.wait(LAG_TIMEOUT, |_| Ok(Painted(None))).await?;
        self.ready_for_keys(vec![key], Duration::ZERO).await?;
        let is_hotkey = !key.is_modifier() && self.last_scene().focused().is_none() && self.is_hotkey(key).await?;
        self.call(move |state| state.press_key(key, is_hotkey, &scope)).await
    }

    /// Releases those of the keys and buttons that are down, without waiting. Meant for `Drop` guards.
    pub fn release(&self, keys: &[Key], buttons: &[Button]) {
        let (keys, buttons) = (keys.to_vec(), buttons.to_vec());
        self.send(move |state| {
            state.release_without_drop(buttons);
            for key in keys.into_iter().rev() {
                state.release_key(key);
            }
        });
    }

    /// Waits until the apps that got input since the last call have acknowledged it, or their windows have closed.
    pub async fn acknowledged(&self, timeout: Duration) -> Result<()> {
        self.wait(timeout, |state| {
            let windows = std::mem::take(&mut state.recipients);
            Ok(Acknowledgment::new(state, windows, Level::Input))
        })
        .await
    }

    /// Waits until the app under the pointer has handled its input, and is back in its event loop.
    pub async fn listening(&self, timeout: Duration) -> Result<()> {
        self.wait(timeout, |state| Ok(Acknowledgment::new(state, state.pointer_window(), Level::Listening))).await
    }

    /// Whether a window's app shows in time that it is in its event loop.
    pub async fn answers(&self, window: WindowId, timeout: Duration) -> Result<bool> {
        match self.wait(timeout, move |state| Ok(Acknowledgment::new(state, [window], Level::Listening))).await {
            Err(Error::Unresponsive(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// Waits briefly for apps to read their input, so that one which polls its devices sees a press before its release.
    pub async fn wait_for_input_read(&self) -> Result<()> {
        let is_clicking = self.call(|state| Ok(state.pointer.is_pressed())).await?;
        let timeout = if is_clicking { MAX_CLICK_TIME } else { LAG_TIMEOUT };
        self.let_apps_catch_up(timeout, |state| state.recipients.clone()).await
    }

    /// After a drop-down has closed, GTK 4.8 on X11 finds what is under the pointer only at its second motion. It
    /// merges motions that it reads together.
    async fn press_button(&self, button: Button, scope: InputScope) -> Result<Option<WindowId>> {
        let [focus_scope, press_scope] = [scope.clone(), scope.clone()];
        let focus = move |state: &mut State| focus_under_pointer(state, &focus_scope);
        let press_unless_new = move |state: &mut State| match state.newly_hovered_x11() {
            Some(window) => Ok(ControlFlow::Continue(window)),
            None => state.press_button(button, &press_scope).map(ControlFlow::Break),
        };
        match self.send_input(focus.clone(), press_unless_new).await? {
            ControlFlow::Continue(window) => self.let_apps_catch_up(LAG_TIMEOUT, move |_| [window]).await?,
            ControlFlow::Break(window) => return Ok(window),
        }
        let move_and_press = move |state: &mut State| {
            state.move_pointer_by(0, 0, &scope)?;
            state.press_button(button, &scope)
        };
        self.send_input(focus, move_and_press).await
    }

    /// A drag and drop, or a move by the title bar, takes two exchanges: the app starts it on seeing motion, and the
    /// target accepts on seeing more. A release that overtakes them drops nothing.
    async fn release_button(&self, button: Button, scope: InputScope) -> Result<Option<WindowId>> {
        let mut exchanges_left = 2;
        loop {
            let step_scope = scope.clone();
            let step = move |state: &mut State| {
                if state.drag_and_drop.is_under_way() {
                    return Ok(Release::OfDraggedData);
                }
                let windows = if exchanges_left > 0 { state.repeat_drag_motion(&step_scope)? } else { None };
                Ok(windows.map_or_else(|| Release::Sent(state.release_button(button)), Release::After))
            };
            match self.call(step).await? {
                Release::Sent(window) => return Ok(window),
                Release::After(windows) => self.let_apps_catch_up(LAG_TIMEOUT, |_| windows).await?,
                Release::OfDraggedData => return self.release_dragged_data(button, scope).await,
            }
            exchanges_left -= 1;
        }
    }

    /// Waits for apps to read their input. A timeout is no error here.
    async fn let_apps_catch_up<I: IntoIterator<Item = WindowId>>(
        &self,
        timeout: Duration,
        windows: impl FnOnce(&State) -> I + Send + 'static,
    ) -> Result<()> {
        match self.wait(timeout, |state| Ok(Acknowledgment::new(state, windows(state), Level::Input))).await {
            Err(Error::Unresponsive(_)) => Ok(()),
            outcome => outcome,
        }
    }
}

fn focus_under_pointer(state: &mut State, scope: &InputScope) -> Result<Option<WindowId>> {
    state.focus_under_pointer(scope).and_then(|()| under_pointer(state))
}

fn under_pointer(state: &mut State) -> Result<Option<WindowId>> {
    Ok(state.window_at(state.pointer.position))
}
