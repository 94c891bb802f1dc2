//! The clipboard and the primary selection, shared between Wayland apps, X11 apps and the display's owner.
//!
//! A selection is always read through a pipe, whoever owns it, so every side reads from every other in the same way.

mod pipes;
mod withholding;

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::oneshot;
use smithay::wayland::selection::{data_device, primary_selection};

use crate::display::{State, Wait};
use crate::xwayland::messages::{Command, SelectionRequest};
use crate::{Error, Event, MAX_SELECTION_BYTES, Result, Selection};

pub const UTF8_TEXT: &str = "text/plain;charset=utf-8";
/// The names under which apps offer and ask for text, best first.
pub const TEXT_TYPES: [&str; 5] = [UTF8_TEXT, "UTF8_STRING", "text/plain", "TEXT", "STRING"];

#[derive(Default)]
pub struct Selections {
    /// An empty selection has no entry.
    offers: HashMap<Selection, Offer>,
    served: HashMap<Selection, u64>,
    /// Each pipe that is being read or written holds a clone, so this counts them.
    transfers: Arc<()>,
    was_transfer_refused: bool,
    /// While this is set, apps get nothing of our texts. Dropping it ends the wait that would clear it.
    withholding: Option<oneshot::Receiver<Result<()>>>,
}

struct Offer {
    owner: Owner,
    types: Vec<String>,
}

enum Owner {
    Us(Arc<[u8]>),
    Wayland,
    X11,
}

impl Selections {
    pub fn served(&self, which: Selection) -> u64 {
        self.served.get(&which).copied().unwrap_or(0)
    }
}

impl State {
    pub fn set_selection_text(&mut self, which: Selection, text: String) {
        self.announce(which, Owner::Us(text.into_bytes().into()), TEXT_TYPES.map(String::from).into());
    }

    /// No `types` means that the selection was cleared.
    pub fn wayland_took_selection(&mut self, which: Selection, types: Vec<String>) {
        self.announce(which, Owner::Wayland, types);
    }

    /// No `types` means that the selection was cleared, which matters only if it was X11's.
    pub fn x11_took_selection(&mut self, which: Selection, types: Vec<String>) {
        if !types.is_empty() || matches!(self.selections.offers.get(&which), Some(Offer { owner: Owner::X11, .. })) {
            self.announce(which, Owner::X11, types);
        }
    }

    /// For an Xwayland that has just started, and has no selections yet.
    pub fn offer_selections_to_x11(&mut self) {
        for which in [Selection::Clipboard, Selection::Primary] {
            if let Some(offer) = self.selections.offers.get(&which) {
                self.command_x11(Command::OfferSelection(which, offer.types.clone()));
            }
        }
    }

    /// Answers a Wayland app that reads what we have offered for ourselves or for X11.
    ///
    /// Once a Wayland app owns the selection, that offer is stale. wl-paste 2.1 then reads the new offer first, and would
    /// wait for ever for an owner that is still writing into the pipe for the old one.
    pub fn serve_our_offer(&mut self, which: Selection, mime: String, pipe: OwnedFd) {
        if !matches!(self.selections.offers.get(&which), Some(Offer { owner: Owner::Wayland, .. })) {
            self.write_selection(which, mime, pipe);
        }
    }

    /// Has the selection's owner write it into `pipe`. If there is none, the pipe just closes.
    pub fn write_selection(&mut self, which: Selection, mime: String, pipe: OwnedFd) {
        let seat = &self.protocols.seat;
        match (self.selections.offers.get(&which).map(|offer| &offer.owner), which) {
            (None, _) => {}
            (Some(Owner::Us(_)), _) if self.selections.withholding.is_some() => {}
            (Some(Owner::Us(text)), _) => self.fill_pipe(pipe, text.clone(), move |state| {
                *state.selections.served.entry(which).or_default() += 1;
                state.reporter.emit(Event::Selection);
            }),
            (Some(Owner::X11), _) => self.command_x11(Command::FetchSelection { which, mime, pipe }),
            (Some(Owner::Wayland), Selection::Clipboard) => {
                let _ = data_device::request_data_device_client_selection(seat, mime, pipe);
            }
            (Some(Owner::Wayland), Selection::Primary) => {
                let _ = primary_selection::request_primary_client_selection(seat, mime, pipe);
            }
        }
    }

