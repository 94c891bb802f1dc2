//! Reads X11's events into a backlog, and disconnects an app that causes too many of them or maps too many windows.

use std::collections::HashMap;
use std::fmt;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::ConnectionExt as _;

use super::{Outcome, Wm, client_of, ignore_x11_error};
use crate::xwayland::messages::{WmEvent, Xid};

const MAX_WAITING_EVENTS: usize = 65_536;
const MAX_MAPPED_WINDOWS: usize = 256;

impl Wm {
    /// Moves all events that have arrived into the backlog, and returns whether it stopped early at a limit.
    pub(super) fn read_events(&mut self) -> Outcome<bool> {
        while let Some((event, sequence)) = self.x.poll_for_event_with_sequence()? {
            self.queue(event, sequence);
            if self.mapped.len() > MAX_MAPPED_WINDOWS {
                let windows: Vec<Xid> = self.mapped.iter().copied().collect();
                let reason =
                    format_args!("a display has room for {MAX_MAPPED_WINDOWS} X11 windows, and it had most of them");
                return self.evict_owner_of_most(&windows, reason).map(|()| true);
            }
            if self.backlog.len() > MAX_WAITING_EVENTS {
                let windows: Vec<Xid> = self.backlog.iter().map(|(event, _)| subject(event)).collect();
                return self
                    .evict_owner_of_most(&windows, format_args!("it flooded the window manager"))
                    .map(|()| true);
            }
        }
        Ok(false)
    }

    pub(super) fn queue(&mut self, event: Event, sequence: u64) {
        match event {
            _ if self.is_own(subject(&event)) => {}
            Event::MapRequest(_) | Event::MapNotify(_) => _ = self.mapped.insert(subject(&event)),
            Event::UnmapNotify(_) | Event::DestroyNotify(_) => _ = self.mapped.remove(&subject(&event)),
            _ => {}
        }
        self.backlog.push_back((event, sequence));
    }

    /// The app's queued events are dropped, so the backlog shrinks even if the app cannot be found.
    fn evict_owner_of_most(&mut self, windows: &[Xid], reason: fmt::Arguments) -> Outcome {
        let own_bits = self.x.setup().resource_id_mask;
        let owner = |window| client_of(window, own_bits);
        let mut counts: HashMap<u32, usize> = HashMap::new();
        windows.iter().for_each(|&window| *counts.entry(owner(window)).or_default() += 1);
        let Some((offender, _)) = counts.into_iter().max_by_key(|(_, count)| *count) else { return Ok(()) };
        let is_offenders = |window: &Xid| owner(*window) == offender;

        self.backlog.retain(|(event, _)| !is_offenders(&subject(event)));
        self.mapped.retain(|window| !is_offenders(window));
        let known: Vec<Xid> = self.managed.keys().chain(self.popups.keys()).copied().filter(is_offenders).collect();
        if ![self.root, self.own].iter().any(is_offenders) {
            // X11 names a client by any window that it still has.
            for window in known.iter().copied().chain(windows.iter().copied().rfind(is_offenders)) {
                self.x.kill_client(window)?.ignore_error();
            }
            let pid = known.iter().find_map(|window| self.managed.get(window)?.pid);
            self.report(WmEvent::Evicted(crate::Event::eviction(pid, reason)));
        }
        known.into_iter().try_for_each(|window| ignore_x11_error(self.on_withdrawn(window)))
    }
}

/// The window whose app most likely caused an event.
fn subject(event: &Event) -> Xid {
    match event {
        Event::CreateNotify(event) => event.window,
        Event::DestroyNotify(event) => event.window,
        Event::MapRequest(event) => event.window,
        Event::MapNotify(event) => event.window,
        Event::UnmapNotify(event) => event.window,
        Event::ReparentNotify(event) => event.window,
        Event::ShapeNotify(event) => event.affected_window,
        Event::ConfigureRequest(event) => event.window,
        Event::ConfigureNotify(event) => event.window,
        Event::PropertyNotify(event) => event.window,
        Event::ClientMessage(event) => event.window,
        Event::FocusIn(event) | Event::FocusOut(event) => event.event,
        Event::SelectionRequest(event) => event.requestor,
        Event::XfixesSelectionNotify(event) => event.owner,
        _ => x11rb::NONE,
    }
}
