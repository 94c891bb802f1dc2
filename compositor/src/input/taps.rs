//! Converts text to key taps. Some toolkits keep only 16 bits of a key's character, and need several for an emoji.

use diorama_toolkit::Astral;

use crate::{Error, Key, Result, Shell, Window};

/// One key of a text, pressed and released.
#[derive(Clone, Copy)]
pub struct Tap {
    pub key: Key,
    pub with_control: bool,
    /// How many characters of the text it completes: two for a CR LF, none in the middle of a multi-key sequence.
    pub characters: usize,
}

impl Tap {
    /// Whether it is Return or Escape, with which a person submits or dismisses a dialog.
    pub fn submits(&self) -> bool {
        self.is('\n') || self.is('\u{1b}')
    }

    /// Whether its key means the same in every layout.
    pub fn fits_any_layout(self) -> bool {
        self.submits() || self.is('\t') || self.is(' ')
    }

    pub fn is(&self, character: char) -> bool {
        Key::typing(character) == Some(self.key)
    }
}

/// Fails on a character that has no key, before anything is typed.
pub fn taps(text: &str, window: &Window) -> Result<Vec<Tap>> {
    let astral = window.app_kind().quirks().astral;
    let mut taps = Vec::new();
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        let key = Key::typing_exactly(character).ok_or(Error::Untypable(character))?;
        let plain = |key| Tap { key, with_control: false, characters: 0 };
        match (character.len_utf16(), astral, window.shell) {
            (2, Astral::Surrogates, Shell::X11) => {
                taps.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&half| plain(Key::unicode(half.into()))));
            }
            (2, Astral::HexInput, Shell::Wayland) => {
                taps.extend(Key::typing('U').map(|key| Tap { with_control: true, ..plain(key) }));
                taps.extend(format!("{:x} ", u32::from(character)).chars().filter_map(Key::typing).map(plain));
            }
            _ => taps.push(plain(key)),
        }
        let is_crlf = character == '\r' && rest.next_if_eq(&'\n').is_some();
        if let Some(last) = taps.last_mut() {
            last.characters = 1 + usize::from(is_crlf);
        }
    }
    Ok(taps)
}
