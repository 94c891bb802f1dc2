//! Key combinations such as `ctrl+alt+Return`.

use std::str::FromStr;

use smithay::input::keyboard::Keysym;

use super::key::Key;

/// More keys than this is a mistake, such as text passed where a combination belongs.
const MAX_KEYS: usize = 10;
/// No key has a longer name, so an error need not repeat more.
const MAX_NAME_CHARS: usize = 40;

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Combo {
    /// In the order to press them, and each only once.
    pub keys: Vec<Key>,
}

#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub enum ComboError {
    #[error("A key is missing from the combination. Join keys with +, as in ctrl+s, or ctrl++ for the plus key.")]
    MissingKey,
    #[error("A combination has at most {MAX_KEYS} keys.")]
    TooManyKeys,
    #[error("There is no key called {name:?}; the nearest name is {nearest:?}. Join keys with +, as in ctrl+s.")]
    UnknownKey { name: String, nearest: &'static str },
}

impl FromStr for Combo {
    type Err = ComboError;

    fn from_str(text: &str) -> Result<Self, ComboError> {
        let mut keys = Vec::new();
        for name in names(text)? {
            let key = Key::named(name).ok_or_else(|| unknown(name))?;
            let has_shift = keys.contains(&Key::SHIFT) || keys.contains(&Key(Keysym::Shift_R));
            if key.needs_shift() && !has_shift {
                keys.push(Key::SHIFT);
            }
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        Ok(Self { keys })
    }
}

/// Splits at each `+` that follows a name. A `+` where a name should begin is the plus key.
fn names(text: &str) -> Result<Vec<&str>, ComboError> {
    let mut names = Vec::new();
    let mut rest = text;
    while names.len() < MAX_KEYS {
        // Spaces round a name mean nothing, but a space alone is the space bar.
        let is_blank = rest.trim().is_empty();
        if !is_blank {
            rest = rest.trim_start();
        }
        let first = rest.chars().next().ok_or(ComboError::MissingKey)?.len_utf8();
        let Some(end) = rest[first..].find('+').map(|offset| first + offset) else {
            names.push(if is_blank { rest } else { rest.trim_end() });
            return Ok(names);
        };
        names.push(rest[..end].trim_end());
        rest = &rest[end + 1..];
    }
    Err(ComboError::TooManyKeys)
}

fn unknown(name: &str) -> ComboError {
    let name: String = name.chars().take(MAX_NAME_CHARS).collect();
    ComboError::UnknownKey { nearest: Key::nearest_name(&name), name }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn spelt(combo: &Combo) -> String {
        combo.keys.iter().map(Key::to_string).collect::<Vec<_>>().join("+")
    }

    #[test]
    fn every_family_of_names_is_understood() {
        for (text, keys) in [
            ("ctrl+alt+Return", "Control_L+Alt_L+Return"),
            ("CTRL+L", "Control_L+l"),
            (" Ctrl + Shift + t ", "Control_L+Shift_L+t"),
            ("ctrl++", "Control_L+Shift_L+plus"),
            ("ctrl+shift+plus", "Control_L+Shift_L+plus"),
            ("+", "Shift_L+plus"),
            ("ctrl+-", "Control_L+minus"),
            ("ctrl+ ", "Control_L+space"),
            ("Page_Down", "Next"),
            ("page down", "Next"),
            ("cmd+ArrowLeft", "Super_L+Left"),
            ("LeftControl+Num1", "Control_L+1"),
            ("NumPad7", "KP_7"),
            ("KeyA", "a"),
            ("f11", "F11"),
            ("É", "Eacute"),
            ("ctrl+control+c", "Control_L+c"),
        ] {
            assert_eq!(spelt(&text.parse().unwrap()), keys, "{text:?}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!("".parse::<Combo>(), Err(ComboError::MissingKey));
        assert_eq!("ctrl+".parse::<Combo>(), Err(ComboError::MissingKey));
        assert_eq!(["a"; 11].join("+").parse::<Combo>(), Err(ComboError::TooManyKeys));
        assert_eq!("crtl+c".parse::<Combo>(), Err(ComboError::UnknownKey { name: "crtl".into(), nearest: "ctrl" }));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_refused_or_parses_back_from_its_own_spelling(text in "(ctrl|shift|[+ \\x00]|\\PC|\\PC\\+){0,5}") {
            if let Ok(combo) = text.parse::<Combo>() {
                prop_assert_eq!(spelt(&combo).parse(), Ok(combo));
            }
        }

        #[test]
        fn letter_case_does_not_matter(text in "((ctrl|alt|page_up|kp_add|f[1-9]|[a-z])\\+){0,3}(enter|[a-z0-9])") {
            prop_assert_eq!(text.to_uppercase().parse::<Combo>().unwrap(), text.parse().unwrap());
        }
    }
}
