//! Values marked `secret`, and redacting them from Diorama's output.
//!
//! An app can echo a secret into its title, its output or its window, from where it reaches messages escaped, cut short
//! or misread. So besides the exact text, any run of its letters and digits is hidden.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use diorama_accessibility::Role;
use diorama_error::{Code, Error, Result};
use parking_lot::RwLock;
use serde::Deserialize;
use serde_json::Value;

use crate::properties::Object;

const MASK: &str = "[secret]";
const MAX_BYTES: usize = 256 << 10;
/// This many consecutive letters of a secret are enough to be redacted.
const MAX_NGRAM: usize = 6;
/// A shorter secret is part of too many words, so it is hidden only where it stands alone.
const MIN_NGRAM: usize = 4;

type Ngram = [char; MAX_NGRAM];

#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<RwLock<Known>>);

#[derive(Clone, Default)]
struct Known {
    texts: Vec<String>,
    ngrams: HashSet<Ngram>,
}

/// A text, cut where secrets are.
pub(crate) enum Piece<'a> {
    Plain(&'a str),
    Secret(&'a str),
}

impl Secrets {
    /// The line break that submits a password is no part of it.
    pub fn add(&self, secret: &str) -> Result<()> {
        let (secret, mut known) = (secret.trim(), self.0.write());
        if secret.is_empty() || known.texts.iter().any(|text| text == secret) {
            return Ok(());
        }
        if known.texts.iter().map(String::len).sum::<usize>() + secret.len() > MAX_BYTES {
            return Err(Code::Limit.because(format!("All secrets together may have at most {MAX_BYTES} bytes.")));
        }
        let letters: Vec<_> = letters(secret).map(|(_, letter)| letter).collect();
        known
            .ngrams
            .extend(letters.windows(letters.len().clamp(MIN_NGRAM, MAX_NGRAM)).map(|it| ngram(it.iter().copied())));
        known.texts.push(secret.to_owned());
        Ok(())
    }

    /// Takes a scenario's secrets for a supervisor that has none yet.
    pub fn adopt(&self, other: &Self) {
        *self.0.write() = other.0.read().clone();
    }

    /// Adds what a call marks as secret or means for a password field, in its own arguments or in those of its steps.
    pub fn learn(&self, arguments: &Object) -> Result<()> {
        let is_marked =
            |flag: &Value| *flag == true || flag.as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case("true"));
        let is_password = |role: &Value| matches!(Role::deserialize(role), Ok(Role::Password));
        // Beside a `value`, `text` is the label of the field.
        let typed =
            arguments.get("value").or(arguments.get("text")).filter(|_| arguments.get("secret").is_some_and(is_marked));
        let filled_in = arguments.get("value").filter(|_| arguments.get("role").is_some_and(is_password));
        if let Some(text) = typed.or(filled_in).filter(|text| !text.is_null()) {
            self.add(&text.as_str().map_or_else(|| text.to_string(), str::to_owned))?;
        }
        let inner =
            arguments.values().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        inner.filter_map(Value::as_object).try_for_each(|object| self.learn(object))
    }

    pub fn hide(&self, text: &str) -> String {
        let known = self.0.read();
        let mut places = known.exact(text);
        places.extend(known.fuzzy(text));
        // A text can be redacted twice, and a secret can contain the word in the mask.
        let masks = text.match_indices(MASK).map(|(start, _)| start..start + MASK.len());
        places.extend(masks.filter(|_| !known.texts.is_empty()));
        places.sort_by_key(|place| place.start);
        let (mut hidden, mut done) = (String::new(), 0);
        for place in places {
            if place.start > done || hidden.is_empty() {
                hidden.extend([&text[done..place.start], MASK]);
            }
            done = done.max(place.end);
        }
        hidden + &text[done..]
    }

    pub fn appears_in(&self, text: &str) -> bool {
        self.hide(text) != text
    }

    /// Whether the text has a secret, or is part of one.
    pub fn overlap(&self, text: &str) -> bool {
        let part = text.trim();
        self.appears_in(text) || !part.is_empty() && self.0.read().texts.iter().any(|secret| secret.contains(part))
    }

    pub fn hide_in(&self, value: &mut Value) {
        replace_strings(value, &mut |text| self.hide(text));
    }

    pub fn hide_in_error(&self, mut error: Error) -> Error {
        error.details.values_mut().for_each(|detail| self.hide_in(detail));
        Error { message: self.hide(&error.message), ..error }
    }

    /// Cuts only at exact secrets, so that the pieces add up to the same text again.
    pub fn split<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for place in self.0.read().exact(text) {
            if place.start >= done {
                pieces.extend([Piece::Plain(&text[done..place.start]), Piece::Secret(&text[place.clone()])]);
                done = place.end;
            }
        }
        pieces.push(Piece::Plain(&text[done..]));
        pieces
    }
}

