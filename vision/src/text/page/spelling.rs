//! Compares how a text and its match are written, once their words and signs are known to agree.

use super::Spelling;
use super::normalise::{TokenKind, canonical, is_ideograph, tokens};
use super::phrase::{Phrase, Strictness};

/// A match, with the rest of its label.
pub(super) struct Written<'a> {
    pub before: &'a str,
    /// With its punctuation.
    pub text: &'a str,
    pub after: &'a str,
    /// It comes from OCR, which adds and drops spaces.
    pub is_from_ocr: bool,
    pub is_misread: bool,
}

/// `None` if the difference changes the meaning: another mnemonic or arrow, or other punctuation in an exact query.
pub(super) fn compare(wanted: &Phrase, seen: &Written) -> Option<Spelling> {
    let is_exact = wanted.strictness == Strictness::Exact;
    if is_exact
        && punctuation_pattern(&wanted.text, seen.is_from_ocr) != punctuation_pattern(seen.text, seen.is_from_ocr)
    {
        return None;
    }
    if mnemonic(&wanted.text).zip(mnemonic(seen.text)).is_some_and(|(one, other)| one != other) {
        return None;
    }
    let (wanted_arrows, seen_arrows) = (arrows("", &wanted.text, ""), arrows(seen.before, seen.text, seen.after));
    if !wanted.is_symbols && arrows_conflict(&wanted_arrows, &seen_arrows) {
        return None;
    }
    let lacks_arrow = seen_arrows.concat().is_empty() && !wanted_arrows.concat().is_empty();
    Some(match seen.is_misread {
        true => Spelling::Misread,
        false if !lacks_arrow && plain(&wanted.text) == plain(seen.text) => Spelling::Same,
        false => Spelling::OtherCase,
    })
}

/// A text with canonical spaces, dashes and quotes, and without the `&` or `_` that marks a mnemonic.
fn unmarked(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let characters: Vec<char> = words.join(" ").replace('…', "...").chars().map(canonical).collect();
    let is_dropped = |index: usize| {
        let (previous, next) = (characters[..index].last(), characters.get(index + 1));
        match characters[index] {
            '&' => next.is_some_and(|it| it.is_alphanumeric() || *it == '&'),
            // Within a word, it is more likely a part of a name such as my_file.
            '_' => next.is_some_and(|it| it.is_alphanumeric()) && previous.is_none_or(|it| " (".contains(*it)),
            ' ' => previous.into_iter().chain(next).any(|it| is_ideograph(*it)),
            _ => false,
        }
    };
    (0..characters.len()).filter(|&index| !is_dropped(index)).map(|index| characters[index]).collect()
}

/// A text without a mnemonic in brackets, a wizard's arrow, an ellipsis or a trailing colon.
fn plain(text: &str) -> String {
    let mut text = unmarked(text);
    for token in tokens(&text).into_iter().rev().filter(|token| token.kind == TokenKind::Mnemonic) {
        text.replace_range(token.bytes, "");
    }
    let bare = text.strip_prefix("< ").unwrap_or(&text).trim_end_matches([':', ' ', '>']);
    // OCR miscounts the dots of an ellipsis.
    let bare = if bare.ends_with("..") { bare.trim_end_matches(['.', ' ']) } else { bare };
    if bare.is_empty() { text } else { bare.to_owned() }
}

/// The punctuation of a text, and where it stands among the letters.
fn punctuation_pattern(text: &str, is_from_ocr: bool) -> Vec<char> {
    let kept = unmarked(text).replace(' ', if is_from_ocr { "" } else { " " });
    let mut pattern: Vec<char> = kept.chars().map(|it| if it.is_alphanumeric() { 'a' } else { it }).collect();
    pattern.dedup_by(|one, other| *one == 'a' && *other == 'a');
    pattern
}

fn mnemonic(text: &str) -> Option<char> {
    let tokens = tokens(text).into_iter().filter(|token| token.kind == TokenKind::Mnemonic);
    let mut characters = tokens.flat_map(|token| text[token.bytes].chars().map(canonical));
    characters.find(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase())
}

/// The arrows just before and just after the words of a text.
fn arrows(before: &str, text: &str, after: &str) -> [String; 2] {
    fn adjoining(side: impl Iterator<Item = char>) -> String {
        let is_arrow =
            |it: &char| matches!(it, '<' | '>' | '\u{2190}'..='\u{21FF}' | '▲'..='◄' | '\u{2B05}'..='\u{2B07}');
        side.map(canonical).take_while(|it| is_arrow(it) || it.is_whitespace()).filter(is_arrow).collect()
    }
    let tokens = tokens(text);
    let counted = || tokens.iter().filter(|token| token.kind != TokenKind::Punctuation);
    let start = counted().next().map_or(0, |first| first.bytes.start);
    let end = counted().next_back().map_or(text.len(), |last| last.bytes.end);
    [
        adjoining(text[..start].chars().rev().chain(before.chars().rev())),
        adjoining(text[end..].chars().chain(after.chars())),
    ]
}

/// "Move >" is "Move", but it is none of "Move <", "< Move" and "Move >>".
fn arrows_conflict(one: &[String; 2], other: &[String; 2]) -> bool {
    let mut shared_sides = one.iter().zip(other).filter(|(one, other)| !one.is_empty() && !other.is_empty()).peekable();
    if shared_sides.peek().is_some() {
        return shared_sides.any(|(one, other)| one != other);
    }
    let (one, other) = (one.concat(), other.concat());
    !one.is_empty() && !other.is_empty() && one != other
}
