//! Acts on what the window manager's thread reports.

use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::channel::oneshot;

use super::connectors;
use super::messages::{Command, WindowEvent, WmEvent};
use super::waits::RoundTrips;
use crate::display::{State, Then};

/// An Xwayland that is stopped as it starts may be continued much later.
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(3600);

impl State {
    pub(super) fn handle_wm_event(&mut self, event: WmEvent) {
        let Some(server) = self.x11_server_mut() else { return };
        match event {
            WmEvent::Ready { follows_outputs } => {
                (server.ready, server.follows_outputs) = (true, follows_outputs);
                let (reply, admission) = oneshot::channel();
                server.admission = Some(admission);
                let (xwayland, monitors) = (server.client.id(), self.windows.stack.monitors().rects().len());
                let mut round_trips = 1;
                if !follows_outputs && monitors > 1 {
                    let global = connectors::offer(&self.display, xwayland, monitors);
                    if let Some(server) = self.x11_server_mut() {
                        server.connectors = Some(global);
                    }
                    // Xwayland learns of the offer in one, and of its connectors in the next.
                    round_trips = 2;
                }
                // Until the pointer has entered, Xwayland takes its cursor for hidden, and a warp for a game's lock.
                self.pointer.is_moved_by_x11 = false;
                // Entering later than a client's first move of the pointer would undo that move.
                let admit = |state: &mut State| {
                    state.command_x11(Command::AdmitClients);
                    Ok(())
                };
                self.waits.add(Then::new(RoundTrips::new(self, round_trips), admit), ADMISSION_TIMEOUT, reply);
            }
            WmEvent::KeyboardSurface(surface) => server.keyboard_surface = Some(surface),
            WmEvent::Window(xid, event) => {
                server.changes += 1;
                // A window that is withdrawn and mapped again at once leaves our order as it was, but not X11's.
                if matches!(event, WindowEvent::Opened(_)) {
                    server.order.clear();
                }
                self.windows.apply_x11_event(xid, event);
            }
            WmEvent::FocusTaken { window, from } => {
                server.focus_taken = Some(window);
                self.windows.apply_x11_event(window, WindowEvent::WantsFocus { from });
            }
            WmEvent::Pressed { window, position, focus } => self.decide_x11_press(window, position, focus),
            WmEvent::Xtest(event) => {
                self.status.expects_xtest.store(true, Ordering::Relaxed);
                self.follow_xtest(event);
            }
            WmEvent::WantsDrag(xid, grip) => {
                self.windows.with_xid(xid).into_iter().for_each(|id| self.begin_drag(id, grip))
            }
            WmEvent::Evicted(event) => self.reporter.emit(event),
            WmEvent::KeymapOverridden => self.keyboard.record_x11_override(),
            WmEvent::FocusDropped => self.keyboard.record_focus_change(),
            WmEvent::UserTimeSet(window) => self.record_key_read_by_user_time(window),
            WmEvent::CaughtUp(waiter, is_proof) => drop(waiter.send(is_proof)),
            WmEvent::SelectionTaken(which, types) => self.x11_took_selection(which, types),
            WmEvent::SelectionWanted { which, mime, request } => {
                self.answer_x11_selection_request(which, mime, request)
            }
            WmEvent::SelectionFetched { pipe, bytes } => self.fill_pipe(pipe, bytes.into(), |_| {}),
            WmEvent::Xdnd(event) => self.handle_xdnd_event(event),
        }
    }
}
