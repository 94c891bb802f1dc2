//! Tokenises and normalises text for matching.
//!
//! Spaces, most punctuation and differences that are invisible in small print are ignored. Everything else counts: one
//! wrong letter turns Edit into Exit.

use std::ops::Range;

/// Signs that change a label's meaning, as in "C++", "50%" and "Zoom +".
const SIGNS: &str = "+#%$€£=";
const DASHES: &str = "-‐–—−";
const APOSTROPHES: &str = "'’‘`";

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Case {
    Ignored,
    Kept,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum TokenKind {
    /// Letters and digits.
    Word,
    /// One of [`SIGNS`], or a dash that stands alone.
    Sign,
    Punctuation,
}

/// The smallest piece of text that can be matched.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub bytes: Range<usize>,
    pub kind: TokenKind,
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        let end = at + character.len_utf8();
        let (before, after) = (text[..at].chars().next_back(), text[end..].chars().next());
        let kind = kind(before, character, after);
        let joins = kind == TokenKind::Word && !is_ideograph(character) && !before.is_some_and(is_ideograph);
        match tokens.last_mut() {
            Some(last) if joins && last.kind == TokenKind::Word && last.bytes.end == at => last.bytes.end = end,
            _ => tokens.push(Token { bytes: at..end, kind }),
        }
    }
    tokens
}

fn kind(before: Option<char>, character: char, after: Option<char>) -> TokenKind {
    let between = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
    let is_open = |side: Option<char>| side.is_none_or(char::is_whitespace);
    let is_dash = DASHES.contains(character);
    let in_number = between(char::is_numeric) && ".,:".contains(character);
    let is_minus = is_dash && is_open(before) && after.is_some_and(char::is_numeric);
    // Inside a word, a bar is a misread l, and an ampersand marks a shortcut.
    let in_word = between(char::is_alphabetic) && (APOSTROPHES.contains(character) || "|&".contains(character));
    if character.is_alphanumeric() || in_number || is_minus || in_word {
        TokenKind::Word
    } else if SIGNS.contains(character) || is_dash && is_open(before) && is_open(after) {
        TokenKind::Sign
    } else {
        TokenKind::Punctuation
    }
}

/// Chinese, Japanese and Thai put no spaces between words, so a word may start at any character.
pub(super) fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{0E00}'..='\u{0E7F}' | '\u{3000}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// A token's text with look-alikes made the same.
pub(super) fn fold(token: &str, case: Case) -> String {
    let is_word = token.chars().any(char::is_alphanumeric);
    let mut folded = String::with_capacity(token.len());
    for character in token.chars() {
        match character {
            '&' if is_word => {}
            _ if is_word && APOSTROPHES.contains(character) => {}
            _ if DASHES.contains(character) => folded.push('-'),
            '…' => folded.push_str("..."),
            ',' if is_word => folded.push('.'),
            '|' if is_word => folded.push('l'),
            'I' | 'l' | '1' => folded.push('l'),
            'O' | '0' => folded.push('0'),
            'i' | 'L' if case == Case::Ignored => folded.push('l'),
            'o' if case == Case::Ignored => folded.push('0'),
            _ if case == Case::Ignored => folded.extend(character.to_lowercase()),
            _ => folded.push(character),
        }
    }
    // Expands m and w rather than contracting rn and vv, so that a stray space between the two makes no difference.
    folded.replace('m', "rn").replace('w', "vv")
}
