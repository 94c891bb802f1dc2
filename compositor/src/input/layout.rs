//! The keymap: a US keyboard, some of whose keys can be remapped to symbols that it lacks.
//!
//! As a rule, ordinary printable keys are remapped. Wine 8 drops characters on spare keycodes, and Chromium treats any
//! symbol on a key such as Backspace as that key.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::LazyLock;

use smithay::input::keyboard::{Keycode, Keysym, xkb};

use super::key::Key;

/// The printable keys by their unshifted symbols, least used first.
const REMAPPABLE: &str = "`\\][=;'/-0987654321qzxjkbywgpfmudlhrniotevcsa,.";
/// How many of those are punctuation that prose seldom has.
const RARE_PUNCTUATION: usize = 6;
/// The symbols whose names start with `XF86`.
const MEDIA_SYMBOLS: std::ops::RangeInclusive<u32> = 0x1008_0000..=0x1008_ffff;
/// `XF86RotateWindows` in every layout, on which apps do not act. GTK would overlook a key with no symbol.
pub const INERT_KEY: Keycode = Keycode::new(161);
/// X11 has no higher keycode.
const LAST_KEYCODE: u32 = 255;

static US: LazyLock<UsKeyboard> = LazyLock::new(UsKeyboard::read);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Stroke {
    pub code: Keycode,
    pub shifted: bool,
}

/// The keys that may be remapped. An app that never proves that it has read a key keeps it for good, so it gets only
/// those that ordinary text can do without.
#[derive(Clone, Copy)]
pub enum Pool {
    Printable,
    RarePunctuation,
    Media,
}

#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Layout {
    remapped: BTreeMap<Keycode, Key>,
}

impl Layout {
    /// A layout that covers the longest possible prefix of `upcoming`. The `fixed` keys keep the symbols that they
    /// have in this one.
    pub fn plan(&self, upcoming: &[Key], fixed: &BTreeSet<Keycode>, pool: Pool) -> Self {
        let mut remapped = self.remapped.clone();
        remapped.retain(|code, _| fixed.contains(code));
        let pool = match pool {
            Pool::Printable => &US.remappable[..],
            Pool::RarePunctuation => US.remappable.get(..RARE_PUNCTUATION).unwrap_or_default(),
            Pool::Media => &US.media[..],
        };
        let mut free: Vec<Keycode> = pool.iter().copied().filter(|code| !fixed.contains(code)).collect();
        let mut unassigned = Vec::new();
        for &key in upcoming {
            let own = US.strokes.get(&key).map(|stroke| stroke.code).filter(|code| !remapped.contains_key(code));
            let spare = free.len() > unassigned.len();
            match (own, US.physical_keys.get(&key)) {
                _ if unassigned.contains(&key) || remapped.values().any(|mapped| *mapped == key) => {}
                (Some(code), _) if !free.contains(&code) => {}
                (Some(code), _) if spare => free.retain(|other| *other != code),
                (None, Some(&physical)) if !fixed.contains(&physical) => drop(remapped.insert(physical, key)),
                (None, _) if spare => unassigned.push(key),
                _ => break,
            }
        }
        remapped.extend(free.into_iter().zip(unassigned));
        Self { remapped }
    }

    pub fn stroke(&self, key: Key) -> Option<Stroke> {
        let mapping = self.remapped.iter().find(|(_, mapped)| **mapped == key);
        let own = || US.strokes.get(&key).copied().filter(|stroke| !self.remapped.contains_key(&stroke.code));
        mapping.map(|(&code, _)| Stroke { code, shifted: false }).or_else(own)
    }

    /// Keymaps of different `revision` differ in their name, since Smithay sends none that apps already have.
    pub fn source(&self, revision: u64) -> String {
        let mut keys = String::new();
        for (code, key) in &self.remapped {
            let (name, symbol) = (&US.names[code], key.0.raw());
            // Both levels are given, or X11 would make a lone capital the shifted form of its small letter.
            let _ = writeln!(keys, r#"replace key <{name}> {{ type = "TWO_LEVEL", [ {symbol:#x}, {symbol:#x} ] }};"#);
        }
        format!(
            r#"xkb_keymap {{
                xkb_keycodes {{ include "evdev+aliases(qwerty)" }};
                xkb_types {{ include "complete" }};
                xkb_compat {{ include "complete" }};
                xkb_symbols "diorama{revision}" {{ include "pc+us+inet(evdev)" {keys} }};
            }};"#
        )
    }

    fn compile(&self) -> Option<xkb::Keymap> {
        let context = xkb::Context::new(xkb::CONTEXT_NO_FLAGS);
        xkb::Keymap::new_from_string(&context, self.source(0), xkb::KEYMAP_FORMAT_TEXT_V1, xkb::KEYMAP_COMPILE_NO_FLAGS)
    }
}

