//! `expect {notification}`.

use diorama_display::{Notification, View};
use diorama_error::Error;

use super::unmet;

/// How many of the newest notifications an error shows.
const SHOWN: usize = 5;

pub(super) fn mismatch(view: View<'_>, words: &str, expected: impl std::fmt::Display) -> Option<Error> {
    let all = view.notifications();
    if all.iter().any(|it| has_words(&it.title, words) || has_words(&it.body, words)) {
        return None;
    }
    let newest = &all[all.len().saturating_sub(SHOWN)..];
    let describe = |it: &Notification| match it.blocked {
        true => "one of an app that the profile blocks".to_owned(),
        false => format!("{:?}", [it.title.as_str(), &it.body].join(": ").trim_end_matches(": ")),
    };
    let found = match newest.iter().map(describe).collect::<Vec<_>>().join(", ") {
        texts if texts.is_empty() => "none has come".to_owned(),
        texts => format!("the newest are {texts}"),
    };
    Some(unmet(expected, found).with("notifications", newest))
}

/// Case and spacing are ignored. A part of a word or of a number does not count, so "3 files" is not in "1.3 files".
fn has_words(text: &str, words: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, words) = (plain(text), plain(words));
    text.char_indices().filter(|(at, _)| text[*at..].starts_with(&words)).any(|(at, _)| {
        !continues(words.chars().next(), text[..at].chars().rev())
            && !continues(words.chars().next_back(), text[at + words.len()..].chars())
    })
}

/// Whether a word whose outermost character is `edge` goes on in `beyond`.
fn continues(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    // Scripts without letter case, such as Japanese and Thai, often have no spaces between words.
    let joins = |c: char| c.is_numeric() || c.is_lowercase();
    match (edge, beyond.next(), beyond.next()) {
        (Some(edge), Some('.' | ','), Some(next)) => edge.is_numeric() && next.is_numeric(),
        (Some(edge), Some(next), _) => joins(edge) && joins(next),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_and_numbers_count() {
        for (text, words, holds) in [
            ("Backup  FINISHED.", "backup finished", true),
            ("13 files, then 3 files", "3 files", true),
            ("保存しました", "保存", true),
            ("13 files", "3 files", false),
            ("1.3 files", "3 files", false),
            ("Disconnected", "connected", false),
        ] {
            assert_eq!(has_words(text, words), holds, "{words:?} in {text:?}");
        }
    }
}
