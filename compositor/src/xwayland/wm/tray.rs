//! The system tray of X11 apps (freedesktop.org's System Tray protocol, with XEmbed).
//!
//! Icons become children of a window that is never mapped, so they are in no picture and need no surface. The pointer
//! cannot reach them there, and they get their clicks as sent events. X11 itself keeps the list of them.

use diorama_geometry::{Point, Rect};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ButtonPressEvent, ClientMessageEvent, ConfigureWindowAux,
    ConnectionExt as _, CreateWindowAux, ENTER_NOTIFY_EVENT, EnterNotifyEvent, EventMask, KEY_PRESS_EVENT,
    KEY_RELEASE_EVENT, KeyButMask, LEAVE_NOTIFY_EVENT, MapState, WindowClass,
};

use super::{Outcome, Wm};
use crate::activity::{Activity, activity};
use crate::xwayland::messages::Xid;
use crate::{Dismissal, Press, TrayRequest, XembedIcon};

const MAX_ICONS: usize = 64;
const SIDE: u16 = 24;
/// Wine takes clicks only on the screen, so this is on the smallest one. It is away from the corner in which the
/// pointer starts, or Wine would show the icon's tooltip.
const TOP: i16 = 40;
/// How deep below an icon the window that takes its clicks may be.
const MAX_DEPTH: usize = 8;
const REQUEST_DOCK: u32 = 0;
const EMBEDDED_NOTIFY: u32 = 0;
/// In `_XEMBED_INFO`: the app wants its icon shown.
const XEMBED_MAPPED: u32 = 1;
const HORIZONTAL: u32 = 0;
const SAME_SCREEN: u8 = 2;
const ESCAPE_KEYCODE: u8 = 9;
const CLICK: [Press; 2] = [Press::Down, Press::Up];
const LEFT: (u8, KeyButMask) = (1, KeyButMask::BUTTON1);
const RIGHT: (u8, KeyButMask) = (3, KeyButMask::BUTTON3);

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        MANAGER, _NET_SYSTEM_TRAY_OPCODE, _NET_SYSTEM_TRAY_ORIENTATION, _NET_SYSTEM_TRAY_S0, _XEMBED, _XEMBED_INFO,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tray {
    /// The owner of the selection, and the icons' parent.
    window: Xid,
    atoms: Atoms,
    has_had_icons: bool,
    /// From a click that asks for a menu until the next request, or until the last popup has closed.
    shows_menu: bool,
}

