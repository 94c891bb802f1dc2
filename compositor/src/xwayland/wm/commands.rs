//! Executes the commands of the display's thread.

use diorama_geometry::Rect;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, CONFIGURE_NOTIFY_EVENT, ClientMessageEvent, ConfigureNotifyEvent, ConfigureWindowAux,
    ConnectionExt as _, EventMask, StackMode,
};

use super::{Outcome, Wm};
use crate::X11Mode;
use crate::windows::ConfiguredState;
use crate::windows::decorations::Decorations;
use crate::xwayland::messages::{Command, Focus, Xid};

/// Where a window of another workspace lies on a rootful Xwayland: beyond any screen, but still mapped and drawn.
const OFF_SCREEN: i32 = 16_384;

impl Wm {
    pub(super) fn execute(&mut self, command: Command) -> Outcome {
        match command {
            Command::Apply(..) | Command::Restack(_) | Command::Focus(_) | Command::WorkArea(_)
                if self.mode == X11Mode::Unmanaged =>
            {
                Ok(())
            }
            Command::Apply(window, config) => self.apply(window, config),
            Command::AdmitClients => self.admit_clients(),
            Command::Restack(order) => self.restack(&order),
            Command::Focus(focus) => self.change_focus(focus),
            Command::AcceptFocus(window) => self.accept_focus(window),
            Command::EndPress { reaches_app } => self.end_press(reaches_app),
            Command::RestoreFocus => self.restore_dropped_focus(),
            Command::LocatePointer => self.report_pointer(),
            Command::ReleaseXtest(control) => self.release_xtest(control),
            Command::FindKeyGrab { code, modifiers, answer } => {
                self.is_key_grabbed(code, modifiers).map(|is_grabbed| _ = answer.send(is_grabbed))
            }
            Command::FetchPicture(window, answer) => self.picture_of(window).map(|picture| _ = answer.send(picture)),
            Command::Close(window) => self.close(window),
            Command::Disconnect(window) => self.disconnect(window),
            Command::ScreenResized(size) => self.resize_screen(size),
            Command::DamageRoot => self.damage_root(),
            Command::WorkArea(area) => self.publish_work_area(area),
            Command::CatchUp(app, waiter) => {
                let app = app.and_then(|probe| self.redirect_probe(probe));
                self.catch_up(app, waiter)
            }
            Command::OfferSelection(which, types) => self.offer_selection(which, types),
            Command::FetchSelection { which, mime, pipe } => self.fetch_selection(which, &mime, pipe),
            Command::AnswerSelection(request, bytes) => self.answer_selection(&request, bytes),
            Command::Xdnd(command) => self.execute_xdnd(command),
            Command::Tray(request, reply) => self.serve_tray(request).map(|icons| drop(reply.send(icons))),
        }
    }

    fn apply(&mut self, window: Xid, config: ConfiguredState) -> Outcome {
        let Some(former) = self.managed.get_mut(&window).map(|managed| managed.applied.replace(config)) else {
            return Ok(());
        };
        if former.is_none() {
            self.set_property(window, self.atoms._NET_WM_DESKTOP, AtomEnum::CARDINAL, &[0])?;
            self.set_property(window, self.atoms._NET_WM_ALLOWED_ACTIONS, AtomEnum::ATOM, &self.atoms.actions())?;
        }
        if former.is_none_or(|former| former.decorations != config.decorations) {
            self.publish_frame_extents(window, config.decorations)?;
        }
        self.publish_states(window, former)?;
        // An unchanged state is the answer to a request that was refused.
        let place = |it: ConfiguredState| (it.rect, it.fullscreen, it.decorations, it.elsewhere);
        if former.is_none_or(|former| place(former) != place(config) || former == config) {
            self.place(window)?;
        }
        self.paint_frame(window)?;
        match (former.map(|former| former.minimized), config.minimized) {
            (Some(false), true) => self.unmap(window),
            (None | Some(true), false) => self.map(window, config.active),
            _ => Ok(()),
        }
    }

    /// SDL and others look at the focus as soon as their window is mapped, so no app runs in between.
    fn map(&mut self, window: Xid, is_active: bool) -> Outcome {
        self.managed.entry(window).and_modify(|managed| managed.last_picture = None);
        self.lower_input_only_windows()?;
        self.x.grab_server()?;
        let mapped = self.map_unless_withdrawn(window, is_active);
        self.x.ungrab_server()?;
        mapped.and_then(|()| self.await_first_drawing(window))
    }

