//! Reads window properties. A malformed one counts as unset.

use diorama_geometry::Size;
use x11rb::properties::{WmClass, WmHints, WmHintsState, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, GetPropertyReply};

use super::{Outcome, Wm};
use crate::windows::decorations::{Anchor, Gravity};
use crate::windows::placement::{SideLimits, SizeLimits};
use crate::windows::stack::{Reservation, StackingLevel, Strut};
use crate::xwayland::messages::{PlacedBy, Properties, WmProtocols, Xid};

/// The most that is read of a property, in X11's units of four bytes.
const MAX_PROPERTY_WORDS: u32 = 512;
/// In `_MOTIF_WM_HINTS`: the flag that says that decorations are listed, and two of those. "All" inverts the others.
const MOTIF_LISTS_DECORATIONS: u32 = 1 << 1;
const MOTIF_ALL: u32 = 1;
const MOTIF_TITLE: u32 = 1 << 3;
/// The flag that says that an input mode is given. Every mode but 0 is modal.
const MOTIF_HAS_INPUT_MODE: u32 = 1 << 2;

impl Wm {
    pub(super) fn property_atoms(&self) -> [Atom; 12] {
        [
            self.atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
            AtomEnum::WM_CLASS.into(),
            AtomEnum::WM_TRANSIENT_FOR.into(),
            AtomEnum::WM_NORMAL_HINTS.into(),
            AtomEnum::WM_HINTS.into(),
            self.atoms._NET_WM_WINDOW_TYPE,
            self.atoms.WM_PROTOCOLS,
            self.atoms._XWAYLAND_RANDR_EMU_MONITOR_RECTS,
            self.atoms._MOTIF_WM_HINTS,
            self.atoms._NET_WM_STRUT_PARTIAL,
            self.atoms._NET_WM_STRUT,
        ]
    }

    /// `states` are those of [`Atoms::own_states`](super::atoms::Atoms::own_states) that it has.
    pub(super) fn read_properties(&self, window: Xid, states: &[Atom]) -> Outcome<Properties> {
        // All are asked for before any is awaited, which makes one round trip of them.
        let ask = |name| self.x.get_property(false, window, name, AtomEnum::ANY, 0, MAX_PROPERTY_WORDS);
        let [title, old_title, class, transient_for, sizes, hints, types, protocols, monitors, motif, strut, old_strut] =
            self.property_atoms().map(ask);
        let title = Some(title?.reply()?).filter(|title| !title.value.is_empty());
        let class = WmClass::from_reply(class?.reply()?).ok().flatten();
        let sizes = WmSizeHints::from_reply(&sizes?.reply()?).ok().flatten().unwrap_or_default();
        let hints = WmHints::from_reply(&hints?.reply()?).ok().flatten().unwrap_or_default();
        let protocols = words(&protocols?.reply()?);
        let take_focus = protocols.contains(&self.atoms.WM_TAKE_FOCUS);
        let kind = words(&types?.reply()?).first().copied().unwrap_or(x11rb::NONE);
        let passive = self.atoms.passive_types().contains(&kind);
        let is_undecorated = passive || self.atoms.undecorated_types().contains(&kind);
        let gravity = sizes.win_gravity.and_then(|named| gravity(named.into())).unwrap_or_default();
        let motif = words(&motif?.reply()?);
        Ok(Properties {
            title: text(&title.unwrap_or(old_title?.reply()?)),
            class: class.map(|class| String::from_utf8_lossy(class.class()).into_owned()).unwrap_or_default(),
            transient_for: words(&transient_for?.reply()?).first().copied(),
            limits: limits(&sizes),
            placement: match sizes.position {
                Some((WmSizeHintsSpecification::UserSpecified, ..)) => PlacedBy::User,
                // Wine sets this, and a Windows game that asks for the corner counts the mouse's position from there.
                Some(_) if gravity == Gravity::STATIC => PlacedBy::User,
                _ if self.is_part_of_desktop(kind) => PlacedBy::User,
                Some((WmSizeHintsSpecification::ProgramSpecified, ..)) => PlacedBy::Program,
                None => PlacedBy::Nobody,
            },
            passive,
            refuses_focus: hints.input == Some(false) && !take_focus,
            is_modal: states.contains(&self.atoms._NET_WM_STATE_MODAL) || is_modal_in_motif(&motif),
            level: self.level(kind, states),
            strut: strut_of(&words(&strut?.reply()?), &words(&old_strut?.reply()?)),
            framed: !is_undecorated && wants_title_bar(&motif),
            gravity,
            protocols: WmProtocols {
                delete: protocols.contains(&self.atoms.WM_DELETE_WINDOW),
                take_focus,
                ping: protocols.contains(&self.atoms._NET_WM_PING),
            },
            video_mode: match words(&monitors?.reply()?)[..] {
                [_, _, width, height] if width > 0 && height > 0 => Some(Size::new(width, height)),
                _ => None,
            },
        })
    }

