//! Translates X11's events into [`WmEvent`]s.

use diorama_geometry::{Point, Rect};
use x11rb::connection::SequenceNumber;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigWindow, ConfigureRequestEvent, ConfigureWindowAux,
    ConnectionExt as _, EventMask, FOCUS_IN_EVENT, FocusInEvent, InputFocus, NotifyDetail, NotifyMode,
    PropertyNotifyEvent, StackMode, WindowClass,
};

use super::commands::{ICONIC_STATE, WITHDRAWN_STATE};
use super::{Managed, Outcome, Wm};
use crate::input::drag::{Grip, Side};
use crate::xwayland::messages::{StateAction, SurfaceId, WindowEvent, WmEvent, Xid};
use crate::{WindowChange, WindowState};

/// What the directions of `_NET_WM_MOVERESIZE` mean: clockwise from the top left corner, and then a move.
const GRIPS: [Grip; 9] = [
    Grip::Edges { x: Some(Side::Start), y: Some(Side::Start) },
    Grip::Edges { x: None, y: Some(Side::Start) },
    Grip::Edges { x: Some(Side::End), y: Some(Side::Start) },
    Grip::Edges { x: Some(Side::End), y: None },
    Grip::Edges { x: Some(Side::End), y: Some(Side::End) },
    Grip::Edges { x: None, y: Some(Side::End) },
    Grip::Edges { x: Some(Side::Start), y: Some(Side::End) },
    Grip::Edges { x: Some(Side::Start), y: None },
    Grip::Whole,
];
/// What the actions of `_NET_WM_STATE` mean.
const STATE_ACTIONS: [StateAction; 3] = [StateAction::Off, StateAction::On, StateAction::Toggle];

impl Wm {
    pub(super) fn handle(&mut self, event: Event, sequence: SequenceNumber) -> Outcome {
        match event {
            Event::MapRequest(event) => self.on_map_request(event.window)?,
            Event::MapNotify(event) if event.override_redirect => self.on_popup_mapped(event.window)?,
            Event::UnmapNotify(event) => self.on_withdrawn(event.window)?,
            Event::DestroyNotify(event) => self.on_withdrawn(event.window)?,
            Event::ConfigureRequest(event) => self.on_configure_request(&event)?,
            Event::ConfigureNotify(event) if self.popups.contains_key(&event.window) => {
                self.report_window(event.window, WindowEvent::PopupMoved(Point::new(event.x.into(), event.y.into())));
            }
            Event::PropertyNotify(event) => self.on_property(&event, sequence)?,
            Event::ClientMessage(event) => self.on_message(&event)?,
            Event::FocusIn(event) if sequence >= self.focus_request => self.on_focus_in(&event)?,
            Event::XfixesSelectionNotify(event) => self.on_selection_owner(&event)?,
            Event::SelectionRequest(event) => self.on_selection_request(event)?,
            Event::SelectionNotify(event) if event.selection == self.atoms._NET_WM_PING => self.on_refusal(event.time),
            Event::SelectionNotify(event) => self.on_selection_answer(&event)?,
            Event::XkbNewKeyboardNotify(event) => self.on_new_keyboard(&event),
            Event::XkbMapNotify(_) => self.report(WmEvent::KeymapOverridden),
            _ => {}
        }
        Ok(())
    }

    fn on_map_request(&mut self, window: Xid) -> Outcome {
        if self.managed.contains_key(&window) {
            return Ok(());
        }
        let events = EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE;
        self.x.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?;
        let Some(rect) = self.visible_rect(window)? else {
            self.x.map_window(window)?;
            return Ok(());
        };
        let (properties, pid) = (self.read_properties(window)?, self.read_pid(window)?);
        let atoms = self.read_words(window, self.atoms._NET_WM_STATE)?;
        let (states, is_modal) = (self.states_among(&atoms), atoms.contains(&self.atoms._NET_WM_STATE_MODAL));
        let event_loop = Default::default();
        let managed = Managed { properties: properties.clone(), read_at: 0, pid, applied: None, event_loop };
        self.managed.insert(window, managed);
        self.report_window(
            window,
            WindowEvent::Opened { rect, pid, mode: self.mode_of(window, pid), properties, states, is_modal },
        );
        Ok(())
    }

    fn on_popup_mapped(&mut self, window: Xid) -> Outcome {
        let Some(rect) = self.visible_rect(window)?.filter(|_| !self.popups.contains_key(&window)) else {
            return Ok(());
        };
        let transient_for = self.read_words(window, AtomEnum::WM_TRANSIENT_FOR.into())?.first().copied();
        let pid = self.read_pid(window)?;
        self.popups.insert(window, pid);
        let mode = self.mode_of(window, pid);
        self.report_window(window, WindowEvent::PopupOpened { origin: rect.origin(), pid, mode, transient_for });
        Ok(())
    }

    /// `None` for an input-only window, such as GTK's for grabs, which never gets a surface.
    fn visible_rect(&self, window: Xid) -> Outcome<Option<Rect>> {
        let (attributes, geometry) = (self.x.get_window_attributes(window)?, self.x.get_geometry(window)?);
        let geometry = geometry.reply()?;
        let rect = Rect::new(geometry.x.into(), geometry.y.into(), geometry.width.into(), geometry.height.into());
        Ok((attributes.reply()?.class != WindowClass::INPUT_ONLY).then_some(rect))
    }

