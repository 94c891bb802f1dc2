//! Offers a Wayland app's drag to the X11 window under the pointer.

use diorama_geometry::Point;
use wayland_server::protocol::wl_data_device_manager::DndAction;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, Timestamp};

use super::{MIN_VERSION, RESULT_SINCE, VERSION, text_type};
use crate::selection::TEXT_TYPES;
use crate::xwayland::messages::{SelectionRequest, Xid};
use crate::xwayland::wm::{Outcome, Wm};
use crate::xwayland::xdnd_messages::{Place, XdndEvent};

const MAX_FRAME_DEPTH: usize = 8;

pub struct Outgoing {
    types: Vec<String>,
    /// The same as X11 apps know them.
    targets: Vec<Atom>,
    since: Timestamp,
    peer: Option<Peer>,
}

/// The window that has been told of the drag.
#[derive(Clone, Copy)]
struct Peer {
    window: Xid,
    /// Its proxy, or else itself.
    recipient: Xid,
    version: u32,
    /// The number of the position that it was last sent.
    sent: u64,
    /// It must answer each position before it gets another.
    owes_answer: bool,
    unsent: Option<Position>,
}

#[derive(Clone, Copy)]
struct Position {
    number: u64,
    /// In the root.
    point: Point,
    action: DndAction,
}

impl Wm {
    pub(super) fn offer_drag(&mut self, types: Vec<String>, actions: DndAction) -> Outcome {
        let atoms = self.xdnd.atoms;
        let text = text_type(&types).map(|_| TEXT_TYPES).into_iter().flatten();
        let missing = text.filter(|name| !types.iter().any(|mime| mime == name));
        let names = types.iter().map(String::as_str).filter(|name| *name != "DELETE").chain(missing);
        let targets = names.map(|name| self.atom(name)).collect::<Outcome<Vec<_>>>()?;
        let allowed = self.xdnd.actions().into_iter().filter(|(action, _)| actions.contains(*action));
        let allowed: Vec<Atom> = allowed.map(|(_, atom)| atom).collect();
        self.set_property(self.own, atoms.XdndTypeList, AtomEnum::ATOM, &targets)?;
        self.set_property(self.own, atoms.XdndActionList, AtomEnum::ATOM, &allowed)?;
        let since = self.server_time()?;
        self.x.set_selection_owner(self.own, atoms.XdndSelection, since)?;
        self.xdnd.outgoing = Some(Outgoing { types, targets, since, peer: None });
        Ok(())
    }

    pub(super) fn move_drag(&mut self, number: u64, place: Place, action: DndAction) -> Outcome {
        let point = match self.enter_window_at(place) {
            Err(ReplyOrIdError::X11Error(_)) => None,
            outcome => outcome?,
        };
        match point.zip(self.peer()) {
            Some((point, peer)) => {
                peer.unsent = Some(Position { number, point, action });
                self.send_unsent_position()
            }
            None => {
                self.report_xdnd(XdndEvent::Answered { number, action: DndAction::None });
                Ok(())
            }
        }
    }

    pub(super) fn withdraw_drag(&mut self) -> Outcome {
        self.leave_peer()?;
        self.xdnd.outgoing = None;
        Ok(())
    }

    pub(super) fn drop_drag(&mut self) -> Outcome {
        let Some(peer) = self.peer().copied() else { return Ok(()) };
        let time = self.server_time()?;
        self.tell_peer(peer, self.xdnd.atoms.XdndDrop, [0, time, 0, 0])
    }

    pub(super) fn on_drag_status(&mut self, [window, flags, _, _, action]: [u32; 5]) -> Outcome {
        let action = if flags & 1 == 0 { DndAction::None } else { self.xdnd.action_of(action) };
        let Some(peer) = self.peer().filter(|peer| [peer.window, peer.recipient].contains(&window)) else {
            return Ok(());
        };
        peer.owes_answer = false;
        let number = peer.sent;
        self.report_xdnd(XdndEvent::Answered { number, action });
        self.send_unsent_position()
    }

    /// Qt names no window if its own has closed meanwhile.
    pub(super) fn on_drop_finished(&mut self, [window, flags, action, ..]: [u32; 5]) {
        let is_sender = |peer: &Peer| [peer.window, peer.recipient, x11rb::NONE].contains(&window);
        let Some(peer) = self.peer().copied().filter(is_sender) else { return };
        let result = match (peer.version >= RESULT_SINCE, flags & 1 != 0) {
            (true, false) => Some(DndAction::None),
            (true, true) if action != x11rb::NONE => Some(self.xdnd.action_of(action)),
            _ => None,
        };
        self.report_xdnd(XdndEvent::Finished(result));
    }

