//! XDND, version 5, on behalf of Wayland apps: as the target of X11 apps' drags, and as the source of drags to them.

mod as_source;
mod as_target;

use wayland_server::protocol::wl_data_device_manager::DndAction;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, ClientMessageEvent, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

use self::as_source::Outgoing;
use self::as_target::Incoming;
use super::{Outcome, Wm};
use crate::selection::best_text_type;
use crate::xwayland::messages::{WmEvent, Xid};
use crate::xwayland::xdnd_messages::{XdndCommand, XdndEvent};

const VERSION: u32 = 5;
/// The oldest version that the specification asks programs to support.
const MIN_VERSION: u32 = 3;
/// The version since which `XdndFinished` says what was done.
const RESULT_SINCE: u32 = 5;

x11rb::atom_manager! {
    XdndAtoms: XdndAtomsCookie {
        DELETE, NULL, XdndActionAsk, XdndActionCopy, XdndActionList, XdndActionMove, XdndAware, XdndDrop, XdndEnter,
        XdndFinished, XdndLeave, XdndPosition, XdndProxy, XdndSelection, XdndStatus, XdndTypeList,
    }
}

pub struct Xdnd {
    atoms: XdndAtoms,
    /// The window that stands for all Wayland windows. It is made when it is first needed.
    cover: Option<Xid>,
    incoming: Option<Incoming>,
    outgoing: Option<Outgoing>,
}

impl Xdnd {
    pub fn new(x: &RustConnection) -> Result<Self, ReplyError> {
        Ok(Self { atoms: XdndAtoms::new(x)?.reply()?, cover: None, incoming: None, outgoing: None })
    }

    pub fn selection(&self) -> Atom {
        self.atoms.XdndSelection
    }

    fn actions(&self) -> [(DndAction, Atom); 3] {
        let atoms = &self.atoms;
        [
            (DndAction::Copy, atoms.XdndActionCopy),
            (DndAction::Move, atoms.XdndActionMove),
            (DndAction::Ask, atoms.XdndActionAsk),
        ]
    }

    fn atom_of(&self, action: DndAction) -> Atom {
        self.actions().into_iter().find(|(known, _)| *known == action).map_or(x11rb::NONE, |(_, atom)| atom)
    }

    /// Wayland has no link and no private action. Like a copy, they leave the source as it is.
    fn action_of(&self, atom: Atom) -> DndAction {
        self.actions().into_iter().find(|(_, known)| *known == atom).map_or(DndAction::Copy, |(action, _)| action)
    }
}

impl Wm {
    pub(super) fn execute_xdnd(&mut self, command: XdndCommand) -> Outcome {
        match command {
            XdndCommand::Cover(true) => self.show_cover(),
            XdndCommand::Cover(false) => self.hide_cover(),
            XdndCommand::Answer(action) => self.answer_source(action),
            XdndCommand::Fetch { mime, pipe } => self.fetch_dragged(&mime, pipe),
            XdndCommand::Finish(action) => self.finish_drop(action),
            XdndCommand::Offer { types, actions } => self.offer_drag(types, actions),
            XdndCommand::Move { number, place, action } => self.move_drag(number, place, action),
            XdndCommand::Leave => self.withdraw_drag(),
            XdndCommand::Drop => self.drop_drag(),
        }
    }

    /// Returns whether the event was about drag and drop.
    pub(super) fn handle_xdnd(&mut self, event: &Event) -> Outcome<bool> {
        let atoms = self.xdnd.atoms;
        match event {
            Event::XfixesSelectionNotify(event) if event.selection == atoms.XdndSelection => match event.owner {
                x11rb::NONE => self.on_source_gone()?,
                owner if owner != self.own => self.report_xdnd(XdndEvent::Began),
                _ => {}
            },
            Event::SelectionRequest(request) if request.selection == atoms.XdndSelection => {
                self.on_dragged_data_request(*request)?
            }
            Event::ClientMessage(message) => match (message.type_, message.data.as_data32()) {
                (kind, data) if kind == atoms.XdndEnter => self.on_drag_enter(data)?,
                (kind, data) if kind == atoms.XdndPosition => self.on_drag_position(data)?,
                (kind, [source, ..]) if kind == atoms.XdndLeave => self.on_drag_leave(source),
                (kind, [source, _, time, ..]) if kind == atoms.XdndDrop => self.on_drop(source, time),
                (kind, data) if kind == atoms.XdndStatus => self.on_drag_status(data)?,
                (kind, data) if kind == atoms.XdndFinished => self.on_drop_finished(data),
                _ => return Ok(false),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `recipient` differs from `window` if that has a proxy.
    fn send_xdnd(&self, recipient: Xid, window: Xid, kind: Atom, data: [u32; 5]) -> Outcome {
        self.x.send_event(false, recipient, EventMask::NO_EVENT, ClientMessageEvent::new(32, window, kind, data))?;
        Ok(())
    }

    fn report_xdnd(&self, event: XdndEvent) {
        self.report(WmEvent::Xdnd(event));
    }
}

/// GTK ends the lines of `text/plain` with CR LF, which other toolkits would keep.
fn text_type(offered: &[String]) -> Option<&str> {
    offered.iter().map(String::as_str).find(|name| *name == "UTF8_STRING").or_else(|| best_text_type(offered))
}