/// The symbol that a key has with no modifier on a US keyboard.
pub fn key_with_code(code: Keycode) -> Option<Key> {
    US.plain.get(&code).copied()
}

#[derive(Default)]
struct UsKeyboard {
    strokes: HashMap<Key, Stroke>,
    /// Symbols that need more than Shift, such as the keypad's digits, and the key that they are printed on.
    physical_keys: HashMap<Key, Keycode>,
    remappable: Vec<Keycode>,
    media: Vec<Keycode>,
    names: HashMap<Keycode, String>,
    plain: HashMap<Keycode, Key>,
}

impl UsKeyboard {
    /// Empty if XKB's data is missing, in which case no display starts.
    fn read() -> Self {
        let mut keyboard = Self::default();
        let Some(keymap) = Layout::default().compile() else { return keyboard };
        for code in (keymap.min_keycode().raw()..=LAST_KEYCODE).map(Keycode::new) {
            let Some(name) = keymap.key_get_name(code) else { continue };
            keyboard.names.insert(code, name.to_owned());
            let level = |level| keymap.key_get_syms_by_level(code, 0, level).first().copied();
            keyboard.learn(code, level(0).map(Key), level(1).map(Key));
        }
        let remappable = REMAPPABLE.chars().filter_map(|symbol| keyboard.strokes.get(&Key::typing(symbol)?));
        keyboard.remappable = remappable.map(|stroke| stroke.code).collect();
        keyboard
    }

    /// The lowest keycode wins, which prefers the main keys to their duplicates.
    fn learn(&mut self, code: Keycode, plain: Option<Key>, second: Option<Key>) {
        if code != INERT_KEY && [plain, second].into_iter().flatten().all(|key| MEDIA_SYMBOLS.contains(&key.0.raw())) {
            self.media.push(code);
        }
        if let Some(key) = plain {
            self.plain.insert(code, key);
            self.strokes.entry(key).or_insert(Stroke { code, shifted: false });
        }
        let Some(key) = second else { return };
        let is_capital = (Keysym::A..=Keysym::Z).contains(&key.0);
        if is_capital || key.needs_shift() {
            self.strokes.entry(key).or_insert(Stroke { code, shifted: true });
        } else if key.0.is_keypad_key() || key.is_modifier() {
            self.physical_keys.entry(key).or_insert(code);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn keys(text: &str) -> Vec<Key> {
        text.chars().filter_map(Key::typing_exactly).collect()
    }

    fn plan(upcoming: &[Key]) -> Layout {
        Layout::default().plan(upcoming, &BTreeSet::new(), Pool::Printable)
    }

    /// What a client reads when `keys` are pressed, up to the first that the layout lacks.
    fn read_back(layout: &Layout, keys: &[Key]) -> String {
        let keymap = layout.compile().unwrap();
        let read = |stroke: Stroke| {
            xkb::keysym_to_utf32(keymap.key_get_syms_by_level(stroke.code, 0, stroke.shifted.into())[0])
        };
        keys.iter().map_while(|&key| layout.stroke(key)).map(|stroke| char::from_u32(read(stroke)).unwrap()).collect()
    }

    #[test]
    fn ascii_needs_no_remapping() {
        let ascii: String = (' '..='~').collect();
        assert_eq!(plan(&keys(&ascii)), Layout::default());
        assert_eq!(read_back(&Layout::default(), &keys(&ascii)), ascii);
    }

    #[test]
    fn a_sentence_in_many_scripts_needs_one_keymap() {
        let text = "héllo wörld ß € Ж 日本語 😀 [ÀÉÎ]";
        assert_eq!(read_back(&plan(&keys(text)), &keys(text)), text);
    }

    #[test]
    fn a_fixed_key_keeps_its_symbol_and_its_own_moves_elsewhere() {
        let (first, next) = (plan(&keys("é\\")), keys("ß`~\\"));
        let fixed = keys("é\\").into_iter().map(|key| first.stroke(key).unwrap().code).collect();
        for pool in [Pool::Printable, Pool::RarePunctuation, Pool::Media] {
            let second = first.plan(&next, &fixed, pool);
            assert!(keys("é\\").into_iter().all(|key| second.stroke(key) == first.stroke(key)));
            assert_eq!(read_back(&second, &next), "ß`~\\");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_through_successive_layouts(text in "([ -~]|\\PC){1,200}") {
            let keys = keys(&text);
            let mut read = String::new();
            while let rest @ [_, ..] = &keys[read.chars().count()..] {
                let part = read_back(&plan(rest), rest);
                prop_assert!(!part.is_empty());
                read += &part;
            }
            prop_assert_eq!(read, text);
        }
    }
}