    pub(super) fn on_dragged_data_request(&mut self, mut request: SelectionRequest) -> Outcome {
        if request.property == x11rb::NONE {
            request.property = request.target;
        }
        let Some(outgoing) = &self.xdnd.outgoing else { return self.answer_selection(&request, None) };
        let (kind, words) = match request.target {
            target if target == self.atoms.TARGETS => (AtomEnum::ATOM.into(), outgoing.targets.clone()),
            target if target == self.atoms.TIMESTAMP => (AtomEnum::INTEGER.into(), vec![outgoing.since]),
            // A Wayland source deletes what was moved when the drop is finished.
            target if target == self.xdnd.atoms.DELETE => (self.xdnd.atoms.NULL, Vec::new()),
            target => {
                let name = self.atom_name(target)?;
                let text = text_type(&outgoing.types).filter(|_| TEXT_TYPES.contains(&name.as_str()));
                let mime = text.map(str::to_owned).or_else(|| outgoing.types.contains(&name).then_some(name));
                let Some(mime) = mime else { return self.answer_selection(&request, None) };
                self.report_xdnd(XdndEvent::Wanted { mime, request });
                return Ok(());
            }
        };
        self.set_property(request.requestor, request.property, kind, &words)?;
        self.notify_requestor(&request, request.property)
    }

    /// Makes the window at `place` the peer, if it takes drops, and returns the place as a point of the root.
    fn enter_window_at(&mut self, place: Place) -> Outcome<Option<Point>> {
        let (Place::Window(_, at) | Place::Popup(at)) = place;
        let managed = if let Place::Window(window, _) = place { Some(window) } else { None };
        let found = self.x.translate_coordinates(managed.unwrap_or(self.root), self.root, at.x as i16, at.y as i16)?;
        let found = found.reply()?;
        let window = match managed {
            Some(window) if window == self.root => self.aware_window_at(found.child, found.dst_x, found.dst_y)?,
            Some(window) => Some(window),
            None => Some(found.child).filter(|child| self.popups.contains_key(child)),
        };
        if self.peer().map(|peer| peer.window) != window {
            self.leave_peer()?;
            window.map(|window| self.enter_window(window)).transpose()?;
        }
        Ok(Some(Point::new(found.dst_x.into(), found.dst_y.into())))
    }

    /// Looks through the frames of another window manager, from a child of the root down to a point of the root.
    fn aware_window_at(&self, mut window: Xid, x: i16, y: i16) -> Outcome<Option<Xid>> {
        for _ in 0..MAX_FRAME_DEPTH {
            if window == x11rb::NONE {
                break;
            }
            if !self.read_words(window, self.xdnd.atoms.XdndAware)?.is_empty() {
                return Ok(Some(window));
            }
            window = self.x.translate_coordinates(self.root, window, x, y)?.reply()?.child;
        }
        Ok(None)
    }

    fn enter_window(&mut self, window: Xid) -> Outcome {
        let atoms = self.xdnd.atoms;
        // A proxy names itself too, which tells it from one that a crashed app has left behind.
        let is_real = |proxy: &Xid| self.read_words(*proxy, atoms.XdndProxy).is_ok_and(|it| it.first() == Some(proxy));
        let recipient = self.read_words(window, atoms.XdndProxy)?.first().copied().filter(is_real).unwrap_or(window);
        let version = self.read_words(recipient, atoms.XdndAware)?.first().map_or(0, |&version| version.min(VERSION));
        let Some(outgoing) = self.xdnd.outgoing.as_mut().filter(|_| version >= MIN_VERSION) else { return Ok(()) };
        let peer = Peer { window, recipient, version, sent: 0, owes_answer: false, unsent: None };
        outgoing.peer = Some(peer);
        let [first, second, third] = [0, 1, 2].map(|index| outgoing.targets.get(index).copied().unwrap_or(x11rb::NONE));
        let flags = version << 24 | u32::from(outgoing.targets.len() > 3);
        self.tell_peer(peer, atoms.XdndEnter, [flags, first, second, third])
    }

    fn leave_peer(&mut self) -> Outcome {
        let peer = self.xdnd.outgoing.as_mut().and_then(|outgoing| outgoing.peer.take());
        peer.map_or(Ok(()), |peer| self.tell_peer(peer, self.xdnd.atoms.XdndLeave, [0; 4]))
    }

    fn send_unsent_position(&mut self) -> Outcome {
        let Some(peer) = self.peer().filter(|peer| !peer.owes_answer) else { return Ok(()) };
        let Some(Position { number, point, action }) = peer.unsent.take() else { return Ok(()) };
        (peer.sent, peer.owes_answer) = (number, true);
        let (peer, packed) = (*peer, u32::from(point.x as u16) << 16 | u32::from(point.y as u16));
        let time = self.server_time()?;
        self.tell_peer(peer, self.xdnd.atoms.XdndPosition, [0, packed, time, self.xdnd.atom_of(action)])
    }

    fn tell_peer(&self, peer: Peer, kind: Atom, [first, second, third, fourth]: [u32; 4]) -> Outcome {
        self.send_xdnd(peer.recipient, peer.window, kind, [self.own, first, second, third, fourth])
    }

    fn peer(&mut self) -> Option<&mut Peer> {
        self.xdnd.outgoing.as_mut()?.peer.as_mut()
    }
}
