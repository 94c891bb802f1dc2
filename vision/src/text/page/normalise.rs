//! Splits text into words, signs and punctuation. Words and signs always count in a match.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Signs that change a label's meaning wherever they stand, as in "C++", "50%" and "Zoom +".
const SIGNS: &str = "+#%‰=≠≈≤≥±×÷√^";
/// Operators between two operands, and otherwise punctuation, as in "plug-in" and "Open/Save".
const SOMETIMES_OPERATORS: &str = "-*/";

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum TokenKind {
    /// Letters and digits. A number includes its sign and its decimal point.
    Word,
    /// An operator, a currency symbol or the like.
    Sign,
    /// One character of a mnemonic that follows its label, as in "次へ(N)".
    Mnemonic,
    Punctuation,
}

/// The smallest piece of text that can be matched.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub bytes: Range<usize>,
    pub kind: TokenKind,
}

impl Token {
    /// Whether a match must account for it. Punctuation and mnemonics may be skipped.
    pub fn counts(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Sign)
    }
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (starts, characters): (Vec<usize>, Vec<char>) = text.char_indices().map(|(at, it)| (at, canonical(it))).unzip();
    let has_ideographs = characters.iter().any(|&it| is_full_width(it));
    let mut tokens: Vec<Token> = Vec::new();
    let mut mnemonic_end = 0;
    for (index, &character) in characters.iter().enumerate().filter(|(_, character)| !character.is_whitespace()) {
        let (before, rest) = characters.split_at(index);
        let bytes = starts[index]..starts.get(index + 1).copied().unwrap_or(text.len());
        if let Some(length) = mnemonic_length(rest, has_ideographs).filter(|_| index > 0) {
            mnemonic_end = index + length;
        }
        let kind = if index < mnemonic_end { TokenKind::Mnemonic } else { kind(before, character, &rest[1..]) };
        let joins =
            kind == TokenKind::Word && !is_ideograph(character) && !before.last().is_some_and(|&it| is_ideograph(it));
        match tokens.last_mut() {
            Some(last) if joins && last.kind == TokenKind::Word && last.bytes.end == bytes.start => {
                last.bytes.end = bytes.end;
            }
            _ => tokens.push(Token { bytes, kind }),
        }
    }
    tokens
}

/// A label that has no Latin letter to underline gets one in brackets.
fn mnemonic_length(text: &[char], has_ideographs: bool) -> Option<usize> {
    match text {
        ['(', '&' | '_', letter, ')', ..] if letter.is_ascii_alphanumeric() => Some(4),
        ['(', letter, ')', ..] if has_ideographs && letter.is_ascii_alphabetic() => Some(3),
        _ => None,
    }
}

fn kind(before: &[char], character: char, after: &[char]) -> TokenKind {
    let (previous, next) = (before.last().copied(), after.first().copied());
    let between = |test: fn(char) -> bool| previous.is_some_and(test) && next.is_some_and(test);
    // Inside a word, a bar is a misread l, and an ampersand marks a mnemonic.
    let in_word = "'|&".contains(character) && between(char::is_alphabetic);
    let is_letter = character.is_alphanumeric() || is_combining_mark(character);
    if is_letter || in_word || is_in_number(before, character, after) || is_in_name(before, character, after) {
        return TokenKind::Word;
    }
    let is_sign = match character {
        '<' | '>' => is_comparison(before, after),
        _ if SOMETIMES_OPERATORS.contains(character) => {
            let is_exponent = matches!(before, [.., digit, 'e' | 'E'] if digit.is_numeric());
            (is_exponent || is_operand(before.iter().rev())) && is_operand(after.iter())
        }
        _ => SIGNS.contains(character) || is_currency(character),
    };
    if is_sign { TokenKind::Sign } else { TokenKind::Punctuation }
}

/// Whether a character is a part of a number, as each one of "-$1,000.5", "+.5" and "10:30" is.
fn is_in_number(before: &[char], character: char, after: &[char]) -> bool {
    let starts_number = |text: &[char]| matches!(text, ['.', digit, ..] | [digit, ..] if digit.is_numeric());
    let is_start = |before: &[char]| {
        before.last().is_none_or(|&it| is_ideograph(it) || !(it.is_alphanumeric() || ".)%".contains(it)))
    };
    let before_digit = after.first().is_some_and(|it| it.is_numeric());
    match character {
        '.' | ',' | ':' if before.last().is_some_and(|it| it.is_numeric()) => before_digit,
        '.' => before_digit && is_start(before),
        '-' | '+' => {
            let number = if after.first().is_some_and(|&it| is_currency(it)) { &after[1..] } else { after };
            is_start(before) && starts_number(number)
        }
        _ if is_currency(character) => {
            matches!(before, [rest @ .., '-' | '+'] if is_start(rest)) && starts_number(after)
        }
        _ => false,
    }
}

