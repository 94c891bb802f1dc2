//! The text that is sought, and how a token continues a match of it.

use super::lookalikes::{Mismatch, Uncertainty};
use super::normalise::{Token, TokenKind, as_drawn, canonical, characters, tokens};

/// What may differ between a phrase and its match.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Strictness {
    IgnoreCase,
    KeepCase,
    /// The match is a whole label, and its case, accents and punctuation count.
    Exact,
}

#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub text: String,
    /// The characters that a match must have: those of its words and signs, with no spaces.
    pub key: Vec<char>,
    /// For each of those, whether it is the first of its token.
    starts_token: Vec<bool>,
    pub strictness: Strictness,
    /// It has no word, so its punctuation is all there is to match.
    pub is_symbols: bool,
}

/// How far a match has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// The number of the key's characters that have matched.
    pub done: usize,
    pub is_misread: bool,
}

impl Phrase {
    pub fn new(text: &str, strictness: Strictness) -> Self {
        let text = as_drawn(text).trim().to_owned();
        let tokens = tokens(&text);
        let is_symbols = tokens.iter().all(|token| token.kind != TokenKind::Word);
        let (mut key, mut starts_token) = (Vec::new(), Vec::new());
        for token in tokens.iter().filter(|token| is_symbols || token.counts() || is_outer_sign(&text, token)) {
            for (index, character) in characters(&text[token.bytes.clone()]).enumerate() {
                key.push(character);
                starts_token.push(index == 0);
            }
        }
        Self { text, key, starts_token, strictness, is_symbols }
    }

    pub fn token_count(&self) -> usize {
        self.starts_token.iter().filter(|starts| **starts).count()
    }

    pub fn is_between_tokens(&self, progress: Progress) -> bool {
        self.starts_token.get(progress.done).is_none_or(|starts| *starts)
    }

    /// Matches all of one token. `uncertainty` is `None` for a text that is known exactly.
    pub fn advance(&self, mut progress: Progress, token: &str, uncertainty: Option<Uncertainty>) -> Option<Progress> {
        let seen: Vec<char> = characters(token).collect();
        let mut at = 0;
        while at < seen.len() {
            // Spacing may differ within a word, but "1 0" is not 10.
            if self.is_among_digits(progress.done) && self.is_between_tokens(progress) != (at == 0) {
                return None;
            }
            let (wanted_length, seen_length) =
                if self.key.get(progress.done).is_some_and(|&it| self.is_same(it, seen[at])) {
                    (1, 1)
                } else {
                    progress.is_misread = true;
                    Mismatch { phrase: self, done: progress.done, seen: &seen, at, uncertainty: uncertainty? }
                        .misreading()?
                };
            progress.done += wanted_length;
            at += seen_length;
        }
        Some(progress)
    }

    pub fn is_same(&self, wanted: char, seen: char) -> bool {
        // Upper case, since two Greek letters share one capital.
        wanted == seen || self.strictness == Strictness::IgnoreCase && wanted.to_uppercase().eq(seen.to_uppercase())
    }

    fn is_among_digits(&self, done: usize) -> bool {
        let pair = done.checked_sub(1).and_then(|previous| self.key.get(previous..=done));
        !self.is_symbols && pair.is_some_and(|pair| pair.iter().all(|it| it.is_numeric() || ".,:".contains(*it)))
    }
}

/// Whether punctuation at an end of a sought text is meant as a sign, as in "Zoom -", "-x" and "Key *". In a label it may
/// also be a bullet or the mark of a required field, so a label matches a text that lacks it.
fn is_outer_sign(text: &str, token: &Token) -> bool {
    let (before, after) = (&text[..token.bytes.start], &text[token.bytes.end..]);
    let stands_alone = !before.ends_with(|it: char| it != ' ') && !after.starts_with(|it: char| it != ' ');
    let is_sign = |it: char| canonical(it) == '-' || stands_alone && "*/".contains(it);
    (before.is_empty() || after.is_empty()) && text[token.bytes.clone()].starts_with(is_sign)
}
