//! Describes the display to its owner.

use super::sheets::Sheet;
use super::stack::{Entry, Presence};
use super::{Backend, wayland};
use crate::display::State;
use crate::{Error, Result, Scene, Shell, Site, Window, WindowId};

/// The most of a title or an app id that is passed on.
const MAX_NAME_CHARS: usize = 512;

impl State {
    pub fn scene(&self) -> Scene {
        Scene {
            size: self.windows.stack.screen(),
            scale: self.windows.stack.scale(),
            workspace: self.windows.stack.workspace(),
            windows: self.listed_windows(),
            layers: self.sheets().iter().flat_map(Sheet::layers).collect(),
            pointer: self.pointer.position,
            pointer_hold: self.pointer_hold(),
            held_keys: self.keyboard.held_keys(),
        }
    }

    pub fn listed_windows(&self) -> Vec<Window> {
        let painted = self.windows.stack.entries().iter().filter(|entry| entry.presence != Presence::Unpainted);
        painted.filter_map(|entry| self.describe(entry)).collect()
    }

    pub fn window(&self, id: WindowId) -> Result<Window> {
        let entry = self.windows.stack.get(id).filter(|_| self.has_painted(id));
        entry.and_then(|entry| self.describe(entry)).ok_or(Error::NoWindow(id))
    }

    pub fn has_painted(&self, id: WindowId) -> bool {
        self.windows.stack.get(id).is_some_and(|entry| entry.presence != Presence::Unpainted)
    }

    /// Any window, painted or not.
    pub fn describe(&self, entry: &Entry) -> Option<Window> {
        let stack = &self.windows.stack;
        let toplevel = self.windows.toplevels.get(&entry.id)?;
        let (shell, (title, app_id), x11_id, sheet) = match &toplevel.backend {
            Backend::Wayland(toplevel) => (Shell::Wayland, wayland::names(toplevel), None, self.window_sheet(entry)),
            // We set an X11 window's size ourselves, and its surface only follows.
            Backend::X11(window) => {
                let names = (window.properties.title.clone(), window.properties.class.clone());
                (Shell::X11, names, Some(window.xid), None)
            }
        };
        let ordered = stack.rect(entry);
        let (rect, surface_origin) =
            sheet.map_or((ordered, ordered.origin()), |sheet| (sheet.layer.rect, sheet.origin));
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
            workspace: entry.site.workspace(stack.workspace()),
            pinned: entry.site == Site::Pinned,
            surface_origin,
            x11_id,
        })
    }
}

fn bounded(mut name: String) -> String {
    if let Some((end, _)) = name.char_indices().nth(MAX_NAME_CHARS) {
        name.truncate(end);
    }
    name
}
