//! X11 windows, as the window manager's thread reports them.

use diorama_geometry::{Point, Rect, Size};

use super::decorations::Decorations;
use super::placement;
use super::stack::{Hints, Visibility};
use super::stretch::Stretch;
use super::{Backend, Windows};
use crate::display::State;
use crate::protocols::surface::has_buffer;
use crate::xwayland::messages::{Properties, StateAction, SurfaceId, WindowEvent, Xid};
use crate::{WindowChange, WindowId, WindowState};

pub struct X11Window {
    pub xid: Xid,
    pub(super) surface: Option<SurfaceId>,
    pub(super) properties: Properties,
    pub(super) is_modal: bool,
    /// The resolution from which it is stretched.
    mode: Option<Size>,
    /// Xwayland gives a window a buffer at once, before its app has drawn anything into it.
    drawn: bool,
}

/// An override-redirect window: a menu, a tooltip or the like, which its app places.
pub struct X11Popup {
    xid: Xid,
    pub(super) surface: Option<SurfaceId>,
    /// In its app's pixels.
    pub(super) origin: Point,
    pub(super) mode: Option<Size>,
    pub(super) owner: Option<WindowId>,
}

impl Windows {
    pub fn apply_x11_event(&mut self, xid: Xid, event: WindowEvent) {
        match event {
            WindowEvent::Opened { rect, pid, mode, properties, states, is_modal } => {
                let window = X11Window { xid, surface: None, properties, is_modal, mode, drawn: false };
                self.open_x11(window, rect, pid, states);
            }
            WindowEvent::PopupOpened { origin, pid, mode, transient_for } => {
                let owner = self.owner_of_x11_popup(pid, transient_for);
                self.x11_popups.insert(0, X11Popup { xid, surface: None, origin, mode, owner });
            }
            event => match self.with_xid(xid) {
                Some(id) => self.update_x11_window(id, event),
                None => self.update_x11_popup(xid, event),
            },
        }
    }

    pub fn forget_x11(&mut self) {
        while let Some(id) = self.find(|backend| matches!(backend, Backend::X11(_))) {
            self.remove(id);
        }
        self.x11_popups.clear();
    }

    fn open_x11(&mut self, window: X11Window, rect: Rect, pid: Option<u32>, states: Vec<WindowState>) {
        let screen = self.stack.screen();
        let rect = Stretch::of_mode(window.mode, screen).to_screen(rect);
        let (dx, dy) = self.content_offset(&window.properties);
        let asked = window.properties.placement.asks_for(rect.origin()).map(|_| rect.moved_by(dx, dy).origin());
        // Wine 8 takes the monitor for as large as it was before a switch, and puts dialogs in the middle of that.
        let asked = asked.filter(|_| window.mode.is_none() || rect.intersection(screen.into()) == Some(rect));
        let id = self.add(Backend::X11(window), pid);
        self.pass_on_x11_hints(id);
        self.stack.place(id, rect.size(), asked);
        states.into_iter().for_each(|state| self.stack.enter_state(id, state));
    }

    fn update_x11_window(&mut self, id: WindowId, event: WindowEvent) {
        let Some(Backend::X11(window)) = self.toplevels.get_mut(&id).map(|toplevel| &mut toplevel.backend) else {
            return;
        };
        match event {
            WindowEvent::Paired(surface) => window.surface = Some(surface),
            WindowEvent::Drawn => window.drawn = true,
            WindowEvent::PropertiesChanged(properties) => window.properties = properties,
            WindowEvent::ModeSwitched(mode) => window.mode = mode,
            WindowEvent::Closed => self.remove(id),
            WindowEvent::WantsFocus => self.stack.activate(id),
            WindowEvent::WantsRaising => self.stack.raise(id),
            WindowEvent::WantsPlace(change) => self.grant_x11_place(id, change),
            WindowEvent::WantsState(state, action) => self.grant_x11_state(id, state, action),
            WindowEvent::Opened { .. } | WindowEvent::PopupOpened { .. } | WindowEvent::PopupMoved(_) => {}
        }
        // A window of fixed size changes its limits and then asks for the new size, possibly in one loop iteration.
        self.pass_on_x11_hints(id);
    }

    fn update_x11_popup(&mut self, xid: Xid, event: WindowEvent) {
        let Some(popup) = self.x11_popups.iter_mut().find(|popup| popup.xid == xid) else { return };
        match event {
            WindowEvent::Paired(surface) => popup.surface = Some(surface),
            WindowEvent::PopupMoved(origin) => popup.origin = origin,
            WindowEvent::ModeSwitched(mode) => popup.mode = mode,
            WindowEvent::Closed => self.x11_popups.retain(|popup| popup.xid != xid),
            _ => {}
        }
    }

