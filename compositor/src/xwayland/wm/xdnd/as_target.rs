//! Takes an X11 app's drag on behalf of the Wayland window under the pointer.

use std::os::fd::OwnedFd;

use wayland_server::protocol::wl_data_device_manager::DndAction;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, PropMode, StackMode, Timestamp, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::{MIN_VERSION, VERSION, text_type};
use crate::selection::too_large;
use crate::selection::{TEXT_TYPES, UTF8_TEXT};
use crate::xwayland::messages::Xid;
use crate::xwayland::wm::fetches::Fetch;
use crate::xwayland::wm::states::NORMAL_STATE;
use crate::xwayland::wm::{Outcome, Wm};
use crate::xwayland::xdnd_messages::XdndEvent;
use crate::{MAX_SELECTION_BYTES, X11Mode};

/// The names under which Wayland apps are offered text, all in UTF-8.
const OFFERED_TEXT_TYPES: [&str; 3] = [UTF8_TEXT, "UTF8_STRING", "text/plain"];
/// Targets that mean something only between X11 apps.
const X11_ONLY: [&str; 7] =
    ["COMPOUND_TEXT", "DELETE", "MULTIPLE", "SAVE_TARGETS", "TARGETS", "TIMESTAMP", "XdndDirectSave0"];
/// In `XdndStatus`: the source is to report every motion.
const WANTS_POSITIONS: u32 = 1 << 1;

pub struct Incoming {
    source: Xid,
    targets: Vec<String>,
    /// What the Wayland target would do with a drop.
    action: DndAction,
    dropped_at: Option<Timestamp>,
}

impl Wm {
    /// The cover goes above all managed windows and below all popups, as a Wayland window under the pointer is.
    pub(super) fn show_cover(&mut self) -> Outcome {
        let cover = self.xdnd.cover.map_or_else(|| self.create_cover(), Ok)?;
        self.xdnd.cover = Some(cover);
        let (screen, sibling) = (self.monitors.screen(), (self.mode != X11Mode::Unmanaged).then_some(self.own));
        let size = ConfigureWindowAux::new().width(screen.width).height(screen.height);
        self.x.configure_window(cover, &size.sibling(sibling).stack_mode(StackMode::ABOVE))?;
        self.x.map_window(cover)?;
        Ok(())
    }

    pub(super) fn hide_cover(&self) -> Outcome {
        self.xdnd.cover.map(|cover| self.x.unmap_window(cover)).transpose()?;
        Ok(())
    }

