//! The person's keyboard. Their desktop has applied their layout, so a key is passed on as the symbol that it gave.

use std::collections::HashMap;

use diorama_supervisor::viewing::Input;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};

const MODIFIERS: [(ModifiersState, &str); 4] = [
    (ModifiersState::CONTROL, "ctrl"),
    (ModifiersState::ALT, "alt"),
    (ModifiersState::SUPER, "super"),
    (ModifiersState::SHIFT, "shift"),
];

#[derive(Default)]
pub struct Keyboard {
    modifiers: ModifiersState,
    /// The name under which each key went down, since its symbol may change before its release.
    down: HashMap<PhysicalKey, String>,
}

impl Keyboard {
    pub fn modifiers(&self) -> Vec<String> {
        names(self.modifiers)
    }

    pub fn set_modifiers(&mut self, modifiers: ModifiersState) -> Input {
        self.modifiers = modifiers;
        Input::Modifiers(self.modifiers())
    }

    /// `text` is what the key types, once dead keys and compose sequences are applied. A repeat is another press.
    pub fn press(&mut self, physical: PhysicalKey, symbol: &Key, text: Option<&str>) -> Option<Input> {
        let mut modifiers = self.modifiers;
        let is_shortcut = !(modifiers - ModifiersState::SHIFT).is_empty();
        let key = match (symbol, text) {
            // After a dead key, the space bar types the accent.
            (Key::Named(NamedKey::Space), Some(" ") | None) => "space".to_owned(),
            (Key::Named(NamedKey::Space) | Key::Character(_), Some(text)) => match text.as_bytes() {
                [letter] if letter.is_ascii_alphabetic() => {
                    // Caps Lock is not forwarded, and must not add Shift to a shortcut.
                    if !is_shortcut {
                        modifiers.set(ModifiersState::SHIFT, letter.is_ascii_uppercase());
                    }
                    text.to_ascii_lowercase()
                }
                // Whether a symbol needs Shift differs between layouts, and the display knows for its own.
                [symbol] if symbol.is_ascii_graphic() => {
                    modifiers.remove(ModifiersState::SHIFT);
                    text.to_owned()
                }
                _ if is_shortcut => latin_name(physical)?,
                _ => return Some(Input::Text(text.to_owned())),
            },
            (Key::Named(key), _) => name_of(*key)?,
            _ => return None,
        };
        self.down.insert(physical, key.clone());
        Some(Input::KeyDown { key, modifiers: names(modifiers) })
    }

    pub fn release(&mut self, physical: PhysicalKey) -> Vec<Input> {
        let key = self.down.remove(&physical);
        key.into_iter().flat_map(|key| [Input::KeyUp(key), Input::Modifiers(self.modifiers())]).collect()
    }
}

fn names(modifiers: ModifiersState) -> Vec<String> {
    MODIFIERS.iter().filter(|(flag, _)| modifiers.contains(*flag)).map(|(_, name)| (*name).to_owned()).collect()
}

/// The name of this physical key on a US keyboard, so that ctrl+c copies in a Cyrillic or Greek layout too.
fn latin_name(physical: PhysicalKey) -> Option<String> {
    let PhysicalKey::Code(code) = physical else { return None };
    let name = format!("{code:?}");
    ["Key", "Digit"].iter().find_map(|family| name.strip_prefix(family)).map(str::to_ascii_lowercase)
}

/// Modifiers, locks and media keys have none: they are for the desktop, and must not take control.
fn name_of(key: NamedKey) -> Option<String> {
    use NamedKey::*;
    let is_for_apps = matches!(
        key,
        Enter
            | Tab
            | Backspace
            | Delete
            | Insert
            | Escape
            | ContextMenu
            | Pause
            | ArrowLeft
            | ArrowRight
            | ArrowUp
            | ArrowDown
            | Home
            | End
            | PageUp
            | PageDown
    ) || (F1..=F35).contains(&key);
    is_for_apps.then(|| format!("{key:?}"))
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    fn pressed(modifiers: ModifiersState, physical: KeyCode, symbol: Key, text: Option<&str>) -> Option<String> {
        let mut keyboard = Keyboard { modifiers, ..Keyboard::default() };
        keyboard.press(physical.into(), &symbol, text).map(|input| match input {
            Input::KeyDown { key, modifiers } => [modifiers, vec![key]].concat().join("+"),
            other => format!("{other:?}"),
        })
    }

    #[test]
    fn a_key_is_passed_on_as_what_the_layout_made_of_it() {
        let (none, shift, ctrl) = (ModifiersState::empty(), ModifiersState::SHIFT, ModifiersState::CONTROL);
        for (modifiers, physical, text, expected) in [
            (none, KeyCode::KeyY, "z", "z"),
            (shift, KeyCode::Digit7, "/", "/"),
            (shift, KeyCode::Digit1, "1", "1"),
            (none, KeyCode::KeyA, "A", "shift+a"),
            (shift, KeyCode::KeyA, "a", "a"),
            (ctrl, KeyCode::KeyC, "C", "ctrl+c"),
            (ctrl | shift, KeyCode::KeyC, "\u{421}", "ctrl+shift+c"),
            (shift, KeyCode::Semicolon, "Ö", r#"Text("Ö")"#),
        ] {
            assert_eq!(pressed(modifiers, physical, Key::Character(text.into()), Some(text)).unwrap(), expected);
        }
        assert_eq!(pressed(none, KeyCode::Space, NamedKey::Space.into(), Some("^")).unwrap(), "^");
        assert_eq!(pressed(shift, KeyCode::Tab, NamedKey::Tab.into(), Some("\t")).unwrap(), "shift+Tab");
        assert_eq!(pressed(none, KeyCode::F12, NamedKey::F12.into(), None).unwrap(), "F12");
        assert_eq!(pressed(none, KeyCode::Equal, Key::Dead(Some('´')), None), None);
        assert_eq!(pressed(none, KeyCode::AltLeft, NamedKey::Alt.into(), None), None);
    }
}
