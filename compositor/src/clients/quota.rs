//! Resource limits that all clients of a display share. Past one, the process that uses most is disconnected.

use std::collections::HashMap;

use super::Connection;
use super::files::{self, OpenFiles};
use crate::display::State;

/// A client's own socket, and both ends of its relay's.
const FILES_PER_CONNECTION: usize = 3;

/// A resource's name, its limit, and how much of it a client uses.
type Quota = (&'static str, usize, fn(&Connection) -> usize);

/// Smithay walks subsurfaces by recursion, so their number also bounds the depth of our stack.
const QUOTAS: [Quota; 6] = [
    ("connections", 256, |_| 1),
    ("windows and menus", 256, |conn| conn.objects.windows),
    ("surfaces", 2048, |conn| conn.objects.surfaces),
    ("subsurfaces", 512, |conn| conn.objects.subsurfaces),
    ("devices", 1024, |conn| conn.objects.devices),
    ("Wayland objects", 16_384, |conn| conn.objects.all),
];

impl State {
    pub(super) fn enforce_quotas(&mut self) {
        QUOTAS.into_iter().for_each(|quota| self.enforce(quota));
        if self.clients.connected().map(open_files).sum::<usize>() > *files::QUOTA {
            let open = OpenFiles::now();
            self.clients.conns.iter_mut().for_each(|conn| conn.files.recount(&open));
            self.enforce(("open files", *files::QUOTA, open_files));
        }
    }

    fn enforce(&mut self, (resource, max, held_by): Quota) {
        while self.clients.connected().map(held_by).sum::<usize>() > max {
            let mut by_process: HashMap<_, usize> = HashMap::new();
            for conn in self.clients.connected() {
                *by_process.entry((conn.data.pid, conn.role)).or_default() += held_by(conn);
            }
            let Some((process, _)) = by_process.into_iter().max_by_key(|(_, held)| *held) else { return };
            let owned = self.clients.connected().filter(|conn| (conn.data.pid, conn.role) == process);
            for client in owned.map(|conn| conn.client.id()).collect::<Vec<_>>() {
                self.evict(client, format_args!("a display has room for {max} {resource}, and it had most of them"));
            }
        }
    }
}

fn open_files(conn: &Connection) -> usize {
    FILES_PER_CONNECTION + conn.files.count + conn.relay.backlog().map(|chunk| chunk.files.len()).sum::<usize>()
}