/// Whether a sign is a part of a name of one letter, as in "C++", "F#" and "A-".
fn is_in_name(before: &[char], character: char, after: &[char]) -> bool {
    let name = before.strip_suffix(&['+']).unwrap_or(before);
    let is_one_letter = name.split_last().is_some_and(|(letter, rest)| {
        letter.is_ascii_uppercase() && rest.last().is_none_or(|it| !it.is_alphanumeric())
    });
    "+#-".contains(character) && is_one_letter && after.first().is_none_or(|it| !it.is_alphanumeric())
}

/// Whether an angle bracket compares, unlike those of "Next >", "< Back" and "<OK>".
fn is_comparison(before: &[char], after: &[char]) -> bool {
    let is_operand = |side: Option<&char>| side.is_some_and(|it| it.is_alphanumeric());
    let (left, right) = (before.iter().rfind(|it| !it.is_whitespace()), after.iter().find(|it| !it.is_whitespace()));
    let is_evenly_spaced = before.last().map(|it| it.is_whitespace()) == after.first().map(|it| it.is_whitespace());
    right.is_some_and(|&it| it.is_numeric() || it == '=' || is_currency(it))
        || is_operand(left) && is_operand(right) && is_evenly_spaced
}

/// Whether a text, read away from an operator, begins with a digit or a letter by itself.
fn is_operand<'a>(text: impl Iterator<Item = &'a char>) -> bool {
    let mut text = text.skip_while(|it| it.is_whitespace());
    text.next().is_some_and(|first| {
        first.is_numeric() || first.is_ascii_alphabetic() && text.next().is_none_or(|it| !it.is_alphanumeric())
    })
}

fn is_currency(character: char) -> bool {
    matches!(character, '$' | '¢' | '£' | '¤' | '¥' | '฿' | '\u{20A0}'..='\u{20CF}')
}

/// Whether it is Chinese, Japanese (kana too) or Thai. These put no spaces between words, so a word may start at any
/// character.
pub(super) fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{0E00}'..='\u{0E7F}' | '\u{3000}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// Whether a character fills a square, and so is about as wide as two Latin letters.
pub(in crate::text) fn is_full_width(character: char) -> bool {
    is_hangul(character) || is_ideograph(character) && character >= '\u{3000}'
}

/// Hebrew and Arabic.
pub(in crate::text) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{0590}'..='\u{06FF}') && character.is_alphabetic()
}

fn is_hangul(character: char) -> bool {
    matches!(character, '\u{AC00}'..='\u{D7A3}')
}

/// One character for all that differ only in typography.
pub(super) fn canonical(character: char) -> char {
    match character {
        '‐' | '‑' | '‒' | '–' | '—' | '−' => '-',
        '’' | '‘' | '`' => '\'',
        '∶' => ':',
        '“' | '”' | '„' => '"',
        // The full-width forms of ASCII.
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(character),
        _ => character,
    }
}

/// A text in the code points that OCR would give for it: no ligatures, no invisible marks, and accents on their letters.
pub(super) fn as_drawn(text: &str) -> String {
    let mut drawn = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' => {}
            '\u{FB00}'..='\u{FB06}' | '\u{FF00}'..='\u{FFEF}' => drawn.extend(character.nfkd()),
            _ => drawn.push(character),
        }
    }
    drawn.nfc().collect()
}

/// The letter under an accent, or the character itself.
pub(super) fn without_accent(character: char) -> char {
    if character.is_ascii() || is_hangul(character) || !character.is_alphabetic() {
        return character;
    }
    character.nfd().next().unwrap_or(character)
}

/// The numbers and signs of a text, end to end, with one character for both decimal separators.
pub(super) fn digits_and_signs(text: &str) -> String {
    let is_number_or_sign =
        |token: &Token| token.kind == TokenKind::Sign || text[token.bytes.clone()].contains(char::is_numeric);
    let characters =
        tokens(text).into_iter().filter(is_number_or_sign).flat_map(|token| characters(&text[token.bytes]));
    characters.filter(|it| !it.is_alphabetic()).map(|it| if it == ',' { '.' } else { it }).collect()
}

/// The characters of a token that are compared.
pub(super) fn characters(token: &str) -> impl Iterator<Item = char> {
    let is_word = token.chars().any(char::is_alphanumeric);
    let kept = token.chars().map(canonical).filter(move |character| !(is_word && "&'".contains(*character)));
    kept.flat_map(|it| if it == '…' { std::iter::repeat_n('.', 3) } else { std::iter::repeat_n(it, 1) })
}
