//! Windows and popups, from being mapped until they are withdrawn.

use diorama_geometry::Rect;
use x11rb::connection::{Connection, SequenceNumber};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConfigureNotifyEvent, ConfigureWindowAux, ConnectionExt as _, EventMask,
    StackMode, UnmapNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Managed, Outcome, ResourceBase, Wm, client_of};
use crate::windows::decorations::Gravity;
use crate::windows::stack::StackingLevel;
use crate::xwayland::messages::{AppState, Opening, PlacedBy, Properties, StateAction, WindowEvent, Xid};
use crate::{WindowChange, X11Mode};

/// Set in the type of an event that a client has sent.
const SYNTHETIC: u8 = 0x80;

impl Wm {
    pub(super) fn on_map_request(&mut self, window: Xid) -> Outcome {
        if self.managed.contains_key(&window) {
            self.report_window(window, WindowEvent::WantsState(AppState::Minimized, StateAction::Off));
            return Ok(());
        }
        self.select_events(window, EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE)?;
        let Some((rect, _)) = self.visible_rect(window)? else {
            self.x.map_window(window)?;
            return Ok(());
        };
        let atoms = self.read_words(window, self.atoms._NET_WM_STATE)?;
        let own_states: Vec<_> = self.atoms.own_states().into_iter().filter(|it| atoms.contains(it)).collect();
        let (properties, pid) = (self.read_properties(window, &own_states)?, self.read_pid(window)?);
        let mut states = self.app_states(&atoms);
        states.extend(self.starts_iconic(window)?.then_some(AppState::Minimized));
        let takes_focus = !self.declines_first_focus(window)? && properties.level != StackingLevel::Desktop;

        let frame = (self.mode == X11Mode::Rootful).then(|| self.create_frame(window)).transpose()?;
        self.manage(
            window,
            Managed { properties, pid, own_states, frame, ..Managed::default() },
            rect,
            states,
            takes_focus,
        )?;
        self.watch_shape(window)
    }

    pub(super) fn on_popup_mapped(&mut self, window: Xid) -> Outcome {
        if self.is_own(window) || self.popups.contains_key(&window) || self.managed.contains_key(&window) {
            return Ok(());
        }
        let Some((rect, border)) = self.visible_rect(window)? else {
            self.input_only.insert(window);
            return Ok(());
        };
        let transient_for = self.read_words(window, AtomEnum::WM_TRANSIENT_FOR.into())?.first().copied();
        let (rect, pid) = (with_border(rect, border), self.read_pid(window)?);
        let menus = [self.atoms._NET_WM_WINDOW_TYPE_POPUP_MENU, self.atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU];
        let types = self.read_words(window, self.atoms._NET_WM_WINDOW_TYPE)?;
        let is_menu = types.iter().any(|it| menus.contains(it));
        let is_list = types.contains(&self.atoms._NET_WM_WINDOW_TYPE_COMBO);
        self.popups.insert(window, pid);
        self.report_window(
            window,
            WindowEvent::PopupOpened { rect, pid, mode: self.mode_of(window, pid), transient_for, is_menu, is_list },
        );
        self.watch_shape(window)?;
        if self.has_managed_window(pid) || self.lone_window_properties(window)?.is_none() {
            return Ok(());
        }
        self.select_events(window, EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE)?;
        self.grab_buttons(window)?;
        if self.x.get_input_focus()?.reply()?.focus == window || self.is_of_keyboard_grabber(window) {
            self.adopt_popup(window)?;
        }
        Ok(())
    }

    /// dmenu grabs the keyboard on the root, so its window gets no event that would tell us.
    pub(super) fn on_keyboard_grab(&mut self, client: ResourceBase) -> Outcome {
        self.keyboard_grabber = Some(client);
        let popups: Vec<Xid> = self.popups.keys().copied().filter(|&it| self.is_of_keyboard_grabber(it)).collect();
        popups.into_iter().try_for_each(|popup| self.adopt_popup(popup).map(drop))
    }

    fn is_of_keyboard_grabber(&self, window: Xid) -> bool {
        self.keyboard_grabber == Some(client_of(window, self.x.setup().resource_id_mask))
    }

    /// Makes a window of a popup that takes the keyboard or is clicked, if its app has no other. A kiosk's borderless
    /// form and a launcher such as dmenu are made that way. Returns whether it has.
    pub(super) fn adopt_popup(&mut self, window: Xid) -> Outcome<bool> {
        let Some(pid) = self.popups.get(&window).copied().filter(|&pid| !self.has_managed_window(pid)) else {
            return Ok(false);
        };
        let Some((properties, (rect, _))) = self.lone_window_properties(window)?.zip(self.visible_rect(window)?) else {
            return Ok(false);
        };
        self.popups.remove(&window);
        let managed = Managed { properties, pid, override_rect: Some(rect), ..Managed::default() };
        self.manage(window, managed, rect, Vec::new(), true).map(|()| true)
    }

    /// Only an override-redirect window moves without our knowing.
    pub(super) fn on_configured(&mut self, event: &ConfigureNotifyEvent) -> Outcome {
        let window = event.window;
        if self.popups.contains_key(&window) {
            let rect = Rect::new(event.x.into(), event.y.into(), event.width.into(), event.height.into());
            self.report_window(window, WindowEvent::PopupMoved(with_border(rect, event.border_width)));
        } else if let Some(known) = self.managed.get(&window).and_then(|managed| managed.override_rect)
            && let Some((rect, _)) = self.visible_rect(window)?.filter(|(rect, _)| *rect != known)
        {
            self.managed.entry(window).and_modify(|managed| managed.override_rect = Some(rect));
            let (x, y, width, height) = (Some(rect.x), Some(rect.y), Some(rect.width), Some(rect.height));
            let change = WindowChange { x, y, width, height, ..WindowChange::default() };
            self.report_window(window, WindowEvent::WantsPlace(change, None));
        }
        Ok(())
    }

