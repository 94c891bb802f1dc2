//! Describes the display to its owner.

use super::stack::{Entry, Visibility};
use super::surface_stack::StackedSurface;
use super::{Backend, wayland};
use crate::display::State;
use crate::{Assignment, Error, Result, Scene, Shell, Window, WindowId};

const MAX_NAME_CHARS: usize = 512;

impl State {
    pub fn scene(&self) -> Scene {
        Scene {
            size: self.windows.stack.screen(),
            monitors: self.windows.stack.monitors().clone(),
            scale: self.windows.stack.scale(),
            workspace: self.windows.stack.workspace(),
            windows: self.listed_windows(),
            layers: self.surface_stack().iter().filter(|it| it.is_painted).flat_map(StackedSurface::layers).collect(),
            open_popups: self.windows.x11_popups.len() + self.protocols.xdg_shell.popup_surfaces().len(),
            has_open_menu: self.windows.menus.are_open() || self.windows.x11_popups.iter().any(|popup| popup.is_menu),
            has_open_list: self.windows.x11_popups.iter().any(|popup| popup.is_list),
            pointer: self.pointer.position,
            pointer_hold: self.pointer_hold(),
            held_keys: self.keyboard.held_keys(),
        }
    }

    pub fn listed_windows(&self) -> Vec<Window> {
        let painted = self.windows.stack.entries().iter().filter(|entry| entry.visibility != Visibility::Unpainted);
        painted.filter_map(|entry| self.describe(entry)).collect()
    }

    pub fn window(&self, id: WindowId) -> Result<Window> {
        let entry = self.windows.stack.get(id).filter(|_| self.has_painted(id));
        entry.and_then(|entry| self.describe(entry)).ok_or(Error::NoWindow(id))
    }

    pub fn has_painted(&self, id: WindowId) -> bool {
        self.windows.stack.get(id).is_some_and(|entry| entry.visibility != Visibility::Unpainted)
    }

    /// Any window, painted or not.
    pub fn describe(&self, entry: &Entry) -> Option<Window> {
        let stack = &self.windows.stack;
        let toplevel = self.windows.toplevels.get(&entry.id)?;
        let (shell, (title, app_id), x11_id, stacked) = match &toplevel.backend {
            Backend::Wayland(toplevel) => (Shell::Wayland, wayland::names(toplevel), None, self.stacked_window(entry)),
            // We set an X11 window's size ourselves, and its surface only follows.
            Backend::X11(window) => {
                let names = (window.properties.title.clone(), window.properties.class.clone());
                (Shell::X11, names, Some(window.xid), None)
            }
        };
        let configured = stack.rect(entry);
        let (rect, surface_origin) =
            stacked.map_or((configured, configured.origin()), |stacked| (stacked.layer.rect, stacked.origin));
        Some(Window {
            id: entry.id,
            title: bounded(title),
            app_id: bounded(app_id),
            shell,
            rect,
            focused: stack.focus() == Some(entry.id),
            pid: toplevel.pid,
            state: entry.state(),
            parent: entry.hints.parent.filter(|&parent| self.has_painted(parent)),
            workspace: entry.assignment.workspace(stack.workspace()),
            pinned: entry.assignment == Assignment::Pinned,
            is_modal: match &toplevel.backend {
                Backend::Wayland(toplevel) => wayland::is_modal(toplevel),
                Backend::X11(window) => window.properties.is_modal,
            },
            surface_origin,
            x11_id,
            identity: toplevel.identity.clone(),
        })
    }
}

fn bounded(mut name: String) -> String {
    if let Some((end, _)) = name.char_indices().nth(MAX_NAME_CHARS) {
        name.truncate(end);
    }
    name
}