    fn grant_x11_place(&mut self, id: WindowId, change: WindowChange) {
        self.force_configure(id);
        let Some(entry) = self.stack.get(id).filter(|entry| entry.is_floating()) else { return };
        let (stretch, hints) = (self.stack.stretch(entry), entry.hints);
        let wanted = stretch.to_screen(placement::changed(stretch.to_app(self.stack.rect(entry)), change));
        if change.x.is_some() || change.y.is_some() {
            let (dx, dy) = self.x11_window(id).map_or((0, 0), |window| self.content_offset(&window.properties));
            self.stack.reshape(id, wanted.moved_by(change.x.map_or(0, |_| dx), change.y.map_or(0, |_| dy)));
        } else if change.width.is_some() || change.height.is_some() {
            self.stack.resized(id, hints.limits.nearest(wanted.size()));
        }
        // As when it opened, Wine 8 may have chosen a place beyond the resolution that it has switched to.
        if hints.mode.is_some() {
            self.stack.push_onto_screen(id);
        }
    }

    fn grant_x11_state(&mut self, id: WindowId, state: WindowState, action: StateAction) {
        let Some(entry) = self.stack.get(id) else { return };
        let holds = if state == WindowState::Maximized { entry.maximized } else { entry.state() == state };
        match (action, holds) {
            (StateAction::On, _) | (StateAction::Toggle, false) => self.stack.enter_state(id, state),
            (StateAction::Off, _) | (StateAction::Toggle, true) => self.stack.leave_state(id, state),
        }
    }

    /// Few toolkits set a menu's owner. It then defaults to the focused or topmost window of the menu's process.
    fn owner_of_x11_popup(&self, pid: Option<u32>, transient_for: Option<Xid>) -> Option<WindowId> {
        transient_for.and_then(|xid| self.with_xid(xid)).or_else(|| {
            let windows = self.stack.shown().chain(self.stack.entries()).map(|entry| entry.id);
            let mut candidates = self.stack.focus().into_iter().chain(windows);
            candidates.find(|&id| self.is_x11(id) && self.toplevels.get(&id).is_some_and(|window| window.pid == pid))
        })
    }

    fn pass_on_x11_hints(&mut self, id: WindowId) {
        let Some(&X11Window { ref properties, mode, .. }) = self.x11_window(id) else { return };
        let parent = properties.transient_for.and_then(|xid| self.with_xid(xid));
        let limits = Stretch::of_mode(mode, self.stack.screen()).limits_to_screen(properties.limits);
        self.stack
            .set_hints(id, Hints { parent, limits, passive: properties.passive, framed: properties.framed, mode });
    }

    /// The offset from the position that an app asks for to that of its content.
    fn content_offset(&self, properties: &Properties) -> (i32, i32) {
        if !properties.framed || properties.places_content {
            return (0, 0);
        }
        let content = Decorations::at(self.stack.scale()).within(Rect::default());
        (content.x, content.y)
    }

    pub fn with_xid(&self, xid: Xid) -> Option<WindowId> {
        self.find(|backend| matches!(backend, Backend::X11(window) if window.xid == xid))
    }

    fn x11_window(&self, id: WindowId) -> Option<&X11Window> {
        match self.backend(id)? {
            Backend::X11(window) => Some(window),
            Backend::Wayland(_) => None,
        }
    }
}

impl State {
    pub(super) fn observe_x11_window(&mut self, id: WindowId) {
        let Some(window) = self.windows.x11_window(id) else { return };
        let painted = window.drawn && self.x11_surface(window.surface).is_some_and(|surface| has_buffer(&surface));
        self.windows.pass_on_x11_hints(id);
        if painted {
            self.windows.stack.reveal(id);
        }
    }

    /// X11 decides for itself which window gets a click or a key, so its order and focus must be ours.
    pub(super) fn arrange_x11_windows(&mut self) {
        let Some(xwayland) = &mut self.xwayland else { return };
        let stack = &self.windows.stack;
        let xid = |id| self.windows.x11_window(id).map(|window| window.xid);
        let hidden = stack
            .entries()
            .iter()
            .filter(|entry| entry.visibility != Visibility::Shown || !stack.is_on_shown_workspace(entry));
        let order = stack.shown().chain(hidden).filter_map(|entry| xid(entry.id)).collect();
        xwayland.arrange(order, stack.focus().and_then(xid));
    }
}