    /// Java takes only a window with a `WM_STATE` for a target, and Chromium only one with a name.
    fn create_cover(&self) -> Outcome<Xid> {
        let (cover, settings) = (self.x.generate_id()?, CreateWindowAux::new().override_redirect(1));
        self.x.create_window(0, cover, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &settings)?;
        self.x.change_property8(PropMode::REPLACE, cover, AtomEnum::WM_NAME, AtomEnum::STRING, b"Wayland windows")?;
        self.set_property(cover, self.atoms.WM_STATE, self.atoms.WM_STATE, &[NORMAL_STATE, x11rb::NONE])?;
        self.set_property(cover, self.xdnd.atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
        Ok(cover)
    }

    pub(super) fn on_drag_enter(&mut self, [source, flags, first, second, third]: [u32; 5]) -> Outcome {
        if !(MIN_VERSION..=VERSION).contains(&(flags >> 24)) {
            return Ok(());
        }
        let has_list = flags & 1 != 0;
        let mut atoms =
            if has_list { self.read_words(source, self.xdnd.atoms.XdndTypeList)? } else { vec![first, second, third] };
        atoms.retain(|&atom| atom != x11rb::NONE);
        let targets = atoms.into_iter().map(|atom| self.atom_name(atom)).collect::<Outcome<Vec<_>>>()?;
        self.finish_drop(DndAction::None)?;
        self.report_xdnd(XdndEvent::Entered(mime_types(&targets)));
        self.xdnd.incoming = Some(Incoming { source, targets, action: DndAction::None, dropped_at: None });
        Ok(())
    }

    /// It is answered at once with what is known, and again when the target changes its mind. So a target that hangs
    /// never holds the source up.
    pub(super) fn on_drag_position(&mut self, [source, .., wanted]: [u32; 5]) -> Outcome {
        let Some(action) = self.hovering(source).map(|incoming| incoming.action) else { return Ok(()) };
        let listed = self.read_words(source, self.xdnd.atoms.XdndActionList)?;
        // A source that lists no actions must allow a copy.
        let others = if listed.is_empty() { vec![self.xdnd.atoms.XdndActionCopy] } else { listed };
        let allowed = others.into_iter().chain([wanted]).map(|atom| self.xdnd.action_of(atom));
        self.report_xdnd(XdndEvent::Moved(allowed.collect()));
        self.answer_source(action)
    }

    pub(super) fn on_drag_leave(&mut self, source: Xid) {
        if self.hovering(source).is_some() {
            self.xdnd.incoming = None;
            self.report_xdnd(XdndEvent::Left);
        }
    }

    pub(super) fn on_drop(&mut self, source: Xid, time: Timestamp) {
        if let Some(incoming) = self.hovering(source) {
            incoming.dropped_at = Some(time);
            self.report_xdnd(XdndEvent::Dropped);
        }
    }

    pub(super) fn on_source_gone(&mut self) -> Outcome {
        self.xdnd.incoming = None;
        self.report_xdnd(XdndEvent::SourceGone);
        self.abandon_fetch(self.xdnd.selection())
    }

    pub(super) fn answer_source(&mut self, action: DndAction) -> Outcome {
        let incoming = self.xdnd.incoming.as_mut().filter(|incoming| incoming.dropped_at.is_none());
        let Some((incoming, cover)) = incoming.zip(self.xdnd.cover) else { return Ok(()) };
        incoming.action = action;
        // Qt takes any flag for an acceptance. An empty rectangle asks for every motion too.
        let (source, flags) = (incoming.source, if action.is_empty() { 0 } else { 1 | WANTS_POSITIONS });
        self.send_xdnd(source, source, self.xdnd.atoms.XdndStatus, [cover, flags, 0, 0, self.xdnd.atom_of(action)])
    }

    /// Qt finds the drag that a request is about by the time of its drop, or before that by the requestor's parent.
    pub(super) fn fetch_dragged(&mut self, mime: &str, pipe: OwnedFd) -> Outcome {
        let Some((incoming, parent)) = self.xdnd.incoming.as_ref().zip(self.xdnd.cover) else { return Ok(()) };
        let name = text_type(&incoming.targets).filter(|_| OFFERED_TEXT_TYPES.contains(&mime)).unwrap_or(mime);
        let (target, time) = (self.atom(name)?, incoming.dropped_at.unwrap_or(x11rb::CURRENT_TIME));
        self.queue_fetch(Fetch { selection: self.xdnd.selection(), target, time, parent, pipe })
    }

    pub(in crate::xwayland::wm) fn report_dragged_data(&self, pipe: OwnedFd, bytes: Vec<u8>) {
        let bytes = if bytes.len() > MAX_SELECTION_BYTES { Err(too_large()) } else { Ok(bytes) };
        self.report_xdnd(XdndEvent::Fetched { pipe, bytes });
    }

    pub(super) fn finish_drop(&mut self, action: DndAction) -> Outcome {
        let dropped = self.xdnd.incoming.take_if(|incoming| incoming.dropped_at.is_some());
        let (Some(Incoming { source, dropped_at: Some(time), .. }), Some(cover)) = (dropped, self.xdnd.cover) else {
            return Ok(());
        };
        let atoms = self.xdnd.atoms;
        // An X11 source gives up what was moved when the target asks for this.
        if action == DndAction::Move {
            self.x.convert_selection(cover, atoms.XdndSelection, atoms.DELETE, atoms.DELETE, time)?;
        }
        let result = [cover, (!action.is_empty()).into(), self.xdnd.atom_of(action), 0, 0];
        self.send_xdnd(source, source, atoms.XdndFinished, result)
    }

    fn hovering(&mut self, source: Xid) -> Option<&mut Incoming> {
        self.xdnd.incoming.as_mut().filter(|incoming| incoming.source == source && incoming.dropped_at.is_none())
    }
}

/// What Wayland apps are offered for an X11 source's targets. Their order is the source's preference, and is kept.
fn mime_types(targets: &[String]) -> Vec<String> {
    let mut types: Vec<String> = Vec::new();
    for name in targets.iter().map(String::as_str).filter(|name| !X11_ONLY.contains(name) && !name.contains('\0')) {
        let is_text = TEXT_TYPES.iter().any(|text| text.eq_ignore_ascii_case(name));
        for name in if is_text { OFFERED_TEXT_TYPES.to_vec() } else { vec![name] } {
            if !types.iter().any(|known| known == name) {
                types.push(name.to_owned());
            }
        }
    }
    types
}