    /// A window that its app has withdrawn in the meantime would otherwise stay on the screen, and be managed by nobody.
    fn map_unless_withdrawn(&mut self, window: Xid, is_active: bool) -> Outcome {
        if self.is_withdrawal_queued(window)? {
            return Ok(());
        }
        // A window without a background starts with the pixels beneath it. Those must be our frame's, and no other app's.
        self.x.map_window(self.outer(window))?;
        self.x.map_window(window)?;
        if is_active { self.set_focus(Focus::On(window)) } else { Ok(()) }
    }

    /// On a rootless Xwayland, a window of the size that its app has switched to is stretched over the whole screen.
    pub(super) fn place(&mut self, window: Xid) -> Outcome {
        let Some((managed, config)) =
            self.managed.get_mut(&window).and_then(|it| it.applied.map(|config| (it, config)))
        else {
            return Ok(());
        };
        let rect = managed.properties.video_mode.filter(|_| config.fullscreen).map_or(config.rect, Rect::from);
        let actual = if config.elsewhere && self.mode.is_rootful() { Rect { y: OFF_SCREEN, ..rect } } else { rect };
        if managed.override_rect.as_mut().is_some_and(|now| std::mem::replace(now, actual) == actual) {
            return Ok(());
        }
        let within = self.place_frame(window, actual, config.decorations)?;
        self.x.configure_window(window, &geometry(within).border_width(0))?;
        self.shape_frame(window)?;
        // ICCCM promises this event even when nothing has changed, and apps wait for it.
        let event = ConfigureNotifyEvent {
            response_type: CONFIGURE_NOTIFY_EVENT,
            event: window,
            window,
            x: rect.x as i16,
            y: rect.y as i16,
            width: rect.width as u16,
            height: rect.height as u16,
            ..ConfigureNotifyEvent::default()
        };
        self.x.send_event(false, window, EventMask::STRUCTURE_NOTIFY, event)?;
        Ok(())
    }

    pub(super) fn publish_frame_extents(&self, window: Xid, decorations: Decorations) -> Outcome {
        let (side, top) = (decorations.border, decorations.top());
        self.set_property(window, self.atoms._NET_FRAME_EXTENTS, AtomEnum::CARDINAL, &[side, side, top, side])
    }

    /// Popups stay above all of these, unless they are among them.
    pub(super) fn restack(&mut self, topmost_first: &[Xid]) -> Outcome {
        let lowered: Vec<Xid> = topmost_first.iter().copied().filter(|xid| self.popups.contains_key(xid)).collect();
        for popup in
            std::mem::replace(&mut self.lowered_popups, lowered.clone()).into_iter().filter(|it| !lowered.contains(it))
        {
            self.x.configure_window(popup, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        }
        let mut order: Vec<Xid> = topmost_first.iter().copied().filter(|xid| self.managed.contains_key(xid)).collect();
        let mut above = self.own;
        for outer in order.iter().map(|&window| self.outer(window)).chain(lowered) {
            let beneath = ConfigureWindowAux::new().sibling(above).stack_mode(StackMode::BELOW);
            self.x.configure_window(outer, &beneath)?;
            above = outer;
        }
        order.reverse();
        self.set_property(self.root, self.atoms._NET_CLIENT_LIST, AtomEnum::WINDOW, &self.clients)?;
        self.set_property(self.root, self.atoms._NET_CLIENT_LIST_STACKING, AtomEnum::WINDOW, &order)
    }

    /// An app without `WM_DELETE_WINDOW` is disconnected, as ICCCM specifies.
    pub(super) fn close(&mut self, window: Xid) -> Outcome {
        if !self.managed.get(&window).is_some_and(|managed| managed.properties.protocols.delete) {
            return self.disconnect(window);
        }
        let time = self.server_time()?;
        self.send_protocol(window, self.atoms.WM_DELETE_WINDOW, time)
    }

    fn disconnect(&self, window: Xid) -> Outcome {
        if self.managed.contains_key(&window) {
            self.x.kill_client(window)?;
        }
        Ok(())
    }

    pub(super) fn send_protocol(&self, window: Xid, protocol: Atom, time: u32) -> Outcome {
        let message = ClientMessageEvent::new(32, window, self.atoms.WM_PROTOCOLS, [protocol, time, window, 0, 0]);
        self.x.send_event(false, window, EventMask::NO_EVENT, message)?;
        Ok(())
    }
}

pub fn geometry(rect: Rect) -> ConfigureWindowAux {
    ConfigureWindowAux::new().x(rect.x).y(rect.y).width(rect.width).height(rect.height)
}
