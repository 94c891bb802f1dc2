//! Values marked `secret`, and keeping them out of what Diorama says.
//!
//! An app can echo a secret into its title, its output or its window, from where it reaches messages escaped, cut short
//! or misread. So besides the exact text, any run of its letters and digits is hidden.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::RwLock;
use serde::Deserialize;
use serde_json::Value;

use crate::controls::Role;
use crate::definition::{Definition, Object};
use crate::{Code, Error, Result, operations};

const MASK: &str = "[secret]";
const MAX_BYTES: usize = 256 << 10;
/// This many letters of a secret in a row give it away.
const RUN: usize = 6;
/// A shorter secret is part of too many words, so it is hidden only where it stands alone.
const SHORTEST_RUN: usize = 4;

type Run = [char; RUN];

#[derive(Clone, Default)]
pub(crate) struct Secrets(Arc<RwLock<Known>>);

#[derive(Clone, Default)]
struct Known {
    texts: Vec<String>,
    runs: HashSet<Run>,
}

/// A text, cut where secrets are.
pub(super) enum Piece<'a> {
    Open(&'a str),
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
        known.runs.extend(letters.windows(letters.len().clamp(SHORTEST_RUN, RUN)).map(|it| run(it.iter().copied())));
        known.texts.push(secret.to_owned());
        Ok(())
    }

    /// Takes a scenario's secrets for a supervisor that has none yet.
    pub fn adopt(&self, other: &Self) {
        *self.0.write() = other.0.read().clone();
    }

    /// Adds what a call marks as secret or means for a password field, in its own arguments or in those of its steps.
    pub(super) fn learn(&self, arguments: &Object) -> Result<()> {
        let is_marked =
            |flag: &Value| *flag == true || flag.as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case("true"));
        let is_password = |role: &Value| matches!(Role::deserialize(role), Ok(Role::Password));
        let typed =
            arguments.get("text").or(arguments.get("value")).filter(|_| arguments.get("secret").is_some_and(is_marked));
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
        places.extend(known.alike(text));
        // Text can come here twice, and a secret can have the mask's word in it.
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

    pub(super) fn shows_in(&self, text: &str) -> bool {
        self.hide(text) != text
    }

    pub(super) fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(entries) => entries.values_mut().for_each(|entry| self.hide_in(entry)),
            _ => {}
        }
    }

    pub(super) fn hide_in_error(&self, mut error: Error) -> Error {
        error.details.values_mut().for_each(|detail| self.hide_in(detail));
        Error { message: self.hide(&error.message), ..error }
    }

    /// Cuts only at exact secrets, so that the pieces add up to the same text again.
    pub(super) fn split<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for place in self.0.read().exact(text) {
            if place.start >= done {
                pieces.extend([Piece::Open(&text[done..place.start]), Piece::Secret(&text[place.clone()])]);
                done = place.end;
            }
        }
        pieces.push(Piece::Open(&text[done..]));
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
        let mut places: Vec<_> = places.filter(|place| place.len() >= SHORTEST_RUN || stands_alone(place)).collect();
        places.sort_by_key(|place| (place.start, std::cmp::Reverse(place.end)));
        places
    }

    fn alike(&self, text: &str) -> Vec<Range<usize>> {
        if self.runs.is_empty() {
            return Vec::new();
        }
        let letters: Vec<_> = letters(text).collect();
        let windows = (SHORTEST_RUN..=RUN).flat_map(|length| letters.windows(length));
        let telling = windows.filter(|window| self.runs.contains(&run(window.iter().map(|(_, letter)| *letter))));
        telling.map(|window| window[0].0.start..window[window.len() - 1].0.end).collect()
    }
}

/// Blanks what may be a secret though it is not marked as one, in a call's arguments and in those of its steps: the
/// values of `env`, where tokens travel, and what a step means for a field that may be a password's.
pub(crate) fn blank_possible_secrets(arguments: &mut Value) {
    match arguments {
        Value::Array(items) => items.iter_mut().for_each(blank_possible_secrets),
        Value::Object(entries) => {
            match entries.get_mut("env") {
                Some(Value::Object(variables)) => variables.values_mut().for_each(blank),
                // A step's arguments are kept as they were sent, which can be as a string of JSON.
                other => other.into_iter().for_each(blank),
            }
            let step = entries.get("tool").and_then(Value::as_str).and_then(|tool| operations::find(tool).ok());
            if let Some((definition, arguments)) = step.zip(entries.get_mut("args")) {
                blank_for_unknown_target(definition, arguments);
            }
            entries.values_mut().for_each(blank_possible_secrets);
        }
        _ => {}
    }
}

/// For a call whose target has not been found.
pub(super) fn blank_for_unknown_target(definition: &Definition, arguments: &mut Value) {
    definition.possible_secret.and_then(|name| arguments.get_mut(name)).into_iter().for_each(blank);
}

fn blank(value: &mut Value) {
    *value = "…".into();
}

/// The letters and digits and their places, with those that a reader of screens mixes up made the same.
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

fn run(mut letters: impl Iterator<Item = char>) -> Run {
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
}
