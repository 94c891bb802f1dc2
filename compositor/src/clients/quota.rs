//! How much of each thing a display's clients may have together. Beyond that, the process that has most must go.

use std::collections::HashMap;

use super::Link;
use super::files::{self, OpenFiles};
use crate::display::State;

/// A client's own socket, and both ends of its relay's.
const FILES_PER_LINK: usize = 3;

/// A thing's name, how many there may be, and how many a client has.
type Allowance = (&'static str, usize, fn(&Link) -> usize);

/// Smithay walks subsurfaces by recursion, so their number also bounds the depth of our stack.
const ALLOWANCES: [Allowance; 6] = [
    ("connections", 256, |_| 1),
    ("windows and menus", 256, |link| link.objects.windows),
    ("surfaces", 2048, |link| link.objects.surfaces),
    ("subsurfaces", 512, |link| link.objects.subsurfaces),
    ("devices", 1024, |link| link.objects.devices),
    ("Wayland objects", 16_384, |link| link.objects.all),
];

impl State {
    pub(super) fn enforce_allowances(&mut self) {
        ALLOWANCES.into_iter().for_each(|allowance| self.enforce(allowance));
        if self.clients.living().map(open_files).sum::<usize>() > *files::ALLOWANCE {
            let open = OpenFiles::now();
            self.clients.links.iter_mut().for_each(|link| link.files.recount(&open));
            self.enforce(("open files", *files::ALLOWANCE, open_files));
        }
    }

    fn enforce(&mut self, (things, most, held_by): Allowance) {
        while self.clients.living().map(held_by).sum::<usize>() > most {
            let mut by_process: HashMap<_, usize> = HashMap::new();
            for link in self.clients.living() {
                *by_process.entry((link.data.pid, link.role)).or_default() += held_by(link);
            }
            let Some((process, _)) = by_process.into_iter().max_by_key(|(_, held)| *held) else { return };
            let its_own = self.clients.living().filter(|link| (link.data.pid, link.role) == process);
            for client in its_own.map(|link| link.client.id()).collect::<Vec<_>>() {
                self.expel(client, format_args!("a display has room for {most} {things}, and it had most of them"));
            }
        }
    }
}

fn open_files(link: &Link) -> usize {
    FILES_PER_LINK + link.files.count + link.relay.backlog().map(|parcel| parcel.files.len()).sum::<usize>()
}
