//! Reads window properties. A malformed one counts as unset.

use diorama_geometry::Size;
use x11rb::properties::{WmClass, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, Gravity};

use super::{Outcome, Wm};
use crate::WindowState;
use crate::windows::placement::{SideLimits, SizeLimits};
use crate::xwayland::messages::{PlacedBy, Properties, WmProtocols, Xid};

/// The most that is read of a property, in X11's units of four bytes.
const MAX_PROPERTY_WORDS: u32 = 512;
/// In `_MOTIF_WM_HINTS`: the flag that says that decorations are listed, and two of those. "All" inverts the others.
const MOTIF_LISTS_DECORATIONS: u32 = 1 << 1;
const MOTIF_ALL: u32 = 1;
const MOTIF_TITLE: u32 = 1 << 3;

impl Wm {
    pub(super) fn property_atoms(&self) -> [Atom; 9] {
        [
            self.atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
            AtomEnum::WM_CLASS.into(),
            AtomEnum::WM_TRANSIENT_FOR.into(),
            AtomEnum::WM_NORMAL_HINTS.into(),
            self.atoms._NET_WM_WINDOW_TYPE,
            self.atoms.WM_PROTOCOLS,
            self.atoms._XWAYLAND_RANDR_EMU_MONITOR_RECTS,
            self.atoms._MOTIF_WM_HINTS,
        ]
    }

    pub(super) fn read_properties(&self, window: Xid) -> Outcome<Properties> {
        // All are asked for before any is awaited, which makes one round trip of them.
        let ask = |name| self.x.get_property(false, window, name, AtomEnum::ANY, 0, MAX_PROPERTY_WORDS);
        let [title, old_title, class, transient_for, hints, types, protocols, monitors, motif] =
            self.property_atoms().map(ask);
        let title = Some(title?.reply()?).filter(|title| !title.value.is_empty());
        let class = WmClass::from_reply(class?.reply()?).ok().flatten();
        let hints = WmSizeHints::from_reply(&hints?.reply()?).ok().flatten().unwrap_or_default();
        let protocols = words(&protocols?.reply()?);
        let kind = words(&types?.reply()?).first().copied().unwrap_or(x11rb::NONE);
        let passive = self.atoms.passive_types().contains(&kind);
        let is_undecorated = passive || self.atoms.undecorated_types().contains(&kind);
        Ok(Properties {
            title: text(&title.unwrap_or(old_title?.reply()?)),
            class: class.map(|class| String::from_utf8_lossy(class.class()).into_owned()).unwrap_or_default(),
            transient_for: words(&transient_for?.reply()?).first().copied(),
            limits: limits(&hints),
            placement: match hints.position {
                Some((WmSizeHintsSpecification::UserSpecified, ..)) => PlacedBy::User,
                // Wine sets this, and a Windows game that asks for the corner counts the mouse's position from there.
                Some(_) if hints.win_gravity == Some(Gravity::STATIC) => PlacedBy::User,
                Some((WmSizeHintsSpecification::ProgramSpecified, ..)) => PlacedBy::Program,
                None => PlacedBy::Nobody,
            },
            passive,
            framed: !is_undecorated && wants_title_bar(&words(&motif?.reply()?)),
            places_content: hints.win_gravity == Some(Gravity::STATIC),
            protocols: WmProtocols {
                delete: protocols.contains(&self.atoms.WM_DELETE_WINDOW),
                take_focus: protocols.contains(&self.atoms.WM_TAKE_FOCUS),
                ping: protocols.contains(&self.atoms._NET_WM_PING),
            },
            video_mode: match words(&monitors?.reply()?)[..] {
                [_, _, width, height] if width > 0 && height > 0 => Some(Size::new(width, height)),
                _ => None,
            },
        })
    }

    pub(super) fn read_words(&self, window: Xid, name: Atom) -> Outcome<Vec<u32>> {
        Ok(words(&self.x.get_property(false, window, name, AtomEnum::ANY, 0, MAX_PROPERTY_WORDS)?.reply()?))
    }

    /// The pid that the kernel gave the X server for the window's client, and not the one that the client claims.
    pub(super) fn read_pid(&self, window: Xid) -> Outcome<Option<u32>> {
        let query = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let answer = self.x.res_query_client_ids(&[query])?.reply()?;
        Ok(answer.ids.first().and_then(|id| id.value.first().copied()).filter(|&pid| pid != 0))
    }

    /// The states that some `_NET_WM_STATE` atoms stand for. Maximised counts only if it is both ways.
    pub(super) fn states_among(&self, atoms: &[Atom]) -> Vec<WindowState> {
        let has = |atom| atoms.contains(&atom);
        let maximized = has(self.atoms._NET_WM_STATE_MAXIMIZED_HORZ) && has(self.atoms._NET_WM_STATE_MAXIMIZED_VERT);
        let fullscreen = has(self.atoms._NET_WM_STATE_FULLSCREEN);
        let states = [maximized.then_some(WindowState::Maximized), fullscreen.then_some(WindowState::Fullscreen)];
        states.into_iter().flatten().collect()
    }
}

pub fn words(property: &GetPropertyReply) -> Vec<u32> {
    property.value32().map(Iterator::collect).unwrap_or_default()
}

/// X11's `STRING` is Latin-1, whose bytes are their own code points.
pub fn text(property: &GetPropertyReply) -> String {
    if property.type_ == Atom::from(AtomEnum::STRING) {
        property.value.iter().copied().map(char::from).collect()
    } else {
        String::from_utf8_lossy(&property.value).into_owned()
    }
}

fn wants_title_bar(motif_hints: &[u32]) -> bool {
    match motif_hints {
        [flags, _functions, listed, ..] if flags & MOTIF_LISTS_DECORATIONS != 0 => {
            (listed & MOTIF_ALL != 0) != (listed & MOTIF_TITLE != 0)
        }
        _ => true,
    }
}

fn limits(hints: &WmSizeHints) -> SizeLimits {
    let [min, max, base, step] =
        [hints.min_size, hints.max_size, hints.base_size.or(hints.min_size), hints.size_increment]
            .map(Option::unwrap_or_default);
    SizeLimits {
        width: SideLimits::new(min.0, max.0, base.0, step.0),
        height: SideLimits::new(min.1, max.1, base.1, step.1),
    }
}