    pub(super) fn on_withdrawn(&mut self, window: Xid) -> Outcome {
        if let Some(closed) = self.managed.remove(&window) {
            self.report_window(window, WindowEvent::Closed);
            self.repeat_focus_in(closed.pid)?;
            self.set_wm_state(window, WITHDRAWN_STATE)?;
        } else if self.popups.remove(&window).is_some() {
            self.report_window(window, WindowEvent::Closed);
        } else {
            return Ok(());
        }
        // A popup that took the focus leaves it nowhere, and so does a dialog that took it before it was painted.
        if self.focus != Some(window) && self.is_focus_nowhere()? {
            self.set_focus(self.focus)?;
        }
        Ok(())
    }

    /// Tk ignores that a window gets the focus while a dialog blocks it, and would drop its keys after that has closed.
    fn repeat_focus_in(&self, pid: Option<u32>) -> Outcome {
        let may_be_tk = |app: &Managed| app.pid == pid && !app.properties.protocols.ping;
        let holder = self.focus_taken.or(self.focus).filter(|it| self.managed.get(it).is_some_and(may_be_tk));
        let Some(window) = holder else { return Ok(()) };
        let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
        let event = FocusInEvent { response_type: FOCUS_IN_EVENT, detail, sequence: 0, event: window, mode };
        self.x.send_event(false, window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    pub(super) fn is_focus_nowhere(&self) -> Outcome<bool> {
        let holder = self.x.get_input_focus()?.reply()?.focus;
        Ok([x11rb::NONE, InputFocus::POINTER_ROOT.into(), self.root].contains(&holder))
    }

    fn on_configure_request(&self, request: &ConfigureRequestEvent) -> Outcome {
        if !self.managed.contains_key(&request.window) {
            self.x.configure_window(request.window, &ConfigureWindowAux::from_configure_request(request))?;
            return Ok(());
        }
        let asks = |part| request.value_mask.contains(part);
        if asks(ConfigWindow::STACK_MODE) && request.stack_mode == StackMode::ABOVE && !asks(ConfigWindow::SIBLING) {
            self.report_window(request.window, WindowEvent::WantsRaising);
        }
        let change = WindowChange {
            x: asks(ConfigWindow::X).then_some(request.x.into()),
            y: asks(ConfigWindow::Y).then_some(request.y.into()),
            width: asks(ConfigWindow::WIDTH).then_some(request.width.into()),
            height: asks(ConfigWindow::HEIGHT).then_some(request.height.into()),
            ..WindowChange::default()
        };
        self.report_window(request.window, WindowEvent::WantsPlace(change));
        Ok(())
    }

    fn on_property(&mut self, event: &PropertyNotifyEvent, sequence: SequenceNumber) -> Outcome {
        if !self.property_atoms().contains(&event.atom) {
            return self.on_selection_piece(event);
        }
        // One read of the properties covers a whole burst of changes.
        let Some(managed) = self.managed.get_mut(&event.window).filter(|managed| sequence >= managed.read_at) else {
            return Ok(());
        };
        managed.read_at = self.x.no_operation()?.sequence_number();
        let properties = self.read_properties(event.window)?;
        if let Some(managed) = self.managed.get_mut(&event.window).filter(|managed| managed.properties != properties) {
            if std::mem::replace(&mut managed.properties, properties.clone()).video_mode != properties.video_mode {
                self.place(event.window)?;
            }
            self.report_window(event.window, WindowEvent::PropertiesChanged(properties));
        }
        Ok(())
    }

    /// An app may move the focus among windows itself, as Wine does from a blocked window to its dialog.
    fn on_focus_in(&mut self, event: &FocusInEvent) -> Outcome {
        let is_real = [NotifyMode::NORMAL, NotifyMode::WHILE_GRABBED].contains(&event.mode)
            && event.detail != NotifyDetail::POINTER;
        if is_real && self.focus_taken.or(self.focus) != Some(event.event) {
            self.focus_taken = Some(event.event);
            self.report(WmEvent::FocusTaken(event.event));
            // It will be refused, and keys must not go to a window that nobody sees.
            if self.managed.get(&event.event).and_then(|managed| managed.applied).is_some_and(|sent| sent.elsewhere) {
                self.set_focus(self.focus)?;
            }
        }
        Ok(())
    }

    fn on_message(&mut self, message: &ClientMessageEvent) -> Outcome {
        let (window, atoms) = (message.window, self.atoms);
        let [first, second, third, ..] = message.data.as_data32();
        match message.type_ {
            // Xwayland pairs windows with surfaces this way whenever xwayland_shell_v1 is not on offer.
            kind if kind == atoms.WL_SURFACE_ID => self.report_window(window, WindowEvent::Paired(SurfaceId(first))),
            kind if kind == atoms.WM_PROTOCOLS && first == atoms._NET_WM_PING => self.probes.take_pong(second),
            kind if kind == atoms._NET_ACTIVE_WINDOW => self.report_window(window, WindowEvent::WantsFocus),
            kind if kind == atoms._NET_CLOSE_WINDOW => self.close(window)?,
            kind if kind == atoms.WM_CHANGE_STATE => {
                let action = if first == ICONIC_STATE { StateAction::On } else { StateAction::Off };
                self.report_window(window, WindowEvent::WantsState(WindowState::Minimized, action));
            }
            kind if kind == atoms._NET_WM_STATE => {
                let Some(&action) = STATE_ACTIONS.get(first as usize) else { return Ok(()) };
                for state in self.states_among(&[second, third]) {
                    self.report_window(window, WindowEvent::WantsState(state, action));
                }
            }
            kind if kind == atoms._NET_WM_MOVERESIZE => {
                GRIPS.get(third as usize).into_iter().for_each(|&grip| self.report(WmEvent::WantsDrag(window, grip)));
            }
            _ => {}
        }
        Ok(())
    }
}