    /// An app withdraws a minimised window, which is unmapped already, by sending this event itself.
    pub(super) fn on_unmapped(&mut self, event: &UnmapNotifyEvent, sequence: SequenceNumber) -> Outcome {
        match self.managed.get_mut(&event.window) {
            Some(managed) if managed.own_unmaps.contains(&sequence) && event.response_type & SYNTHETIC == 0 => {
                managed.own_unmaps.retain(|&request| request > sequence);
                Ok(())
            }
            _ => self.on_withdrawn(event.window),
        }
    }

    pub(super) fn is_withdrawal_queued(&mut self, window: Xid) -> Outcome<bool> {
        self.x.sync()?;
        self.read_events()?;
        let withdraws = |event: &Event| matches!(event, Event::UnmapNotify(it) if it.window == window && it.response_type & SYNTHETIC != 0);
        Ok(self.backlog.iter().any(|(event, _)| withdraws(event)))
    }

    pub(super) fn on_withdrawn(&mut self, window: Xid) -> Outcome {
        self.input_only.remove(&window);
        self.cancel_restore(window);
        if let Some(closed) = self.managed.remove(&window) {
            self.clients.retain(|&client| client != window);
            self.report_window(window, WindowEvent::Closed);
            self.destroy_frame(window, &closed)?;
            self.repeat_focus_in(closed.pid)?;
            self.read_events()?;
            self.publish_withdrawal(window, self.mapped.contains(&window))?;
        } else if self.popups.remove(&window).is_some() {
            self.report_window(window, WindowEvent::Closed);
        } else {
            return Ok(());
        }
        self.let_presses_through(window)?;
        // A popup that took the focus leaves it nowhere, and so does a dialog that took it before it was painted.
        if self.focus.window() == Some(window) {
            self.focus.forget();
        } else if self.is_focus_nowhere()? {
            self.restore_focus()?;
        }
        Ok(())
    }

    pub(super) fn reread_properties(&mut self, window: Xid) -> Outcome {
        let Some(managed) = self.managed.get(&window) else { return Ok(()) };
        let mut properties = self.read_properties(window, &managed.own_states)?;
        if managed.override_rect.is_some() {
            properties = placed_by_app(properties);
        }
        if let Some(managed) = self.managed.get_mut(&window).filter(|managed| managed.properties != properties) {
            if std::mem::replace(&mut managed.properties, properties.clone()).video_mode != properties.video_mode {
                self.place(window)?;
            }
            self.paint_frame(window)?;
            self.report_window(window, WindowEvent::PropertiesChanged(properties));
        }
        Ok(())
    }

    /// Wine leaves the invisible window with which it confines the pointer over the whole screen, where it would take the
    /// clicks that are meant for a new dialog.
    pub(super) fn lower_input_only_windows(&self) -> Outcome {
        let lowest = ConfigureWindowAux::new().stack_mode(StackMode::BELOW);
        self.input_only.iter().try_for_each(|&window| Ok(self.x.configure_window(window, &lowest).map(drop)?))
    }

    pub(super) fn select_events(&self, window: Xid, events: EventMask) -> Outcome {
        self.x.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?;
        Ok(())
    }

    fn manage(
        &mut self,
        window: Xid,
        managed: Managed,
        rect: Rect,
        states: Vec<AppState>,
        takes_focus: bool,
    ) -> Outcome {
        let (properties, pid) = (managed.properties.clone(), managed.pid);
        self.managed.insert(window, managed);
        self.clients.push(window);
        let opening = Opening { rect, pid, mode: self.mode_of(window, pid), properties, states, takes_focus };
        self.report_window(window, WindowEvent::Opened(opening.into()));
        self.intercept_presses(window)
    }

    fn has_managed_window(&self, pid: Option<u32>) -> bool {
        self.managed.values().any(|managed| managed.pid == pid)
    }

    /// `None` for a popup that says that it is a menu, a tooltip or the like.
    fn lone_window_properties(&self, window: Xid) -> Outcome<Option<Properties>> {
        let properties = self.read_properties(window, &[])?;
        let is_menu = properties.passive || properties.transient_for.is_some() || self.shows_tray_menu();
        Ok((!is_menu).then(|| placed_by_app(properties)))
    }

    /// With the width of its border. `None` for an input-only window, such as GTK's for grabs, which is never drawn.
    fn visible_rect(&self, window: Xid) -> Outcome<Option<(Rect, u16)>> {
        let (attributes, geometry) = (self.x.get_window_attributes(window)?, self.x.get_geometry(window)?);
        let geometry = geometry.reply()?;
        let rect = Rect::new(geometry.x.into(), geometry.y.into(), geometry.width.into(), geometry.height.into());
        Ok((attributes.reply()?.class != WindowClass::INPUT_ONLY).then_some((rect, geometry.border_width)))
    }
}

/// The hints of an override-redirect window were not meant for a window manager.
fn placed_by_app(properties: Properties) -> Properties {
    let (placement, gravity, level, limits) =
        (PlacedBy::User, Gravity::STATIC, StackingLevel::Above, Default::default());
    Properties { framed: false, refuses_focus: false, placement, gravity, level, limits, ..properties }
}

/// X11 gives the corner of a window's border, but the size within it.
fn with_border(rect: Rect, border: u16) -> Rect {
    Rect::at(rect.origin(), rect.grown_by(border.into()).size())
}