impl Known {
    /// From the left, and the longer first.
    fn exact(&self, text: &str) -> Vec<Range<usize>> {
        let stands_alone = |place: &Range<usize>| {
            !text[..place.start].ends_with(char::is_alphanumeric)
                && !text[place.end..].starts_with(char::is_alphanumeric)
        };
        let found = self.texts.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        let places = found.map(|(start, secret)| start..start + secret.len());
        let mut places: Vec<_> = places.filter(|place| place.len() >= MIN_NGRAM || stands_alone(place)).collect();
        places.sort_by_key(|place| (place.start, std::cmp::Reverse(place.end)));
        places
    }

    fn fuzzy(&self, text: &str) -> Vec<Range<usize>> {
        if self.ngrams.is_empty() {
            return Vec::new();
        }
        let letters: Vec<_> = letters(text).collect();
        let windows = (MIN_NGRAM..=MAX_NGRAM).flat_map(|length| letters.windows(length));
        let matching = windows.filter(|window| self.ngrams.contains(&ngram(window.iter().map(|(_, letter)| *letter))));
        matching.map(|window| window[0].0.start..window[window.len() - 1].0.end).collect()
    }
}

pub(crate) fn replace_strings(value: &mut Value, replace: &mut impl FnMut(&str) -> String) {
    match value {
        Value::String(text) => *text = replace(text),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_strings(item, replace)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| replace_strings(entry, replace)),
        _ => {}
    }
}

/// The letters and digits with their byte ranges, normalising those that OCR confuses.
fn letters(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    text.char_indices().filter(|(_, c)| c.is_alphanumeric()).map(|(start, c)| {
        let letter = match c.to_lowercase().next().unwrap_or(c) {
            'i' | '1' => 'l',
            '0' => 'o',
            other => other,
        };
        (start..start + c.len_utf8(), letter)
    })
}

fn ngram(mut letters: impl Iterator<Item = char>) -> Ngram {
    std::array::from_fn(|_| letters.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_however_it_was_mangled() {
        let secrets = Secrets::default();
        ["Tr0ub4\"dor&3-horse\n", "42", "!?!?", "my-secret"]
            .into_iter()
            .try_for_each(|secret| secrets.add(secret))
            .unwrap();
        for (text, hidden) in [
            ("got Tr0ub4\"dor&3-horse.", "got [secret]."),
            (r#"got "Tr0ub4\"dor&3-horse""#, r#"got "[secret]""#),
            ("reads TROUB4 dor 3 horse | OK", "reads [secret] | OK"),
            ("cut at Tr0ub4\"d…", "cut at [secret]…"),
            ("42 of 1420, !?!?", "[secret] of 1420, [secret]"),
            ("no trouble, horse", "no trouble, horse"),
        ] {
            assert_eq!([secrets.hide(text), secrets.hide(hidden)], [hidden, hidden]);
        }
    }

    #[test]
    fn the_secret_of_a_field_is_its_value_and_not_its_label() {
        let secrets = Secrets::default();
        let arguments = serde_json::json!({"text": "Licence", "value": "K7-hunter", "secret": true});
        secrets.learn(arguments.as_object().unwrap()).unwrap();
        assert_eq!(secrets.hide("Licence: K7-hunter"), "Licence: [secret]");
    }
}
