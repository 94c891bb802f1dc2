//! Who owns the clipboard and the primary selection in X11, and handing the Wayland side's to X11 apps.

use x11rb::protocol::xfixes::{self, ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, Timestamp,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{Outcome, Wm};
use crate::Selection;
use crate::selection::{TEXT_TYPES, best_text_type};
use crate::xwayland::messages::{SelectionRequest, WmEvent};

/// A property is written in pieces that any X server accepts in one request.
const CHUNK_BYTES: usize = 128 << 10;
const SELECTIONS: [Selection; 2] = [Selection::Clipboard, Selection::Primary];

/// What we offer on behalf of the Wayland side.
pub struct WaylandOffer {
    types: Vec<String>,
    since: Timestamp,
}

impl Wm {
    pub(super) fn watch_selections(&self) -> Outcome {
        self.x.xfixes_query_version(1, 0)?.reply()?;
        let changes = SelectionEventMask::SET_SELECTION_OWNER
            | SelectionEventMask::SELECTION_WINDOW_DESTROY
            | SelectionEventMask::SELECTION_CLIENT_CLOSE;
        for selection in SELECTIONS.map(|which| self.selection_atom(which)).into_iter().chain([self.xdnd.selection()]) {
            self.x.xfixes_select_selection_input(self.own, selection, changes)?;
        }
        Ok(())
    }

    pub(super) fn offer_selection(&mut self, which: Selection, types: Vec<String>) -> Outcome {
        let since = self.server_time()?;
        let owner = if types.is_empty() { x11rb::NONE } else { self.own };
        self.x.set_selection_owner(owner, self.selection_atom(which), since)?;
        self.offers.insert(which, WaylandOffer { types, since });
        Ok(())
    }

    pub(super) fn on_selection_owner(&mut self, event: &xfixes::SelectionNotifyEvent) -> Outcome {
        let Some(which) = self.selection_named(event.selection) else { return Ok(()) };
        match self.x.get_selection_owner(event.selection)?.reply()?.owner {
            owner if owner == self.own => {}
            x11rb::NONE => self.report(WmEvent::SelectionTaken(which, Vec::new())),
            // Assumed to be text until the owner lists its targets, so that an immediate read finds it.
            _ => {
                self.report(WmEvent::SelectionTaken(which, TEXT_TYPES.map(String::from).into()));
                self.x.convert_selection(
                    self.own,
                    event.selection,
                    self.atoms.TARGETS,
                    event.selection,
                    event.timestamp,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn on_selection_request(&mut self, mut request: SelectionRequest) -> Outcome {
        // ICCCM lets old clients name no property, and means the target's name by that.
        if request.property == x11rb::NONE {
            request.property = request.target;
        }
        let offer = self.selection_named(request.selection).and_then(|which| Some((which, self.offers.get(&which)?)));
        let Some((which, offer)) = offer else { return self.answer_selection(&request, None) };
        if request.target == self.atoms.TARGETS {
            self.set_property(request.requestor, request.property, AtomEnum::ATOM, &self.targets(offer)?)?;
            return self.notify_requestor(&request, request.property);
        }
        if request.target == self.atoms.TIMESTAMP {
            self.set_property(request.requestor, request.property, AtomEnum::INTEGER, &[offer.since])?;
            return self.notify_requestor(&request, request.property);
        }
        let name = self.atom_name(request.target)?;
        let is_text = TEXT_TYPES.contains(&name.as_str());
        let mime = if is_text { best_text_type(&offer.types) } else { offer.types.contains(&name).then_some(&*name) };
        let Some(mime) = mime.map(str::to_owned) else { return self.answer_selection(&request, None) };
        self.report(WmEvent::SelectionWanted { which, mime, request });
        Ok(())
    }

    /// `None` refuses the request.
    pub(super) fn answer_selection(&self, request: &SelectionRequest, bytes: Option<Vec<u8>>) -> Outcome {
        let Some(mut bytes) = bytes else { return self.notify_requestor(request, x11rb::NONE) };
        if request.target == Atom::from(AtomEnum::STRING) {
            bytes = String::from_utf8_lossy(&bytes).chars().map(|letter| letter.try_into().unwrap_or(b'?')).collect();
        }
        let kind = if request.target == self.atoms.TEXT { self.atoms.UTF8_STRING } else { request.target };
        self.x.change_property8(PropMode::REPLACE, request.requestor, request.property, kind, &[])?;
        for chunk in bytes.chunks(CHUNK_BYTES) {
            self.x.change_property8(PropMode::APPEND, request.requestor, request.property, kind, chunk)?;
        }
        self.notify_requestor(request, request.property)
    }

    /// Passes on, as MIME types, the targets that the owner has listed in our window's property of the same name.
    pub(super) fn report_targets(&self, selection: Atom) -> Outcome {
        let owner = self.x.get_selection_owner(selection)?.reply()?.owner;
        let Some(which) = self.selection_named(selection).filter(|_| ![self.own, x11rb::NONE].contains(&owner)) else {
            return Ok(());
        };
        let targets = self.read_words(self.own, selection)?;
        let mut types = targets.into_iter().map(|target| self.atom_name(target)).collect::<Outcome<Vec<_>>>()?;
        let has_text = best_text_type(&types).is_some();
        types.retain(|name| name.contains('/') && !TEXT_TYPES.contains(&name.as_str()));
        if has_text {
            types.extend(TEXT_TYPES.map(String::from));
        }
        if types != TEXT_TYPES {
            self.report(WmEvent::SelectionTaken(which, types));
        }
        Ok(())
    }

    fn targets(&self, offer: &WaylandOffer) -> Outcome<Vec<Atom>> {
        let text = best_text_type(&offer.types).map(|_| TEXT_TYPES).into_iter().flatten();
        let others = offer.types.iter().map(String::as_str).filter(|mime| !TEXT_TYPES.contains(mime));
        ["TARGETS", "TIMESTAMP"].into_iter().chain(text).chain(others).map(|name| self.atom(name)).collect()
    }

    pub(super) fn notify_requestor(&self, request: &SelectionRequest, property: Atom) -> Outcome {
        let SelectionRequest { time, requestor, selection, target, .. } = *request;
        let response_type = SELECTION_NOTIFY_EVENT;
        let event = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        self.x.send_event(false, requestor, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    pub(super) fn selection_atom(&self, which: Selection) -> Atom {
        match which {
            Selection::Clipboard => self.atoms.CLIPBOARD,
            Selection::Primary => AtomEnum::PRIMARY.into(),
        }
    }

    fn selection_named(&self, atom: Atom) -> Option<Selection> {
        SELECTIONS.into_iter().find(|&which| self.selection_atom(which) == atom)
    }

    pub(super) fn atom(&self, name: &str) -> Outcome<Atom> {
        Ok(self.x.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    pub(super) fn atom_name(&self, atom: Atom) -> Outcome<String> {
        Ok(String::from_utf8_lossy(&self.x.get_atom_name(atom)?.reply()?.name).into_owned())
    }
}
