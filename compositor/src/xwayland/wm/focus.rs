//! X11's input focus: setting it, noticing that an app has moved it, and click to focus for XTEST.

use diorama_geometry::Point;
use x11rb::connection::SequenceNumber;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{
    Allow, AtomEnum, ButtonIndex, ButtonPressEvent, ConnectionExt as _, EventMask, FOCUS_IN_EVENT, FocusInEvent,
    GrabMode, InputFocus, ModMask, NotifyDetail, NotifyMode,
};

use super::{Managed, Outcome, Wm, ignore_x11_error};
use crate::xwayland::messages::{Focus, WmEvent, Xid};

pub struct FocusState {
    given: Focus,
    /// The request that last set the focus. Focus events from before it are out of date.
    request: SequenceNumber,
    /// Where an app has moved the focus since we last set it.
    taken: Option<Xid>,
    holds_press: bool,
    /// Whether any client has used XTEST.
    has_seen_xtest: bool,
}

impl Default for FocusState {
    fn default() -> Self {
        Self { given: Focus::UnderPointer, request: 0, taken: None, holds_press: false, has_seen_xtest: false }
    }
}

impl FocusState {
    /// The window that we have given it to.
    pub fn window(&self) -> Option<Xid> {
        if let Focus::On(window) = self.given { Some(window) } else { None }
    }

    pub fn holder(&self) -> Option<Xid> {
        self.taken.or(self.window())
    }

    /// For a window that is withdrawn. If it is mapped again at once, it must get the focus anew.
    pub fn forget(&mut self) {
        self.given = Focus::OnWayland;
    }

    pub fn holds_press(&self) -> bool {
        self.holds_press
    }
}

impl Wm {
    /// A window that has just been mapped has it already.
    pub(super) fn change_focus(&mut self, focus: Focus) -> Outcome {
        if (self.focus.given, self.focus.taken) == (focus, None) { Ok(()) } else { self.set_focus(focus) }
    }

    pub(super) fn restore_focus(&mut self) -> Outcome {
        self.set_focus(self.focus.given)
    }

    /// The focus is set even for an app that would rather take it itself: keys may be on their way before it has.
    pub(super) fn set_focus(&mut self, focus: Focus) -> Outcome {
        self.record_focus(focus)?;
        self.focus.taken = None;
        let holder = match focus {
            Focus::On(window) => window,
            Focus::OnWayland => x11rb::NONE,
            Focus::UnderPointer => InputFocus::POINTER_ROOT.into(),
        };
        // With a real time, X11 ignores an app that takes the focus late, when it has already moved on.
        let time = self.server_time()?;
        self.focus.request = self.x.set_input_focus(InputFocus::PARENT, holder, time)?.sequence_number();
        if self.managed.get(&holder).is_some_and(|managed| managed.properties.protocols.take_focus) {
            self.send_protocol(holder, self.atoms.WM_TAKE_FOCUS, time)?;
        }
        self.publish_active_window()
    }

    /// The focus is not set again, unless we have moved it since. The app may have moved it on meanwhile, as Wine does at
    /// a press in a popup that cannot be activated, and its button would drop the click on losing the focus.
    pub(super) fn accept_focus(&mut self, window: Xid) -> Outcome {
        if self.focus.taken.is_none() {
            return self.set_focus(Focus::On(window));
        }
        self.record_focus(Focus::On(window))?;
        self.publish_active_window()
    }

    /// An app may move the focus among windows itself, as Wine does from a blocked window to its dialog.
    pub(super) fn on_focus_in(&mut self, event: &FocusInEvent, sequence: SequenceNumber) -> Outcome {
        let window = event.event;
        if event.detail == NotifyDetail::POINTER || self.popups.contains_key(&window) && !self.adopt_popup(window)? {
            return Ok(());
        }
        let is_real = [NotifyMode::NORMAL, NotifyMode::WHILE_GRABBED].contains(&event.mode);
        if is_real && sequence >= self.focus.request && self.focus.holder() != Some(window) {
            self.report(WmEvent::FocusTaken { window, from: self.focus.holder() });
            self.focus.taken = Some(window);
            // It will be refused, and keys must not go to a window that nobody sees.
            if self.managed.get(&window).and_then(|managed| managed.applied).is_some_and(|sent| sent.elsewhere) {
                self.restore_focus()?;
            }
        }
        Ok(())
    }

