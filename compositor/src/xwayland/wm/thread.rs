//! The window manager's thread: its start, and the loop that serves X11's events and the display's commands in turn.

use std::io;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use smithay::reexports::calloop::channel::{self, Channel, Sender, SyncSender};
use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::{EventLoop, Interest, Mode, PostAction};
use x11rb::connection::Connection;

use super::{Outcome, Setup, Wm, ignore_x11_error};
use crate::X11Mode;
use crate::display::Failure;
use crate::xwayland::messages::{Command, WmEvent};

/// When the display's thread is this far behind, the window manager waits for it.
const MAX_UNREAD_EVENTS: usize = 256;

/// The event channel closes when the connection does, which is how the display detects that Xwayland has died.
pub fn spawn(socket: UnixStream, setup: Setup) -> io::Result<(Sender<Command>, Channel<WmEvent>)> {
    let (commands, inbox) = channel::channel();
    let (outbox, events) = channel::sync_channel(MAX_UNREAD_EVENTS);
    std::thread::Builder::new().name("x11 wm".to_owned()).spawn(move || {
        if let Err(error) = run(socket, &setup, inbox, outbox) {
            tracing::debug!(%error, "the X11 window manager has ended");
        }
    })?;
    Ok((commands, events))
}

fn run(socket: UnixStream, setup: &Setup, inbox: Channel<Command>, events: SyncSender<WmEvent>) -> Result<(), Failure> {
    let mut event_loop = EventLoop::<Vec<Command>>::try_new()?;
    let readable = Generic::new(socket.try_clone()?, Interest::READ, Mode::Level);
    event_loop.handle().insert_source(readable, |_, _, _| Ok(PostAction::Continue))?;
    let inbox = event_loop.handle().insert_source(inbox, |event, (), commands| {
        if let channel::Event::Msg(command) = event {
            commands.push(command);
        }
    });
    inbox.map_err(|error| error.error)?;

    let mut wm = Wm::connect(socket, setup, events)?;
    wm.publish_scale(setup.scale)?;
    match wm.record_requests(&setup.endpoint) {
        Ok(requests) => {
            let readable = Generic::new(requests, Interest::READ, Mode::Edge);
            event_loop.handle().insert_source(readable, |_, _, _| Ok(PostAction::Continue))?;
        }
        Err(error) => tracing::debug!(%error, "XTEST and switches of resolution cannot be watched"),
    }
    wm.prepare_root(setup.keeps_background)?;
    wm.become_manager()?;
    loop {
        let (mut commands, is_idle) = (Vec::new(), wm.handle_events()?);
        let probes = wm.probes.next_timeout().filter(|_| !wm.focus.holds_press());
        let timeout =
            [probes, wm.fetches.time_left(), (!is_idle).then_some(Duration::ZERO)].into_iter().flatten().min();
        event_loop.dispatch(timeout, &mut commands)?;
        commands.into_iter().try_for_each(|command| ignore_x11_error(wm.execute(command)))?;
        wm.handle_events()?;
        wm.advance_probes()?;
        wm.expire_stalled_fetch()?;
    }
}

impl Wm {
    fn become_manager(&mut self) -> Outcome {
        if self.mode != X11Mode::Unmanaged {
            self.announce_manager()?;
            self.offer_tray()?;
        }
        self.watch_selections()?;
        self.watch_keymap()?;

        self.report(WmEvent::Ready { follows_outputs: !self.has_own_output() });
        Ok(())
    }

    /// Handles the events that have arrived, but none that arrive meanwhile, so that a flood starves no command.
    ///
    /// Returns whether all requests are flushed and all read events handled, so that it is safe to sleep on the socket.
    fn handle_events(&mut self) -> Outcome<bool> {
        self.read_events()?;
        // An app's requests after a resolution switch are in the new pixels, so the switch is handled first.
        self.follow_recorded_requests()?;
        for _ in 0..self.backlog.len() {
            let Some((event, sequence)) = self.backlog.pop_front() else { break };
            ignore_x11_error(self.handle(event, sequence))?;
            self.read_events()?;
        }
        self.x.flush()?;
        Ok(!self.read_events()? && self.backlog.is_empty())
    }
}
