//! X11's override-redirect windows: menus, tooltips and the like, which their apps place.

use diorama_geometry::{Rect, Size};

use crate::WindowId;
use crate::windows::Windows;
use crate::windows::shape::Shape;
use crate::xwayland::messages::{SurfaceId, WindowEvent, Xid};

pub struct X11Popup {
    pub xid: Xid,
    pub surface: Option<SurfaceId>,
    /// In its app's pixels, with its border.
    pub rect: Rect,
    pub mode: Option<Size>,
    pub shape: Shape,
    pub owner: Option<WindowId>,
    pub is_menu: bool,
    pub is_list: bool,
}

impl Windows {
    pub(super) fn update_x11_popup(&mut self, xid: Xid, event: WindowEvent) {
        let Some(popup) = self.x11_popups.iter_mut().find(|popup| popup.xid == xid) else { return };
        match event {
            WindowEvent::Paired(surface) => popup.surface = Some(surface),
            WindowEvent::PopupMoved(rect) => popup.rect = rect,
            WindowEvent::ModeSwitched(mode) => popup.mode = mode,
            WindowEvent::Shaped(shape) => popup.shape = shape,
            WindowEvent::Closed => self.x11_popups.retain(|popup| popup.xid != xid),
            _ => {}
        }
    }

    /// It goes to another workspace with its owner, except in a root's picture, from which we cannot take it.
    pub fn shows_x11_popup(&self, popup: &X11Popup) -> bool {
        let owner = popup.owner.and_then(|owner| self.stack.get(owner));
        self.is_rootful || owner.is_none_or(|entry| self.stack.is_on_shown_workspace(entry))
    }

    /// Few toolkits set a menu's owner. It then defaults to the focused or topmost window of the menu's process.
    pub(super) fn owner_of_x11_popup(&self, pid: Option<u32>, transient_for: Option<Xid>) -> Option<WindowId> {
        transient_for.and_then(|xid| self.with_xid(xid)).or_else(|| {
            let windows = self.stack.shown().chain(self.stack.entries()).map(|entry| entry.id);
            let mut candidates = self.stack.focus().into_iter().chain(windows);
            candidates.find(|&id| self.is_x11(id) && self.toplevels.get(&id).is_some_and(|window| window.pid == pid))
        })
    }
}