impl Wm {
    /// Without this call, the selection is free for another tray.
    pub(super) fn offer_tray(&mut self) -> Outcome {
        let (atoms, window) = (Atoms::new(&self.x)?.reply()?, self.x.generate_id()?);
        // Tk 9 sends its request to whoever has selected these events, and not to the window's owner.
        let settings = CreateWindowAux::new().override_redirect(1).event_mask(EventMask::STRUCTURE_NOTIFY);
        self.x.create_window(0, window, self.root, 0, TOP, SIDE, SIDE, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
        self.set_property(window, atoms._NET_SYSTEM_TRAY_ORIENTATION, AtomEnum::CARDINAL, &[HORIZONTAL])?;
        self.x.set_selection_owner(window, atoms._NET_SYSTEM_TRAY_S0, x11rb::CURRENT_TIME)?;
        let owned = [x11rb::CURRENT_TIME, atoms._NET_SYSTEM_TRAY_S0, window, 0, 0];
        let announcement = ClientMessageEvent::new(32, self.root, atoms.MANAGER, owned);
        self.x.send_event(false, self.root, EventMask::STRUCTURE_NOTIFY, announcement)?;
        self.tray = Some(Tray { window, atoms, has_had_icons: false, shows_menu: false });
        Ok(())
    }

    /// Returns whether the event was the tray's, and so no matter for window management.
    pub(super) fn handle_for_tray(&mut self, event: &Event) -> Outcome<bool> {
        let Some(tray) = self.tray else { return Ok(false) };
        // An app may have mapped its icon as a top-level window, just before the icon was taken in.
        let mapped = match event {
            Event::ClientMessage(message) if message.type_ == tray.atoms._NET_SYSTEM_TRAY_OPCODE => {
                if let [_, REQUEST_DOCK, icon, ..] = message.data.as_data32() {
                    self.dock(tray, icon)?;
                }
                return Ok(true);
            }
            Event::UnmapNotify(event) if self.popups.len() == 1 && self.popups.contains_key(&event.window) => {
                self.tray = Some(Tray { shows_menu: false, ..tray });
                return Ok(false);
            }
            Event::MapRequest(event) => event.window,
            Event::MapNotify(event) if event.override_redirect => event.window,
            _ => return Ok(false),
        };
        Ok(tray.has_had_icons && self.children_of(tray.window)?.contains(&mapped))
    }

    /// Whether a popup is most likely an icon's menu, although it does not say so and its app has no window.
    pub(super) fn shows_tray_menu(&self) -> bool {
        self.tray.is_some_and(|tray| tray.shows_menu)
    }

    fn dock(&mut self, tray: Tray, icon: Xid) -> Outcome {
        if icon == self.root || self.is_own(icon) || self.children_of(tray.window)?.len() >= MAX_ICONS {
            return Ok(());
        }
        self.tray = Some(Tray { has_had_icons: true, ..tray });
        self.on_withdrawn(icon)?;
        self.x.reparent_window(icon, tray.window, 0, 0)?;
        let embedded = [x11rb::CURRENT_TIME, EMBEDDED_NOTIFY, 0, tray.window, 0];
        let embedded = ClientMessageEvent::new(32, icon, tray.atoms._XEMBED, embedded);
        self.x.send_event(false, icon, EventMask::NO_EVENT, embedded)?;
        self.x.configure_window(icon, &ConfigureWindowAux::new().width(u32::from(SIDE)).height(u32::from(SIDE)))?;
        self.x.map_window(icon)?;
        Ok(())
    }

    /// Returns the icons, or only the one that was clicked. One that has gone is left out.
    pub(super) fn serve_tray(&mut self, request: TrayRequest) -> Outcome<Vec<XembedIcon>> {
        let Some(tray) = self.tray else { return Ok(Vec::new()) };
        let shows_menu = !matches!(request, TrayRequest::List | TrayRequest::Click { for_menu: false, .. });
        self.tray = Some(Tray { shows_menu, ..tray });
        let windows = self.children_of(tray.window)?;
        let mut icons: Vec<_> = windows.into_iter().filter_map(|it| self.describe_icon(tray, it).ok()?).collect();
        match request {
            TrayRequest::List => {}
            TrayRequest::Click { icon, for_menu, count, only } => {
                icons.retain(|it| it.window == icon);
                let presses = if only.is_some() { only.as_slice() } else { &CLICK };
                if icons.iter().any(|it| !it.is_stopped) && !(only == Some(Press::Up) && self.has_mapped_popup()?) {
                    for _ in 0..count {
                        self.click_icon(icon, if for_menu { RIGHT } else { LEFT }, presses)?;
                    }
                }
            }
            TrayRequest::Dismiss { menu, how } => self.dismiss(menu, how)?,
        }
        Ok(icons)
    }

    /// `None` for an icon that its app hides.
    fn describe_icon(&self, tray: Tray, window: Xid) -> Outcome<Option<XembedIcon>> {
        if self.read_words(window, tray.atoms._XEMBED_INFO)?.get(1).is_some_and(|flags| flags & XEMBED_MAPPED == 0) {
            return Ok(None);
        }
        let (properties, pid) = (self.read_properties(window, &[])?, self.read_pid(window)?);
        let is_stopped = pid.is_some_and(|pid| activity(pid) == Activity::Stopped);
        Ok(Some(XembedIcon { window, title: properties.title, class: properties.class, pid, is_stopped }))
    }

    /// Java and Tk take clicks in a child of the icon.
    fn click_icon(&mut self, icon: Xid, button: (u8, KeyButMask), presses: &[Press]) -> Outcome {
        let size = self.x.get_geometry(icon)?.reply()?;
        let (x, y) = ((size.width.min(SIDE) / 2) as i16, (size.height.min(SIDE) / 2) as i16);
        let middle = self.x.translate_coordinates(icon, self.root, x, y)?.reply()?;
        let mut window = icon;
        for _ in 0..MAX_DEPTH {
            match self.x.translate_coordinates(icon, window, x, y)?.reply()?.child {
                child if child != x11rb::NONE && self.takes_clicks_below(child)? => window = child,
                _ => break,
            }
        }
        let middle = Point::new(middle.dst_x.into(), middle.dst_y.into());
        // GTK 3 opens its menu at the press, and closes it again at a release that is sent after it has grabbed the
        // pointer. While the server is grabbed, it takes no such request.
        self.x.grab_server()?;
        let clicked = self.enter_and_click(window, middle, button, presses);
        self.x.ungrab_server()?;
        clicked
    }

    /// GTK 3 drops the clicks of a window that the pointer has not entered.
    fn enter_and_click(&mut self, window: Xid, at: Point, button: (u8, KeyButMask), presses: &[Press]) -> Outcome {
        self.send_crossing(window, at, ENTER_NOTIFY_EVENT)?;
        self.send_click(window, at, button, presses)?;
        self.send_crossing(window, at, LEAVE_NOTIFY_EVENT)
    }

    fn send_crossing(&mut self, window: Xid, at: Point, response_type: u8) -> Outcome {
        let (root_x, root_y) = (at.x as i16, at.y as i16);
        let within = self.x.translate_coordinates(self.root, window, root_x, root_y)?.reply()?;
        let event = EnterNotifyEvent {
            response_type,
            time: self.server_time()?,
            root: self.root,
            event: window,
            root_x,
            root_y,
            event_x: within.dst_x,
            event_y: within.dst_y,
            same_screen_focus: SAME_SCREEN,
            ..EnterNotifyEvent::default()
        };
        self.x.send_event(false, window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    fn takes_clicks_below(&self, window: Xid) -> Outcome<bool> {
        let selected = self.x.get_window_attributes(window)?.reply()?.all_event_masks;
        Ok(selected.contains(EventMask::BUTTON_PRESS) || !self.children_of(window)?.is_empty())
    }

    /// The seat cannot do this: an app without a window has no focus, and the background is no surface of Xwayland's.
    fn dismiss(&mut self, menu: Point, how: Dismissal) -> Outcome {
        let mut places = Vec::new();
        for window in self.children_of(self.root)?.into_iter().filter(|it| self.popups.contains_key(it)) {
            let it = self.x.get_geometry(window)?.reply()?;
            places.push((window, Rect::new(it.x.into(), it.y.into(), it.width.into(), it.height.into())));
        }
        let Some(&(window, _)) = places.iter().rfind(|(_, rect)| rect.contains(menu)) else { return Ok(()) };
        match how {
            Dismissal::Escape => {
                let keys = [KEY_PRESS_EVENT, KEY_RELEASE_EVENT].map(|kind| (kind, KeyButMask::default()));
                self.send_device_events(window, menu, ESCAPE_KEYCODE, &keys)
            }
            Dismissal::ClickAt(outside) => self.send_click(window, outside, LEFT, &CLICK),
        }
    }

    fn send_click(&mut self, window: Xid, at: Point, (button, held): (u8, KeyButMask), presses: &[Press]) -> Outcome {
        let events = presses.iter().map(|press| match press {
            Press::Down => (BUTTON_PRESS_EVENT, KeyButMask::default()),
            Press::Up => (BUTTON_RELEASE_EVENT, held),
        });
        self.send_device_events(window, at, button, &events.collect::<Vec<_>>())
    }

    /// Asks the server, since the event of a new popup may not have been handled yet.
    fn has_mapped_popup(&self) -> Outcome<bool> {
        for window in self.children_of(self.root)?.into_iter().filter(|&it| !self.is_own(it)) {
            let attributes = self.x.get_window_attributes(window)?.reply();
            if attributes.is_ok_and(|it| {
                it.override_redirect && it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT
            }) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The events of keys and of buttons have one layout. With no mask they reach the window's owner, even one that
    /// has selected only XInput's events, as GTK 3 does.
    fn send_device_events(&mut self, window: Xid, at: Point, detail: u8, events: &[(u8, KeyButMask)]) -> Outcome {
        let (root_x, root_y) = (at.x as i16, at.y as i16);
        let within = self.x.translate_coordinates(self.root, window, root_x, root_y)?.reply()?;
        let time = self.server_time()?;
        let mut sent = Vec::new();
        for &(response_type, state) in events {
            let event = ButtonPressEvent {
                response_type,
                detail,
                time,
                root: self.root,
                event: window,
                root_x,
                root_y,
                event_x: within.dst_x,
                event_y: within.dst_y,
                state,
                same_screen: true,
                ..ButtonPressEvent::default()
            };
            sent.push(self.x.send_event(false, window, EventMask::NO_EVENT, event)?);
        }
        // They go in one write, since a rootless Xwayland may ignore a grab of the server.
        Ok(sent.into_iter().try_for_each(|request| request.check())?)
    }

    /// Bottommost first, which for icons is the order in which they came.
    fn children_of(&self, window: Xid) -> Outcome<Vec<Xid>> {
        Ok(self.x.query_tree(window)?.reply()?.children)
    }
}
