//! Wayland popups: where they go, and when menus close.

use diorama_geometry::{Point, Rect};
use smithay::wayland::compositor::with_states;
use smithay::wayland::shell::xdg::{PopupSurface, XdgPopupSurfaceData};
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use crate::WindowId;
use crate::display::State;
use crate::protocols::scale::scale_of;

/// Deeper than any real menu. It also ends the walk up a cyclic chain of parents.
const MAX_NESTING: usize = 32;
/// GTK 3.24 takes a release within 500 ms of a menu's opening for the end of the click that opened it, and ignores it.
const MENU_AGE_MS: u32 = 510;

/// The popups that have asked for a grab, innermost last. Keys stay with their window, which passes them on.
#[derive(Default)]
pub struct Menus {
    open: Vec<PopupSurface>,
    /// When the newest of them opened, by the input clock.
    opened_at: u32,
    focus: Option<WindowId>,
}

impl Menus {
    pub fn follow_focus(&mut self, focus: Option<WindowId>) {
        self.open.retain(PopupSurface::alive);
        if std::mem::replace(&mut self.focus, focus) != focus {
            self.dismiss();
        }
    }

    pub fn are_open(&self) -> bool {
        self.open.iter().any(PopupSurface::alive)
    }

    fn dismiss(&mut self) {
        self.open.drain(..).rev().for_each(|menu| menu.send_popup_done());
    }
}

impl State {
    pub fn open_menu(&mut self, popup: PopupSurface) {
        self.windows.menus.open.retain(|menu| *menu != popup);
        self.windows.menus.open.push(popup);
        self.windows.menus.opened_at = self.input_clock.now();
        // A button that opened the menu and is still down can be dragged onto an item.
        self.release_grab();
    }

    /// Advances the input clock so that an open menu accepts the next click, without a real wait.
    pub fn age_menus(&mut self) {
        if !self.windows.menus.open.is_empty() {
            self.input_clock.skip_ahead(self.windows.menus.opened_at, MENU_AGE_MS);
        }
    }

    /// An app sees clicks on its own surfaces, and closes its menus itself.
    pub fn dismiss_menus_unless_clicked(&mut self, clicked: Option<&WlSurface>) {
        let menus = &mut self.windows.menus;
        let owner = menus.open.last().map(|menu| menu.wl_surface().id());
        if !owner.zip(clicked).is_some_and(|(owner, clicked)| owner.same_client_as(&clicked.id())) {
            menus.dismiss();
        }
    }

    /// Decides a popup's place from its positioner, so that it stays on its window's monitor.
    pub fn place_popup(&self, popup: &PopupSurface) {
        let parent = popup.get_parent_surface().and_then(|parent| self.anchor_of(&parent));
        let corner = parent.map(|(_, corner)| corner).unwrap_or_default();
        let stack = &self.windows.stack;
        let window = parent.and_then(|(id, _)| stack.get(id)).map(|entry| stack.rect(entry)).unwrap_or_default();
        let space = stack.monitors().nearest(window).moved_by(corner.x.saturating_neg(), corner.y.saturating_neg());
        let space = scale_of(popup.wl_surface()).to_units(space);
        popup.with_pending_state(|pending| pending.geometry = pending.positioner.get_unconstrained_geometry(space));
    }

    /// The window to which a toplevel or popup belongs, and the corner of that surface's content on the screen.
    pub fn anchor_of(&self, surface: &WlSurface) -> Option<(WindowId, Point)> {
        let mut surface = surface.clone();
        let mut offset = Rect::default();
        for _ in 0..MAX_NESTING {
            if let Some(id) = self.windows.with_wayland_surface(&surface) {
                let window = self.windows.stack.rect(self.windows.stack.get(id)?);
                return Some((id, offset.moved_by(window.x, window.y).origin()));
            }
            let (parent, place) = with_states(&surface, |states| {
                let role = states.data_map.get::<XdgPopupSurfaceData>()?.lock().ok()?;
                Some((role.parent.clone()?, role.current.geometry))
            })?;
            let place = scale_of(&surface).to_pixels(place);
            offset = offset.moved_by(place.x, place.y);
            surface = parent;
        }
        None
    }
}
