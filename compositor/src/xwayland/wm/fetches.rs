//! Reads a selection from the X11 app that owns it.
//!
//! Fetches run one at a time, because xclip 0.13 and other simple owners ignore a request while they serve another.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, GetPropertyReply, Property, PropertyNotifyEvent,
    SelectionNotifyEvent, Timestamp, WindowClass,
};

use super::{Outcome, Wm, properties};
use crate::selection::TEXT_TYPES;
use crate::xwayland::messages::{WmEvent, Xid};
use crate::{MAX_SELECTION_BYTES, Selection};

const MAX_QUEUED: usize = 16;
/// A transfer is abandoned when its owner sends nothing for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Fetches {
    current: Option<Transfer>,
    queued: VecDeque<Fetch>,
}

pub struct Fetch {
    pub selection: Atom,
    pub target: Atom,
    pub time: Timestamp,
    /// The parent of the window that asks.
    pub parent: Xid,
    pub pipe: OwnedFd,
}

struct Transfer {
    /// Made for this transfer, so that a late answer to an earlier one cannot be taken for its own.
    window: Xid,
    selection: Atom,
    pipe: OwnedFd,
    /// The data so far, in an incremental (`INCR`) transfer.
    pieces: Option<Vec<u8>>,
    last_received: Instant,
}

impl Fetches {
    /// The time until the current transfer is abandoned.
    pub fn time_left(&self) -> Option<Duration> {
        Some(STALL_TIMEOUT.saturating_sub(self.current.as_ref()?.last_received.elapsed()))
    }

    fn transfer_for(&mut self, window: Xid) -> Option<&mut Transfer> {
        self.current.as_mut().filter(|transfer| transfer.window == window)
    }
}

impl Wm {
    pub(super) fn fetch_selection(&mut self, which: Selection, mime: &str, pipe: OwnedFd) -> Outcome {
        let target = if TEXT_TYPES.contains(&mime) { self.atoms.UTF8_STRING } else { self.atom(mime)? };
        let selection = self.selection_atom(which);
        self.queue_fetch(Fetch { selection, target, time: x11rb::CURRENT_TIME, parent: self.root, pipe })
    }

    pub(super) fn queue_fetch(&mut self, fetch: Fetch) -> Outcome {
        if self.fetches.queued.len() < MAX_QUEUED {
            self.fetches.queued.push_back(fetch);
        }
        self.begin_next_fetch()
    }

    pub(super) fn expire_stalled_fetch(&mut self) -> Outcome {
        if self.fetches.time_left() == Some(Duration::ZERO) { self.end_fetch(Vec::new()) } else { Ok(()) }
    }

    /// Ends the transfer from an owner that has gone, which would hold up the others until it expired.
    pub(super) fn abandon_fetch(&mut self, selection: Atom) -> Outcome {
        let is_affected = self.fetches.current.as_ref().is_some_and(|transfer| transfer.selection == selection);
        if is_affected { self.end_fetch(Vec::new()) } else { Ok(()) }
    }

    pub(super) fn on_selection_answer(&mut self, answer: &SelectionNotifyEvent) -> Outcome {
        let (window, refused) = (answer.requestor, answer.property == x11rb::NONE);
        if window == self.own && !refused {
            return self.report_targets(answer.selection);
        }
        if self.fetches.transfer_for(window).is_none() {
            return Ok(());
        }
        if refused && answer.target == self.atoms.UTF8_STRING {
            return self.ask_owner(window, answer.selection, AtomEnum::STRING.into(), answer.time);
        }
        // After a refusal this is empty.
        let property = self.take_property(window)?;
        match self.fetches.transfer_for(window) {
            Some(transfer) if property.type_ == self.atoms.INCR => transfer.pieces = Some(Vec::new()),
            _ => self.end_fetch(utf8_if_text(property))?,
        }
        Ok(())
    }

    /// A large selection comes in pieces, each when the one before is deleted, and ends with an empty one.
    pub(super) fn on_selection_piece(&mut self, event: &PropertyNotifyEvent) -> Outcome {
        let transfer = self.fetches.transfer_for(event.window).filter(|_| event.state == Property::NEW_VALUE);
        let Some(mut pieces) = transfer.and_then(|transfer| transfer.pieces.take()) else { return Ok(()) };
        let piece = utf8_if_text(self.take_property(event.window)?);
        pieces.extend(&piece);
        match self.fetches.transfer_for(event.window) {
            Some(transfer) if !piece.is_empty() && pieces.len() <= MAX_SELECTION_BYTES => {
                (transfer.pieces, transfer.last_received) = (Some(pieces), Instant::now());
                Ok(())
            }
            _ => self.end_fetch(pieces),
        }
    }

    fn begin_next_fetch(&mut self) -> Outcome {
        let is_free = self.fetches.current.is_none();
        if let Some(Fetch { selection, target, time, parent, pipe }) = self.fetches.queued.pop_front_if(|_| is_free) {
            let (window, settings) =
                (self.x.generate_id()?, CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE));
            self.x.create_window(0, window, parent, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &settings)?;
            self.ask_owner(window, selection, target, time)?;
            self.fetches.current =
                Some(Transfer { window, selection, pipe, pieces: None, last_received: Instant::now() });
        }
        Ok(())
    }

    fn end_fetch(&mut self, bytes: Vec<u8>) -> Outcome {
        if let Some(Transfer { window, selection, pipe, .. }) = self.fetches.current.take() {
            self.x.destroy_window(window)?;
            if selection == self.xdnd.selection() {
                self.report_dragged_data(pipe, bytes);
            } else {
                self.report(WmEvent::SelectionFetched { pipe, bytes });
            }
        }
        self.begin_next_fetch()
    }

    fn ask_owner(&self, window: Xid, selection: Atom, target: Atom, time: Timestamp) -> Outcome {
        self.x.convert_selection(window, selection, target, self.atoms._DIORAMA_SELECTION, time)?;
        Ok(())
    }

    /// Reads one word beyond the limit, so that whoever gets it can tell that there was too much.
    fn take_property(&self, window: Xid) -> Outcome<GetPropertyReply> {
        let words = (MAX_SELECTION_BYTES / 4 + 1) as u32;
        Ok(self.x.get_property(true, window, self.atoms._DIORAMA_SELECTION, AtomEnum::ANY, 0, words)?.reply()?)
    }
}

fn utf8_if_text(property: GetPropertyReply) -> Vec<u8> {
    if property.type_ == Atom::from(AtomEnum::STRING) {
        properties::text(&property).into_bytes()
    } else {
        property.value
    }
}
