//! Top-level windows of both shells, and the menus above them.
//!
//! The [`Stack`] decides. Each window's [`Backend`] reports what its app has done, and tells the app what was decided.

pub mod control;
pub mod placement;
mod popups;
mod scene;
pub mod sheets;
pub mod stack;
pub mod stretch;
pub mod trim;
mod wayland;
pub mod x11;

use std::collections::BTreeMap;

use diorama_geometry::{Rect, Size};
use smithay::wayland::shell::xdg::ToplevelSurface;
use wayland_server::protocol::wl_surface::WlSurface;

use self::popups::Menus;
use self::stack::{Presence, Stack};
use self::trim::Trim;
use self::x11::{X11Popup, X11Window};
use crate::display::State;
use crate::xwayland::messages::Command;
use crate::{Scale, WindowId};

pub enum Backend {
    Wayland(ToplevelSurface),
    X11(X11Window),
}

pub struct Toplevel {
    pub backend: Backend,
    pid: Option<u32>,
    /// What the app was last told. `None` if it is owed an answer, whether anything has changed or not.
    told: Option<Orders>,
}

/// How a window is to be, as far as its app needs to know.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Orders {
    /// In the app's own pixels, if it has switched resolution.
    pub rect: Rect,
    pub trim: Trim,
    pub maximized: bool,
    pub fullscreen: bool,
    pub minimized: bool,
    /// On a workspace that does not show.
    pub elsewhere: bool,
    pub active: bool,
}

pub struct Windows {
    pub stack: Stack,
    toplevels: BTreeMap<WindowId, Toplevel>,
    menus: Menus,
    /// X11's override-redirect windows, topmost first.
    x11_popups: Vec<X11Popup>,
    last_id: u32,
}

impl Windows {
    pub fn new(screen: Size, scale: Scale) -> Self {
        let stack = Stack::new(screen, scale);
        Self { stack, toplevels: BTreeMap::new(), menus: Menus::default(), x11_popups: Vec::new(), last_id: 0 }
    }

    pub fn backend(&self, id: WindowId) -> Option<&Backend> {
        self.toplevels.get(&id).map(|toplevel| &toplevel.backend)
    }

    pub fn is_x11(&self, id: WindowId) -> bool {
        matches!(self.backend(id), Some(Backend::X11(_)))
    }

    pub fn with_wayland_surface(&self, surface: &WlSurface) -> Option<WindowId> {
        self.find(|backend| matches!(backend, Backend::Wayland(toplevel) if toplevel.wl_surface() == surface))
    }

    pub fn remove(&mut self, id: WindowId) {
        self.toplevels.remove(&id);
        self.stack.remove(id);
    }

    /// Both shells promise an answer to a request, even one that changes nothing.
    pub fn owe_answer(&mut self, id: WindowId) {
        if let Some(toplevel) = self.toplevels.get_mut(&id) {
            toplevel.told = None;
        }
    }

    fn add(&mut self, backend: Backend, pid: Option<u32>) -> WindowId {
        self.last_id += 1;
        let id = WindowId(self.last_id);
        self.toplevels.insert(id, Toplevel { backend, pid, told: None });
        self.stack.add(id);
        id
    }

    fn find(&self, wanted: impl Fn(&Backend) -> bool) -> Option<WindowId> {
        self.toplevels.iter().find(|(_, toplevel)| wanted(&toplevel.backend)).map(|(id, _)| *id)
    }

    fn orders(&self, id: WindowId) -> Option<Orders> {
        let entry = self.stack.get(id)?;
        // A new window is about to get the focus, and its first frame should look it.
        let arriving = entry.presence == Presence::Unpainted && !entry.hints.passive;
        Some(Orders {
            rect: self.stack.stretch(entry).to_app(self.stack.rect(entry)),
            trim: self.stack.trim(entry),
            maximized: entry.maximized,
            fullscreen: entry.fullscreen,
            minimized: entry.presence == Presence::Minimized,
            elsewhere: !self.stack.is_here(entry),
            active: arriving || self.stack.focus() == Some(id),
        })
    }
}

impl State {
    pub fn refresh_windows(&mut self) {
        let ids: Vec<WindowId> = self.windows.toplevels.keys().copied().collect();
        for &id in &ids {
            match self.windows.backend(id) {
                Some(Backend::Wayland(toplevel)) => self.observe_wayland_window(id, toplevel.clone()),
                Some(Backend::X11(_)) => self.observe_x11_window(id),
                None => {}
            }
        }
        ids.into_iter().for_each(|id| self.give_orders(id));
        self.arrange_x11_windows();
        self.windows.menus.follow_focus(self.windows.stack.focus());
    }

    /// The surface that shows a window. An X11 window gets its own a little after it is mapped.
    pub fn surface_of(&self, id: WindowId) -> Option<WlSurface> {
        match self.windows.backend(id)? {
            Backend::Wayland(toplevel) => Some(toplevel.wl_surface().clone()),
            Backend::X11(window) => self.x11_surface(window.surface),
        }
    }

    fn give_orders(&mut self, id: WindowId) {
        let (Some(orders), Some(toplevel)) = (self.windows.orders(id), self.windows.toplevels.get_mut(&id)) else {
            return;
        };
        let told = toplevel.told.replace(orders);
        match (&toplevel.backend, &mut self.xwayland) {
            _ if told == Some(orders) => {}
            (Backend::Wayland(toplevel), _) => wayland::give_orders(toplevel, orders, told),
            (Backend::X11(window), Some(xwayland)) => xwayland.command(Command::Apply(window.xid, orders)),
            (Backend::X11(_), None) => {}
        }
    }
}
