//! Finds the windows that a switch of resolution is meant for, and that Xwayland does not stretch.
//!
//! Xwayland (22.1 to 24.1 at least) emulates the switch for the one connection that asked, stretches only a window of
//! that connection, and notifies no other. Wine 8 asks on a connection that has no windows, and makes them on one per
//! thread. So we record those requests, and stretch the process's other windows ourselves. A rootful Xwayland has other
//! resolutions only from 23.1 on, and then really resizes its root.

use std::collections::HashMap;

use diorama_geometry::Size;
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt as _, Mode};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::{Outcome, ResourceBase, Wm, client_of};
use crate::xwayland::messages::{WindowEvent, Xid};

#[derive(Default)]
pub struct Modes {
    /// By pid: the mode that a process is in, and the connection that asked for it.
    switched: HashMap<u32, (ResourceBase, Size)>,
    /// The root's size, if an app has changed that.
    root: Option<Size>,
}

impl Wm {
    /// The mode from which we are to stretch a window.
    pub(super) fn mode_of(&self, window: Xid, pid: Option<u32>) -> Option<Size> {
        self.modes.root.or_else(|| {
            let &(client, size) = self.modes.switched.get(&pid?)?;
            (client != client_of(window, self.x.setup().resource_id_mask)).then_some(size)
        })
    }

    pub(super) fn on_root_resized(&mut self, size: Size) -> Outcome {
        let mode = Some(size).filter(|&size| self.has_own_output() && size != self.monitors.screen());
        if self.has_connectors {
            // Setting the mode of one output, even to what it was, cuts the other monitors off the root.
            let root = self.x.get_geometry(self.root)?.reply()?;
            let is_whole = Size::new(root.width.into(), root.height.into()) == self.monitors.screen();
            return if is_whole { Ok(()) } else { self.fit_root() };
        }
        if std::mem::replace(&mut self.modes.root, mode) != mode {
            self.report_modes();
        }
        Ok(())
    }

    pub(super) fn on_mode_request(&mut self, client: ResourceBase, mode: Mode) -> Outcome {
        let former = self.modes.switched.clone();
        self.modes.switched.retain(|_, (asker, _)| *asker != client);
        if mode != x11rb::NONE && !self.mode.is_rootful() {
            let modes = self.x.randr_get_screen_resources_current(self.root)?.reply()?.modes;
            let size =
                modes.iter().find(|known| known.id == mode).map(|it| Size::new(it.width.into(), it.height.into()));
            let is_switch = |size: &Size| self.monitors.rects().iter().all(|monitor| monitor.size() != *size);
            if let Some((size, pid)) = size.filter(is_switch).zip(self.read_pid(client)?) {
                self.modes.switched.insert(pid, (client, size));
            }
        }
        if self.modes.switched != former {
            self.report_modes();
        }
        Ok(())
    }

    fn report_modes(&self) {
        let managed = self.managed.iter().map(|(window, managed)| (window, &managed.pid));
        for (&window, &pid) in managed.chain(&self.popups) {
            self.report_window(window, WindowEvent::ModeSwitched(self.mode_of(window, pid)));
        }
    }
}