    /// Tk ignores that a window gets the focus while a dialog blocks it, and would drop its keys after that has closed.
    pub(super) fn repeat_focus_in(&self, pid: Option<u32>) -> Outcome {
        let may_be_tk = |app: &Managed| app.pid == pid && !app.properties.protocols.ping;
        let holder = self.focus.holder().filter(|it| self.managed.get(it).is_some_and(may_be_tk));
        let Some(window) = holder else { return Ok(()) };
        let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
        let event = FocusInEvent { response_type: FOCUS_IN_EVENT, detail, sequence: 0, event: window, mode };
        self.x.send_event(false, window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    /// A window that is unmapped leaves the focus with its parent, which is the root or our frame.
    pub(super) fn is_focus_nowhere(&self) -> Outcome<bool> {
        let holder = self.x.get_input_focus()?.reply()?.focus;
        Ok([x11rb::NONE, InputFocus::POINTER_ROOT.into(), self.root].contains(&holder) || self.is_own(holder))
    }

    /// A client may have taken the focus off all windows, and keys would then go to whatever is under the pointer.
    pub(super) fn restore_dropped_focus(&mut self) -> Outcome {
        if self.focus.window().is_some() && self.is_focus_nowhere()? { self.restore_focus() } else { Ok(()) }
    }

    /// Returns whether presses on windows without the focus were intercepted already.
    pub(super) fn expect_xtest(&mut self) -> Outcome<bool> {
        if std::mem::replace(&mut self.focus.has_seen_xtest, true) || self.mode.is_rootful() {
            return Ok(true);
        }
        let mut unfocused = self.clients.iter().filter(|&&window| Some(window) != self.focus.window());
        unfocused.try_for_each(|&window| self.intercept_presses(window)).map(|()| false)
    }

    /// Has X11 stop all input at a press on this window, and tell us. The keys that follow an XTEST click would
    /// otherwise overtake the change of focus. A grab on the window itself makes its app's own grabs there fail, so one
    /// without a frame is spared until that is needed.
    pub(super) fn intercept_presses(&self, window: Xid) -> Outcome {
        if self.mode.is_rootful() || self.focus.has_seen_xtest { self.grab_buttons(self.outer(window)) } else { Ok(()) }
    }

    pub(super) fn grab_buttons(&self, window: Xid) -> Outcome {
        let (events, sync, none) = (EventMask::BUTTON_PRESS, GrabMode::SYNC, x11rb::NONE);
        for button in [ButtonIndex::M1, ButtonIndex::M2, ButtonIndex::M3] {
            self.x.grab_button(false, window, events, sync, sync, none, none, button, ModMask::ANY)?;
        }
        Ok(())
    }

    pub(super) fn let_presses_through(&self, window: Xid) -> Outcome {
        self.x.ungrab_button(ButtonIndex::ANY, self.outer(window), ModMask::ANY)?;
        Ok(())
    }

    pub(super) fn on_press(&mut self, press: &ButtonPressEvent) -> Outcome {
        let window = self.client_in(press.event).unwrap_or(press.event);
        if self.popups.contains_key(&window) {
            ignore_x11_error(self.adopt_popup(window).map(drop))?;
        }
        self.focus.holds_press = true;
        let position = Point::new(press.root_x.into(), press.root_y.into());
        self.report(WmEvent::Pressed { window, position, focus: self.focus.holder() });
        Ok(())
    }

    pub(super) fn end_press(&mut self, reaches_app: bool) -> Outcome {
        self.focus.holds_press = false;
        self.x
            .allow_events(if reaches_app { Allow::REPLAY_POINTER } else { Allow::ASYNC_BOTH }, x11rb::CURRENT_TIME)?;
        Ok(())
    }

    /// X11 tells of a grab only by refusing a second one.
    pub(super) fn is_key_grabbed(&self, code: u8, modifiers: u16) -> Outcome<bool> {
        let (modifiers, mode) = (ModMask::from(modifiers), GrabMode::ASYNC);
        let attempt = self.x.grab_key(false, self.root, modifiers, code, mode, mode)?;
        self.x.ungrab_key(code, self.root, modifiers)?;
        Ok(matches!(attempt.check(), Err(ReplyError::X11Error(_))))
    }

    fn record_focus(&mut self, focus: Focus) -> Outcome {
        let former = self.focus.window();
        self.focus.given = focus;
        if former != self.focus.window() {
            former.filter(|it| self.managed.contains_key(it)).map_or(Ok(()), |it| self.intercept_presses(it))?;
            self.focus.window().map_or(Ok(()), |window| self.let_presses_through(window))?;
        }
        Ok(())
    }

    fn publish_active_window(&self) -> Outcome {
        let window = self.focus.window().unwrap_or(x11rb::NONE);
        self.set_property(self.root, self.atoms._NET_ACTIVE_WINDOW, AtomEnum::WINDOW, &[window])
    }
}
