//! Top-level windows of both shells, and the menus above them.
//!
//! The [`Stack`] holds the policy. Each window's [`Backend`] reports its app's requests, and sends it the result.

pub mod control;
pub mod decorations;
pub mod placement;
mod popups;
mod scene;
pub mod shape;
pub mod stack;
pub mod stretch;
pub mod surface_stack;
mod wayland;
pub mod x11;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use diorama_geometry::Rect;
use diorama_toolkit::AppKind;
use smithay::wayland::shell::xdg::ToplevelSurface;
use wayland_server::protocol::wl_surface::WlSurface;

use self::decorations::Decorations;
use self::popups::Menus;
use self::stack::{Axes, Stack, Visibility};
use self::x11::{X11Popup, X11Window};
use crate::display::State;
use crate::xwayland::messages::Command;
use crate::{Config, WindowId};

pub enum Backend {
    Wayland(ToplevelSurface),
    X11(X11Window),
}

pub struct Toplevel {
    pub backend: Backend,
    pid: Option<u32>,
    identity: Arc<OnceLock<AppKind>>,
    /// The state last sent to the app. `None` forces a configure, whether anything has changed or not.
    sent: Option<ConfiguredState>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct ConfiguredState {
    /// In the app's own pixels, if it has switched resolution.
    pub rect: Rect,
    pub decorations: Decorations,
    pub maximized: Axes,
    pub fullscreen: bool,
    pub minimized: bool,
    /// On a workspace that is not shown.
    pub elsewhere: bool,
    pub active: bool,
}

pub struct Windows {
    pub stack: Stack,
    toplevels: BTreeMap<WindowId, Toplevel>,
    menus: Menus,
    /// X11's override-redirect windows, topmost first.
    x11_popups: Vec<X11Popup>,
    /// X11 apps may then move their windows off the screen, as under Xvfb, which suites check.
    is_rootful: bool,
    last_id: u32,
}

impl Windows {
    pub fn new(config: &Config) -> Self {
        let (stack, is_rootful) = (Stack::new(config.monitors.clone(), config.scale), config.is_rootful());
        Self {
            stack,
            toplevels: BTreeMap::new(),
            menus: Menus::default(),
            x11_popups: Vec::new(),
            is_rootful,
            last_id: 0,
        }
    }

    pub fn backend(&self, id: WindowId) -> Option<&Backend> {
        self.toplevels.get(&id).map(|toplevel| &toplevel.backend)
    }

    /// The window that opened last, which may have closed since. Later ones get the following numbers.
    pub fn newest(&self) -> WindowId {
        WindowId(self.last_id)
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

    /// Both shells must answer a request with a configure, even one that changes nothing.
    pub fn force_configure(&mut self, id: WindowId) {
        if let Some(toplevel) = self.toplevels.get_mut(&id) {
            toplevel.sent = None;
        }
    }

    fn add(&mut self, backend: Backend, pid: Option<u32>) -> WindowId {
        self.last_id += 1;
        let id = WindowId(self.last_id);
        // An app that could not be identified gets another try, since a splash screen may come before its toolkit.
        let is_known =
            |it: &&Toplevel| it.pid == pid && it.identity.get().is_some_and(|kind| *kind != AppKind::default());
        let identity = self.toplevels.values().find(is_known).map(|it| it.identity.clone()).unwrap_or_default();
        self.toplevels.insert(id, Toplevel { backend, pid, identity, sent: None });
        self.stack.add(id);
        id
    }

    fn find(&self, wanted: impl Fn(&Backend) -> bool) -> Option<WindowId> {
        self.toplevels.iter().find(|(_, toplevel)| wanted(&toplevel.backend)).map(|(id, _)| *id)
    }

    fn configured_state(&self, id: WindowId) -> Option<ConfiguredState> {
        let entry = self.stack.get(id)?;
        // A new window is about to get the focus, so its first frame should be drawn as focused.
        let active = match self.arriving_x11().filter(|_| self.is_x11(id)) {
            Some(arriving) => arriving == id,
            None => self.stack.focus() == Some(id) || self.stack.arriving().any(|arriving| arriving == id),
        };
        Some(ConfiguredState {
            rect: self.stack.stretch(entry).to_app(self.stack.rect(entry)),
            decorations: self.stack.decorations(entry),
            maximized: entry.maximized_axes(),
            fullscreen: entry.fullscreen,
            minimized: entry.visibility == Visibility::Minimized,
            elsewhere: !self.stack.is_on_shown_workspace(entry),
            active,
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
        // An X11 app takes a configure for the answer to its restacking too, and a window is mapped before it is focused.
        self.restack_x11_windows();
        ids.into_iter().for_each(|id| self.configure(id));
        self.focus_x11_window();
        self.windows.menus.follow_focus(self.windows.stack.focus());
    }

    /// The surface that shows a window. An X11 window gets its own a little after it is mapped.
    pub fn surface_of(&self, id: WindowId) -> Option<WlSurface> {
        match self.windows.backend(id)? {
            Backend::Wayland(toplevel) => Some(toplevel.wl_surface().clone()),
            Backend::X11(window) => self.x11_root().or_else(|| self.x11_surface(window.surface)),
        }
    }

    fn configure(&mut self, id: WindowId) {
        let (Some(config), Some(toplevel)) = (self.windows.configured_state(id), self.windows.toplevels.get_mut(&id))
        else {
            return;
        };
        let sent = toplevel.sent.replace(config);
        match (&toplevel.backend, &mut self.xwayland) {
            _ if sent == Some(config) => {}
            (Backend::Wayland(toplevel), _) => {
                let surface = toplevel.wl_surface().clone();
                wayland::configure(toplevel, config, sent);
                self.announce_monitor(&surface);
            }
            (Backend::X11(window), Some(xwayland)) => xwayland.command(Command::Apply(window.xid, config)),
            (Backend::X11(_), None) => {}
        }
    }
}