    /// Whether a window that asks to be mapped wants to start minimised.
    pub(super) fn starts_iconic(&self, window: Xid) -> Outcome<bool> {
        let hints = WmHints::get(&self.x, window)?.reply().ok().flatten();
        Ok(matches!(hints.and_then(|hints| hints.initial_state), Some(WmHintsState::Iconic)))
    }

    /// A user time of zero asks for a new window not to get the focus. It may be on a window of its own.
    pub(super) fn declines_first_focus(&self, window: Xid) -> Outcome<bool> {
        let holder = self.read_words(window, self.atoms._NET_WM_USER_TIME_WINDOW)?.first().copied();
        let is_zero = |window| self.read_words(window, self.atoms._NET_WM_USER_TIME).is_ok_and(|time| time == [0]);
        Ok(is_zero(window) || holder.is_some_and(is_zero))
    }

    fn is_part_of_desktop(&self, kind: Atom) -> bool {
        [self.atoms._NET_WM_WINDOW_TYPE_DESKTOP, self.atoms._NET_WM_WINDOW_TYPE_DOCK].contains(&kind)
    }

    fn level(&self, kind: Atom, states: &[Atom]) -> StackingLevel {
        match kind {
            _ if kind == self.atoms._NET_WM_WINDOW_TYPE_DESKTOP => StackingLevel::Desktop,
            _ if states.contains(&self.atoms._NET_WM_STATE_BELOW) => StackingLevel::Below,
            _ if kind == self.atoms._NET_WM_WINDOW_TYPE_DOCK => StackingLevel::Dock,
            _ if states.contains(&self.atoms._NET_WM_STATE_ABOVE) => StackingLevel::Above,
            _ => StackingLevel::Normal,
        }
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

/// X11 numbers the nine points of a window in reading order, from 1. The tenth is the corner of its content.
pub fn gravity(number: u32) -> Option<Gravity> {
    const ANCHORS: [Anchor; 3] = [Anchor::Start, Anchor::Middle, Anchor::End];
    match number as usize {
        number @ 1..=9 => Some(Gravity { x: ANCHORS[(number - 1) % 3], y: ANCHORS[(number - 1) / 3] }),
        10 => Some(Gravity::STATIC),
        _ => None,
    }
}

/// The partial form has four depths and then their spans. The older one has only depths, each for a whole edge.
fn strut_of(partial: &[u32], whole: &[u32]) -> Strut {
    let words = if partial.is_empty() { whole } else { partial };
    let word = |index: usize, unset| words.get(index).map_or(unset, |&word| word.try_into().unwrap_or(u16::MAX));
    let edge = |edge| Reservation { depth: word(edge, 0), span: [word(4 + 2 * edge, 0), word(5 + 2 * edge, u16::MAX)] };
    Strut([0, 1, 2, 3].map(edge))
}

fn wants_title_bar(motif_hints: &[u32]) -> bool {
    match motif_hints {
        [flags, _functions, listed, ..] if flags & MOTIF_LISTS_DECORATIONS != 0 => {
            (listed & MOTIF_ALL != 0) != (listed & MOTIF_TITLE != 0)
        }
        _ => true,
    }
}

fn is_modal_in_motif(hints: &[u32]) -> bool {
    matches!(hints, [flags, _functions, _decorations, mode, ..] if flags & MOTIF_HAS_INPUT_MODE != 0 && *mode != 0)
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
