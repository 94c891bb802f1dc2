//! Notices when an X11 client changes the keymap, as `setxkbmap`, `xkbcomp` and `xmodmap` do.

use x11rb::protocol::xkb::{
    ConnectionExt as _, EventType, ID, MapPart, NewKeyboardNotifyEvent, SET_MAP_REQUEST, SelectEventsAux,
};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

use super::{Outcome, Wm};
use crate::xwayland::messages::WmEvent;

/// The rules, the model, the layout and its variant.
const DEFAULT_RULES: &[u8] = b"evdev\0pc105\0us\0\0";

impl Wm {
    pub(super) fn watch_keymap(&self) -> Outcome {
        self.x.xkb_use_extension(1, 0)?.reply()?;
        let events = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
        let parts = MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP;
        let (keyboard, none) = (ID::USE_CORE_KBD.into(), EventType::default());
        self.x.xkb_select_events(keyboard, none, events, parts, parts, &SelectEventsAux::new())?;
        // Xwayland is not sent the first keymap, since that is its own default. Another build of it may have another.
        let (names, kind) = (self.atoms._XKB_RULES_NAMES, AtomEnum::STRING);
        let rules = self.x.get_property(false, self.root, names, kind, 0, DEFAULT_RULES.len() as u32)?.reply()?.value;
        if !(rules.is_empty() || rules.starts_with(DEFAULT_RULES)) {
            self.report(WmEvent::KeymapOverridden);
        }
        Ok(())
    }

    /// The server names `SetMap` as the cause when it applies our keymap, or copies one between its devices. A client's
    /// own `SetMap` causes a `MapNotify` as well.
    pub(super) fn on_new_keyboard(&self, event: &NewKeyboardNotifyEvent) {
        if event.request_minor != SET_MAP_REQUEST {
            self.report(WmEvent::KeymapOverridden);
        }
    }
}
