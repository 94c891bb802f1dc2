//! X11 windows, as the window manager's thread reports them.

mod popups;
mod requests;

use diorama_geometry::{Rect, Size};

pub use self::popups::X11Popup;
use super::shape::Shape;
use super::stack::{Arrival, Entry, Hints, Visibility};
use super::stretch::Stretch;
use super::{Backend, Windows};
use crate::WindowId;
use crate::display::State;
use crate::protocols::surface::has_buffer;
use crate::xwayland::messages::{Focus, Opening, Properties, StateAction, SurfaceId, WindowEvent, Xid};

pub struct X11Window {
    pub xid: Xid,
    pub(super) surface: Option<SurfaceId>,
    pub(super) properties: Properties,
    pub(super) shape: Shape,
    /// The resolution from which it is stretched.
    mode: Option<Size>,
    /// Xwayland gives a window a buffer at once, before its app has drawn anything into it.
    drawn: bool,
}

impl Windows {
    pub fn apply_x11_event(&mut self, xid: Xid, event: WindowEvent) {
        match event {
            WindowEvent::Opened(opening) => self.open_x11(xid, *opening),
            WindowEvent::PopupOpened { rect, pid, mode, transient_for, is_menu, is_list } => {
                let (owner, shape) = (self.owner_of_x11_popup(pid, transient_for), Shape::default());
                self.x11_popups.insert(0, X11Popup { xid, surface: None, rect, mode, shape, owner, is_menu, is_list });
            }
            event => match self.with_xid(xid) {
                Some(id) => self.update_x11_window(id, event),
                None => self.update_x11_popup(xid, event),
            },
        }
    }

    pub fn forget_x11(&mut self) {
        self.x11_ids().into_iter().for_each(|id| self.remove(id));
        self.x11_popups.clear();
    }

    /// The new X11 window that has X11's focus already. It gets ours, and is listed, only once it is painted.
    pub fn arriving_x11(&self) -> Option<WindowId> {
        self.stack.arriving().find(|&id| self.is_x11(id))
    }

    pub fn with_xid(&self, xid: Xid) -> Option<WindowId> {
        self.find(|backend| matches!(backend, Backend::X11(window) if window.xid == xid))
    }

    pub fn x11_window(&self, id: WindowId) -> Option<&X11Window> {
        match self.backend(id)? {
            Backend::X11(window) => Some(window),
            Backend::Wayland(_) => None,
        }
    }

    fn x11_ids(&self) -> Vec<WindowId> {
        self.toplevels.keys().copied().filter(|&id| self.is_x11(id)).collect()
    }

    /// A popup that turns out to be its app's only window opens again as one, and is drawn already.
    fn open_x11(&mut self, xid: Xid, Opening { rect, pid, mode, properties, states, takes_focus }: Opening) {
        let popup = self.x11_popups.extract_if(.., |popup| popup.xid == xid).next();
        let (drawn, surface) = (popup.is_some(), popup.as_ref().and_then(|popup| popup.surface));
        let shape = popup.map(|popup| popup.shape).unwrap_or_default();

        let screen = self.stack.screen();
        let rect = Stretch::of_mode(mode, screen).to_screen(rect);
        let content = properties.gravity.content(rect, self.x11_decorations(&properties));
        let asked = properties.placement.asks_for(rect.origin()).map(|_| content.origin());
        // Wine 8 takes the monitor for as large as it was before a switch, and puts dialogs in the middle of that.
        let asked = asked.filter(|_| mode.is_none() || rect.intersection(screen.into()) == Some(rect));
        let focuses = takes_focus && !properties.passive && !properties.refuses_focus;
        for earlier in self.x11_ids().into_iter().filter(|_| focuses) {
            self.stack.change_arrival(earlier, |_| Arrival::IN_PLACE);
        }

        let id = self.add(Backend::X11(X11Window { xid, surface, properties, shape, mode, drawn }), pid);
        self.stack.change_arrival(id, |arrival| Arrival { focuses, ..arrival });
        self.pass_on_x11_hints(id);
        self.stack.place(id, rect.size(), asked);
        states.into_iter().for_each(|state| self.grant_x11_state(id, state, StateAction::On));
    }

