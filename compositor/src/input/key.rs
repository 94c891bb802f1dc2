//! Keys and their names.

use std::fmt;

use smithay::input::keyboard::{Keysym, xkb};

/// Names that XKB lacks, from common use, browsers, xdotool and nut.js. Written in the form that [`fold`] returns.
const ALIASES: &[(Keysym, &[&str])] = &[
    (Keysym::Control_L, &["ctrl", "control", "leftcontrol", "leftctrl", "controlleft", "ctrlleft"]),
    (Keysym::Control_R, &["rightcontrol", "rightctrl", "controlright", "ctrlright"]),
    (Keysym::Shift_L, &["shift", "leftshift", "shiftleft"]),
    (Keysym::Shift_R, &["rightshift", "shiftright"]),
    (Keysym::Alt_L, &["alt", "option", "leftalt", "altleft"]),
    (Keysym::Alt_R, &["rightalt", "altright"]),
    (Keysym::ISO_Level3_Shift, &["altgr", "altgraph"]),
    (Keysym::Super_L, &["super", "win", "windows", "cmd", "command", "meta", "logo"]),
    (Keysym::Super_L, &["leftsuper", "leftwin", "leftcmd", "leftmeta", "metaleft", "winleft"]),
    (Keysym::Super_R, &["rightsuper", "rightwin", "rightcmd", "rightmeta", "metaright", "winright"]),
    (Keysym::Return, &["enter", "return"]),
    (Keysym::Escape, &["esc", "escape"]),
    (Keysym::Tab, &["tab"]),
    (Keysym::space, &["space", "spacebar"]),
    (Keysym::BackSpace, &["backspace"]),
    (Keysym::Delete, &["del", "delete"]),
    (Keysym::Insert, &["ins", "insert"]),
    (Keysym::Home, &["home"]),
    (Keysym::End, &["end"]),
    (Keysym::Page_Up, &["pageup", "pgup"]),
    (Keysym::Page_Down, &["pagedown", "pgdn", "pgdown"]),
    (Keysym::Left, &["left", "arrowleft"]),
    (Keysym::Right, &["right", "arrowright"]),
    (Keysym::Up, &["up", "arrowup"]),
    (Keysym::Down, &["down", "arrowdown"]),
    (Keysym::Caps_Lock, &["capslock"]),
    (Keysym::Num_Lock, &["numlock"]),
    (Keysym::Scroll_Lock, &["scrolllock"]),
    (Keysym::Print, &["print", "printscreen", "prtsc"]),
    (Keysym::Pause, &["pause"]),
    (Keysym::Menu, &["menu", "contextmenu", "apps"]),
    (Keysym::plus, &["plus"]),
    (Keysym::minus, &["minus", "dash"]),
    (Keysym::equal, &["equal", "equals"]),
    (Keysym::comma, &["comma"]),
    (Keysym::period, &["period", "dot"]),
    (Keysym::slash, &["slash"]),
    (Keysym::backslash, &["backslash"]),
    (Keysym::semicolon, &["semicolon"]),
    (Keysym::apostrophe, &["quote"]),
    (Keysym::grave, &["backquote", "backtick"]),
    (Keysym::bracketleft, &["leftbracket"]),
    (Keysym::bracketright, &["rightbracket"]),
    (Keysym::KP_Enter, &["numpadenter"]),
    (Keysym::KP_Add, &["add", "numpadadd"]),
    (Keysym::KP_Subtract, &["subtract", "numpadsubtract"]),
    (Keysym::KP_Multiply, &["multiply", "numpadmultiply"]),
    (Keysym::KP_Divide, &["divide", "numpaddivide"]),
    (Keysym::KP_Decimal, &["decimal", "numpaddecimal"]),
    (Keysym::KP_Equal, &["numpadequal"]),
    (Keysym::XF86_AudioMute, &["audiomute", "audiovolumemute"]),
    (Keysym::XF86_AudioLowerVolume, &["audiovoldown", "audiovolumedown"]),
    (Keysym::XF86_AudioRaiseVolume, &["audiovolup", "audiovolumeup"]),
    (Keysym::XF86_AudioPlay, &["audioplay"]),
    (Keysym::XF86_AudioPause, &["audiopause"]),
    (Keysym::XF86_AudioStop, &["audiostop"]),
    (Keysym::XF86_AudioPrev, &["audioprev"]),
    (Keysym::XF86_AudioNext, &["audionext"]),
];

