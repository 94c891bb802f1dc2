//! The keyboard shortcut that an app may append to a control's name.

/// Keys that are a shortcut with no modifier.
const LONE_KEYS: [&str; 7] = ["Escape", "Esc", "Enter", "Return", "Delete", "Del", "Backspace"];

/// A name, and the remark in brackets at its end.
pub fn split_remark(name: &str) -> Option<(&str, &str)> {
    let (name, remark) = name.trim_end().strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    Some((name.trim_end(), remark))
}

/// A modifier before a plus may be in any language. Before a hyphen it may not, since "Wi-Fi" or "read-only" would pass.
pub fn is_shortcut(keys: &str) -> bool {
    let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
    keys.split_once('+').is_some_and(|(modifier, _)| is_word(modifier))
        || keys.split_once('-').is_some_and(|(modifier, _)| ["Ctrl", "Alt", "Shift"].contains(&modifier))
        || keys.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
        || LONE_KEYS.contains(&keys)
}

/// A menu item's shortcut follows a tab, or is in brackets.
pub(crate) fn before_shortcut(name: &str) -> Option<&str> {
    name.split_once('\t').or_else(|| split_remark(name).filter(|(_, keys)| is_shortcut(keys))).map(|(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shortcut_is_taken_off_a_name() {
        for name in ["Save\tCtrl+S", "Save (Ctrl-S)", "Save (Strg+S)", "Save [Escape]", "Save (F2) "] {
            assert_eq!(before_shortcut(name), Some("Save"), "{name}");
        }
        for name in ["Save", "Save (copy)", "Save (read-only)", "Save (C++)", "Save (F)"] {
            assert_eq!(before_shortcut(name), None, "{name}");
        }
    }
}
