//! A display that leaves X11's windows to their apps, or to another window manager. The root counts as the one window.

use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, EventMask, InputFocus};

use super::{Managed, Outcome, Wm};
use crate::X11Mode;
use crate::xwayland::messages::{AppProbe, Opening, PlacedBy, Properties, WindowEvent, Xid};

const TITLE: &str = "X11 screen";
/// Deeper than the frames of any window manager, and than any toolkit's own windows.
const MAX_DEPTH: usize = 32;

impl Wm {
    /// The root is listed for as long as any of its children is mapped.
    pub(super) fn observe(&mut self, event: &Event) {
        match event {
            Event::UnmapNotify(event) => drop(self.managed.remove(&event.window)),
            Event::DestroyNotify(event) => drop(self.managed.remove(&event.window)),
            Event::ClientMessage(event) if event.type_ == self.atoms.WM_PROTOCOLS => {
                self.probes.take_pong(event.data.as_data32()[1]);
            }
            _ => {}
        }
        match (self.mapped.is_empty(), self.clients.is_empty()) {
            (false, true) => {
                self.clients.push(self.root);
                let properties =
                    Properties { title: TITLE.to_owned(), placement: PlacedBy::User, ..Default::default() };
                let (rect, states) = (self.monitors.screen().into(), Vec::new());
                let opening = Opening { rect, pid: None, mode: None, properties, states, takes_focus: true };
                self.report_window(self.root, WindowEvent::Opened(opening.into()));
                self.report_window(self.root, WindowEvent::Drawn);
            }
            (true, false) => {
                self.clients.clear();
                self.report_window(self.root, WindowEvent::Closed);
            }
            _ => {}
        }
    }

    /// A question to the root goes to the app that gets the keys, if there is one.
    pub(super) fn redirect_probe(&mut self, probe: AppProbe) -> Option<AppProbe> {
        if self.mode != X11Mode::Unmanaged {
            return Some(probe);
        }
        let window = self.keyboard_client().ok().flatten()?;
        if !self.managed.contains_key(&window) {
            self.select_events(window, EventMask::STRUCTURE_NOTIFY).ok()?;
            let (properties, pid) = (self.read_properties(window, &[]).ok()?, self.read_pid(window).ok()?);
            self.managed.insert(window, Managed { properties, pid, ..Managed::default() });
        }
        Some(AppProbe { window, ..probe })
    }

    /// The top-level window that has the focus or, if the focus follows the pointer, that is under it.
    fn keyboard_client(&self) -> Outcome<Option<Xid>> {
        let mut window = self.x.get_input_focus()?.reply()?.focus;
        let follows_pointer = [InputFocus::POINTER_ROOT.into(), self.root].contains(&window);
        if follows_pointer {
            window = self.root;
        }
        for _ in 0..MAX_DEPTH {
            if window == x11rb::NONE {
                break;
            }
            if self.x.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::ANY, 0, 0)?.reply()?.type_
                != x11rb::NONE
            {
                return Ok(Some(window));
            }
            window = match follows_pointer {
                true => self.x.query_pointer(window)?.reply()?.child,
                false => self.x.query_tree(window)?.reply()?.parent,
            };
        }
        Ok(None)
    }
}