    fn update_x11_window(&mut self, id: WindowId, event: WindowEvent) {
        let Some(Backend::X11(window)) = self.toplevels.get_mut(&id).map(|toplevel| &mut toplevel.backend) else {
            return;
        };
        match event {
            WindowEvent::Paired(surface) => window.surface = Some(surface),
            WindowEvent::Unmapped => window.surface = None,
            WindowEvent::Drawn => window.drawn = true,
            WindowEvent::PropertiesChanged(properties) => window.properties = properties,
            WindowEvent::ModeSwitched(mode) => window.mode = mode,
            WindowEvent::Shaped(shape) => window.shape = shape,
            WindowEvent::Closed => self.remove(id),
            WindowEvent::WantsFocus { from } => self.grant_x11_focus(id, from),
            WindowEvent::WantsDepth(restacking) => self.grant_x11_depth(id, restacking),
            WindowEvent::WantsPlace(change, gravity) => self.grant_x11_place(id, change, gravity),
            WindowEvent::WantsState(state, action) => self.grant_x11_state(id, state, action),
            WindowEvent::Opened(_) | WindowEvent::PopupOpened { .. } | WindowEvent::PopupMoved(_) => {}
        }
        // A window of fixed size changes its limits and then asks for the new size, possibly in one loop iteration.
        self.pass_on_x11_hints(id);
    }

    fn pass_on_x11_hints(&mut self, id: WindowId) {
        let Some(&X11Window { ref properties, mode, .. }) = self.x11_window(id) else { return };
        let parent = properties.transient_for.and_then(|xid| self.with_xid(xid));
        let limits = Stretch::of_mode(mode, self.stack.screen()).limits_to_screen(properties.limits);
        let Properties { passive, refuses_focus, framed, level, strut, .. } = *properties;
        self.stack.set_hints(id, Hints { parent, limits, passive, refuses_focus, framed, level, strut, mode });
    }
}

impl State {
    pub(super) fn observe_x11_window(&mut self, id: WindowId) {
        let Some(window) = self.windows.x11_window(id) else { return };
        let painted = window.drawn && self.surface_of(id).is_some_and(|surface| has_buffer(&surface));
        self.windows.pass_on_x11_hints(id);
        if painted {
            self.windows.stack.reveal(id);
        }
    }

    /// Whether a window takes up room on the screen. In a root's picture, one does before it is painted.
    pub(super) fn occupies_screen(&self, entry: &Entry) -> bool {
        let is_in_root =
            entry.visibility == Visibility::Unpainted && self.is_rootful() && self.windows.is_x11(entry.id);
        (entry.visibility == Visibility::Shown || is_in_root) && self.windows.stack.is_on_shown_workspace(entry)
    }

    /// X11 decides for itself which window gets a click, so its order must be ours.
    pub(super) fn restack_x11_windows(&mut self) {
        let stack = &self.windows.stack;
        let (shown, hidden): (Vec<_>, Vec<_>) = stack.entries().iter().partition(|entry| self.occupies_screen(entry));
        let order = shown.iter().chain(&hidden).filter_map(|entry| Some(self.windows.x11_window(entry.id)?.xid));
        let popups = self.windows.x11_popups.iter().filter(|it| !self.windows.shows_x11_popup(it)).map(|it| it.xid);
        let (order, work_area): (Vec<Xid>, Rect) =
            (order.chain(popups).collect(), stack.work_area(stack.screen().into()));
        if let Some(xwayland) = &mut self.xwayland {
            xwayland.restack(order, work_area);
        }
    }

    pub(super) fn focus_x11_window(&mut self) {
        let focus = match self.windows.arriving_x11().or(self.windows.stack.focus()) {
            None => Focus::UnderPointer,
            Some(id) => self.windows.x11_window(id).map_or(Focus::OnWayland, |window| Focus::On(window.xid)),
        };
        if let Some(xwayland) = &mut self.xwayland {
            xwayland.focus(focus);
        }
    }
}
