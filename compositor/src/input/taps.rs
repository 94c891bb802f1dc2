//! The keys that type a text. Some toolkits keep only 16 bits of a key's character, and need an emoji spelt out.

use super::toolkit::Toolkit;
use crate::{Error, Key, Result, Shell};

/// One key of a text, pressed and released.
#[derive(Clone, Copy)]
pub struct Tap {
    pub key: Key,
    pub with_control: bool,
    /// How many characters of the text it completes: two for a CR LF, none in the midst of a spelling.
    pub characters: usize,
}

/// Fails on a character that no key stands for, before anything is typed.
pub fn taps(text: &str, toolkit: Toolkit, shell: Shell) -> Result<Vec<Tap>> {
    let mut taps = Vec::new();
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        let key = Key::typing_exactly(character).ok_or(Error::Untypable(character))?;
        let plain = |key| Tap { key, with_control: false, characters: 0 };
        match (character.len_utf16(), toolkit, shell) {
            // Java 17 joins the two halves again.
            (2, Toolkit::Awt, Shell::X11) => {
                taps.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&half| plain(Key::unicode(half.into()))));
            }
            // Chromium 156 takes Ctrl+Shift+U, a number and a space. On X11, GTK reads the keys for it.
            (2, Toolkit::Chromium, Shell::Wayland) => {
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