    pub fn answer_x11_selection_request(&mut self, which: Selection, mime: String, request: SelectionRequest) {
        let answer = move |state: &mut Self, bytes: Result<Vec<u8>>| {
            state.command_x11(Command::AnswerSelection(request, bytes.ok()));
        };
        self.read_selection(which, mime, answer);
    }

    pub fn read_selection_text(&mut self, which: Selection) -> Result<SelectionRead> {
        let Some(offer) = self.selections.offers.get(&which) else { return Ok(SelectionRead::Known(None)) };
        if let Owner::Us(text) = &offer.owner {
            return Ok(SelectionRead::Known(Some(String::from_utf8_lossy(text).into_owned())));
        }
        let Some(mime) = best_text_type(&offer.types).map(str::to_owned) else { return Ok(SelectionRead::Known(None)) };
        let (finish, bytes) = oneshot::channel();
        self.read_selection(which, mime, |_, bytes| drop(finish.send(bytes)));
        Ok(SelectionRead::Piped(bytes))
    }

    fn read_selection(
        &mut self,
        which: Selection,
        mime: String,
        then: impl FnOnce(&mut Self, Result<Vec<u8>>) + 'static,
    ) {
        if let Some(pipe) = self.collect_from_pipe(then) {
            self.write_selection(which, mime, pipe);
        }
    }

    /// Records a new owner, and notifies the other sides.
    fn announce(&mut self, which: Selection, owner: Owner, types: Vec<String>) {
        if !matches!(owner, Owner::X11) {
            self.command_x11(Command::OfferSelection(which, types.clone()));
        }
        if !matches!(owner, Owner::Wayland) {
            self.offer_to_wayland(which, types.clone());
        }
        self.reporter.emit(Event::Selection);
        if types.is_empty() {
            self.selections.offers.remove(&which);
        } else {
            self.selections.offers.insert(which, Offer { owner, types });
        }
    }

    fn offer_to_wayland(&self, which: Selection, types: Vec<String>) {
        let (display, seat) = (&self.display, &self.protocols.seat);
        match (which, types.is_empty()) {
            (Selection::Clipboard, true) => data_device::clear_data_device_selection(display, seat),
            (Selection::Clipboard, false) => data_device::set_data_device_selection(display, seat, types, ()),
            (Selection::Primary, true) => primary_selection::clear_primary_selection(display, seat),
            (Selection::Primary, false) => primary_selection::set_primary_selection(display, seat, types, ()),
        }
    }
}

pub fn best_text_type(offered: &[String]) -> Option<&str> {
    let find = |name: &&str| offered.iter().find(|mime| mime.eq_ignore_ascii_case(name));
    TEXT_TYPES.iter().find_map(find).map(String::as_str)
}

pub fn too_large() -> Error {
    Error::Limit(format!("A selection holds at most {} MB.", MAX_SELECTION_BYTES >> 20))
}

pub enum SelectionRead {
    Known(Option<String>),
    Piped(oneshot::Receiver<Result<Vec<u8>>>),
}

impl Wait for SelectionRead {
    type Output = Option<String>;

    fn poll(&mut self, _state: &mut State) -> Option<Result<Self::Output>> {
        match self {
            Self::Known(text) => Some(Ok(text.take())),
            // An owner that has gone, or that refuses, writes nothing.
            Self::Piped(bytes) => Some(
                bytes
                    .try_recv()
                    .ok()??
                    .map(|bytes| Some(String::from_utf8_lossy(&bytes).into_owned()).filter(|text| !text.is_empty())),
            ),
        }
    }

    fn expire(&mut self, _state: &mut State, timeout: Duration) -> Result<Self::Output> {
        Err(Error::Unresponsive(format!("The app that owns the selection has not handed it over in {timeout:.1?}.")))
    }
}