/// Families of names such as `Num1`, `KeyA` and `NumPad1`: their prefix, and XKB's for the same key.
const FAMILIES: [(&str, &str); 4] = [("numpad", "KP_"), ("num", ""), ("digit", ""), ("key", "")];

/// What a US keyboard gives only with Shift, letters aside.
const SHIFTED_SYMBOLS: &str = "~!@#$%^&*()_+{}|:\"<>?";

/// Added to a code point, this gives the keysym for it.
const UNICODE_BASE: u32 = 0x0100_0000;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Key(pub(crate) Keysym);

impl Key {
    pub const SHIFT: Self = Self(Keysym::Shift_L);

    pub fn is_modifier(self) -> bool {
        self.0.is_modifier_key()
    }

    /// The key that types `character`. Control characters have none, except the few with a key of their own.
    pub fn typing(character: char) -> Option<Self> {
        let keysym = match character {
            '\n' | '\r' => Keysym::Return,
            '\t' => Keysym::Tab,
            '\u{8}' => Keysym::BackSpace,
            '\u{1b}' => Keysym::Escape,
            _ if character.is_control() => Keysym::NoSymbol,
            _ => xkb::utf32_to_keysym(character.into()),
        };
        (keysym != Keysym::NoSymbol).then_some(Self(keysym))
    }

    /// Like [`Self::typing`], but never one of the legacy keysyms beyond Latin-1, on whose meaning toolkits disagree.
    pub(crate) fn typing_exactly(character: char) -> Option<Self> {
        let key = Self::typing(character)?;
        Some(if u8::try_from(character).is_ok() { key } else { Self::unicode(character.into()) })
    }

    pub(crate) fn unicode(code_point: u32) -> Self {
        Self(Keysym::new(UNICODE_BASE + code_point))
    }

    /// The key called `name`, in any letter case. An ASCII letter is its key, without Shift.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let key = match name.parse::<char>() {
            Ok(character) => Self::typing(character),
            Err(_) => Self::from_alias(&fold(name)).or_else(|| Self::from_xkb_name(name)),
        }?;
        let capital = u8::try_from(key.0.raw()).ok().filter(u8::is_ascii_uppercase);
        capital.map_or(Some(key), |letter| Self::typing(letter.to_ascii_lowercase().into()))
    }

    pub(crate) fn nearest_name(name: &str) -> &'static str {
        let folded = fold(name);
        let names = ALIASES.iter().flat_map(|(_, names)| names.iter().copied());
        names.min_by_key(|known| strsim::damerau_levenshtein(known, &folded)).unwrap_or_default()
    }

    pub(crate) fn needs_shift(self) -> bool {
        let symbol = u8::try_from(self.0.raw()).is_ok_and(|byte| SHIFTED_SYMBOLS.contains(char::from(byte)));
        symbol || self.0 == Keysym::ISO_Left_Tab
    }

    fn from_alias(folded: &str) -> Option<Self> {
        let alias = ALIASES.iter().find(|(_, names)| names.contains(&folded));
        alias.map(|(keysym, _)| Self(*keysym)).or_else(|| {
            FAMILIES.iter().find_map(|(prefix, xkb_prefix)| {
                let member = folded.strip_prefix(prefix).filter(|member| member.len() == 1)?;
                Self::from_xkb_name(&format!("{xkb_prefix}{member}"))
            })
        })
    }

    fn from_xkb_name(name: &str) -> Option<Self> {
        // xkbcommon 0.8 panics on a NUL.
        if name.contains('\0') {
            return None;
        }
        let lookups = [xkb::KEYSYM_NO_FLAGS, xkb::KEYSYM_CASE_INSENSITIVE];
        let mut found = lookups.into_iter().map(|flags| xkb::keysym_from_name(name, flags));
        found.find(|keysym| *keysym != Keysym::NoSymbol).map(Self)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&xkb::keysym_get_name(self.0))
    }
}

/// Drops letter case and separators, so that `Page Down`, `page_down` and `PageDown` are one name.
fn fold(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '-', ' '], "")
}
