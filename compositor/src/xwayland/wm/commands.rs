//! Executes the commands of the display's thread.

use diorama_geometry::{Rect, Size};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, CONFIGURE_NOTIFY_EVENT, ClientMessageEvent, ConfigureNotifyEvent, ConfigureWindowAux,
    ConnectionExt as _, EventMask, InputFocus, StackMode,
};

use super::{Managed, Outcome, Wm};
use crate::windows::ConfiguredState;
use crate::xwayland::messages::{Command, Xid};

/// The values of ICCCM's `WM_STATE`.
pub const WITHDRAWN_STATE: u32 = 0;
const NORMAL_STATE: u32 = 1;
pub const ICONIC_STATE: u32 = 3;

impl Wm {
    pub(super) fn execute(&mut self, command: Command) -> Outcome {
        match command {
            Command::Apply(window, config) => self.apply(window, config),
            Command::Restack(order) => self.restack(&order),
            Command::Focus(window) => self.set_focus(window),
            Command::AcceptFocus(window) => self.accept_focus(window),
            Command::Close(window) => self.close(window),
            Command::Disconnect(window) => self.disconnect(window),
            Command::ScreenResized(size) => self.publish_screen(size),
            Command::CatchUp(app, waiter) => self.catch_up(app, waiter),
            Command::OfferSelection(which, types) => self.offer_selection(which, types),
            Command::FetchSelection { which, mime, pipe } => self.fetch_selection(which, &mime, pipe),
            Command::AnswerSelection(request, bytes) => self.answer_selection(&request, bytes),
        }
    }

    /// A minimised window stays mapped, so it keeps its surface. It is only not drawn.
    fn apply(&mut self, window: Xid, config: ConfiguredState) -> Outcome {
        let Some(former) = self.managed.get_mut(&window).map(|managed| managed.applied.replace(config)) else {
            return Ok(());
        };
        if former.is_none_or(|former| former.decorations != config.decorations) {
            let (side, top) = (config.decorations.border, config.decorations.top());
            self.set_property(window, self.atoms._NET_FRAME_EXTENTS, AtomEnum::CARDINAL, &[side, side, top, side])?;
        }
        if former.is_none_or(|former| former.minimized != config.minimized) {
            self.set_wm_state(window, if config.minimized { ICONIC_STATE } else { NORMAL_STATE })?;
        }
        let states = self.net_states(config);
        if former.is_none_or(|former| self.net_states(former) != states) {
            self.set_property(window, self.atoms._NET_WM_STATE, AtomEnum::ATOM, &states)?;
        }
        // An unchanged state is the answer to a request that was refused.
        if former.is_none_or(|former| {
            (former.rect, former.fullscreen) != (config.rect, config.fullscreen) || former == config
        }) {
            self.place(window)?;
        }
        if former.is_none() {
            self.set_property(window, self.atoms._NET_WM_DESKTOP, AtomEnum::CARDINAL, &[0])?;
            self.x.map_window(window)?;
            self.await_first_drawing(window)?;
        }
        Ok(())
    }

    /// Xwayland only emulates a resolution switch. It stretches a window of just that size over the whole screen.
    pub(super) fn place(&self, window: Xid) -> Outcome {
        let Some(Managed { applied: Some(config), properties, .. }) = self.managed.get(&window) else { return Ok(()) };
        let rect = properties.video_mode.filter(|_| config.fullscreen).map_or(config.rect, Rect::from);
        let place = ConfigureWindowAux::new().x(rect.x).y(rect.y).width(rect.width).height(rect.height).border_width(0);
        self.x.configure_window(window, &place)?;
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

    fn net_states(&self, config: ConfiguredState) -> Vec<Atom> {
        let states = [
            (config.maximized, self.atoms._NET_WM_STATE_MAXIMIZED_HORZ),
            (config.maximized, self.atoms._NET_WM_STATE_MAXIMIZED_VERT),
            (config.fullscreen, self.atoms._NET_WM_STATE_FULLSCREEN),
            (config.minimized, self.atoms._NET_WM_STATE_HIDDEN),
            (config.active, self.atoms._NET_WM_STATE_FOCUSED),
        ];
        states.into_iter().filter_map(|(holds, atom)| holds.then_some(atom)).collect()
    }

    pub(super) fn set_wm_state(&self, window: Xid, state: u32) -> Outcome {
        self.set_property(window, self.atoms.WM_STATE, self.atoms.WM_STATE, &[state, x11rb::NONE])
    }

    /// Windows are lowered one by one instead of raised, which keeps open menus above them all.
    pub(super) fn restack(&self, topmost_first: &[Xid]) -> Outcome {
        let mut order: Vec<Xid> = topmost_first.iter().copied().filter(|xid| self.managed.contains_key(xid)).collect();
        for &window in &order {
            self.x.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::BELOW))?;
        }
        order.reverse();
        self.set_property(self.root, self.atoms._NET_CLIENT_LIST, AtomEnum::WINDOW, &order)?;
        self.set_property(self.root, self.atoms._NET_CLIENT_LIST_STACKING, AtomEnum::WINDOW, &order)
    }

    /// The focus is set even for an app that would rather take it itself: keys may be on their way before it has.
    pub(super) fn set_focus(&mut self, window: Option<Xid>) -> Outcome {
        (self.focus, self.focus_taken) = (window, None);
        let holder = window.unwrap_or(x11rb::NONE);
        // With a real time, X11 ignores an app that takes the focus late, when it has already moved on.
        let time = self.server_time()?;
        self.focus_request = self.x.set_input_focus(InputFocus::PARENT, holder, time)?.sequence_number();
        if self.managed.get(&holder).is_some_and(|managed| managed.properties.protocols.take_focus) {
            self.send_protocol(holder, self.atoms.WM_TAKE_FOCUS, time)?;
        }
        self.set_property(self.root, self.atoms._NET_ACTIVE_WINDOW, AtomEnum::WINDOW, &[holder])
    }

    /// The focus is not set again, unless we have moved it since. The app may have moved it on meanwhile, as Wine does at
    /// a press in a popup that cannot be activated, and its button would drop the click on losing the focus.
    fn accept_focus(&mut self, window: Xid) -> Outcome {
        if self.focus_taken.is_none() {
            return self.set_focus(Some(window));
        }
        self.focus = Some(window);
        self.set_property(self.root, self.atoms._NET_ACTIVE_WINDOW, AtomEnum::WINDOW, &[window])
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

    pub(super) fn publish_screen(&self, Size { width, height }: Size) -> Outcome {
        self.set_property(self.root, self.atoms._NET_DESKTOP_GEOMETRY, AtomEnum::CARDINAL, &[width, height])?;
        self.set_property(self.root, self.atoms._NET_WORKAREA, AtomEnum::CARDINAL, &[0, 0, width, height])
    }
}
